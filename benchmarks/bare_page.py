"""The least that a Streamlit page can be: one selectbox, and a line that shows what was picked."""

import streamlit as st

row = st.selectbox("Row", range(500))
st.html(f'<p data-picked="{row}">Row {row}</p>')
