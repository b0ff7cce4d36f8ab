"""The Streamlit entry script, kept apart from `pages`, which Streamlit would take for a menu."""
