"""The Streamlit entry script."""

from pathlib import Path

import streamlit as st

from explorer.pages import compare, explore

HERE = Path(__file__).parent

st.set_page_config(page_title="PCC Explorer", page_icon=HERE / "icon.svg", layout="wide")
st.logo(HERE / "logo.svg", size="large")
st.html(HERE / "page.css")
pages = [
    st.Page(explore.show, title="Explore", default=True),
    st.Page(compare.show, title="Compare", url_path="compare"),
]
st.navigation(pages, position="top").run()
