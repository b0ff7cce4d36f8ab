"""From a trace to what is shown: scenes for the player, sentences and charts. No Streamlit."""
