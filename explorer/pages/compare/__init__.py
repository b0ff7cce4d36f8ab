"""Two methods on one row, and all methods on many."""

import streamlit as st

from core.problems.saved_chain import SAVED_BASE
from explorer.widgets import controls, timings
from explorer.widgets.player import player
from explorer.widgets.rules import rules_control, say_unruled
from explorer.widgets.settings import rare_controls
from explorer.widgets.workspace import limits

ROW_COUNTS = (5, 20, 50, 200)


def show() -> None:
    with controls.toolbar():
        view = controls.data_controls()
        controls.method_controls(view, "versus", "Left method")
        controls.method_controls(view, "method", "Right method")
        if view.given or view.rules:  # it would take a second line from the trees
            rules_control(view, known_labels=True)
        rare_controls(view)

    shown = player("compare", view)
    problem = shown.problem

    if view.setup.is_text:
        if timings.worth_timing(view):
            st.subheader("All methods on this prompt", anchor=False)
            timings.all_methods_on_row(shown)
        return

    st.subheader("Looking further ahead on this row", anchor=False)
    timings.depth_sweep(shown)

    st.subheader("All methods over many rows", anchor=False)
    count: int | None = 1
    if len(problem.held_out) == 1:
        st.write("A worked tree has one row. Pick rain or yeast to see many, and to add noise.")
    else:
        st.write(
            "The paper’s main claim: the noisier the labels, the more nodes a look ahead saves, "
            "until it saves time too. Raise the noise to test it: each level that you try is added "
            "to a chart."
        )
        with st.container(horizontal=True, gap="large"):
            count = st.segmented_control(
                "Rows", limits().row_counts(ROW_COUNTS), default=20, required=True
            )
            if view.base != SAVED_BASE:
                controls.noise_presets(view)
    say_unruled(view)
    timings.all_methods_on_rows(problem, view, count or 1)
