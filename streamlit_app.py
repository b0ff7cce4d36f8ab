"""Lets a bare `streamlit run` open the app in a clone."""

from explorer.app.main import main

main(__file__)
