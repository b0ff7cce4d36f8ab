"""Pick a row and a method, and watch the search."""

import streamlit as st

from core.registry import DEPTH
from explorer.widgets import controls, state, timings
from explorer.widgets.player import player


def show() -> None:
    row = controls.chosen_row(state.current())
    view = state.current()
    with controls.toolbar():
        controls.data_controls(view, row)
        if controls.method_controls(view, "method", "Method").parameter is not DEPTH:
            controls.depth_control(view)
        controls.rare_controls(view)

    problem = player("explore", view).problem

    st.subheader("Nodes against time", anchor=False)
    left, right = st.columns([1, 2.2], gap="medium")
    with left:
        st.markdown("**This run**")
        timings.this_run(problem, view, row)
    with right:
        st.markdown("**All methods on this row**")
        timings.all_methods_on_row(problem, view, row)
