"""Bring a data set, and see what its labels are like."""

import streamlit as st

from explorer.pages.data.summary import data_summary
from explorer.pages.data.upload import confirm, pending
from explorer.widgets import controls, state
from explorer.widgets.text import explained
from explorer.widgets.workspace import workspace


def show() -> None:
    upload = pending()
    view = state.current()
    state.publish(view.to_query(workspace()))
    if upload is not None:
        with explained():
            confirm(upload)
        st.divider()

    with controls.toolbar():
        controls.data_picker(view, width=260)
        if explore := st.session_state.get("pages", {}).get("Explore"):
            st.page_link(explore, label="Watch a search on it", icon=":material/play_arrow:")
    if view.setup.worked_tree is not None:
        controls.needs_data()
        return
    with explained():
        data_summary(view.data)
