"""Pick a row and a method, and watch the search."""

import streamlit as st

from core.catalogue import DEPTH, HEURISTIC
from core.language.tree import LanguageTree
from explorer.pages.explore.continuations import continuations
from explorer.pages.explore.distribution import beyond_the_mode
from explorer.pages.explore.why import why
from explorer.widgets import controls, timings
from explorer.widgets.player import player
from explorer.widgets.rules import rules_control
from explorer.widgets.settings import rare_controls


def show() -> None:
    with controls.toolbar():
        view = controls.data_controls()
        own = {DEPTH, HEURISTIC} & {*controls.method_controls(view, "method", "Method")}
        if not (own or (view.setup.is_text and view.d > 1)):  # a text's tree is too wide for that
            controls.depth_control(view)
        rules_control(view, known_labels=True)
        rare_controls(view)
        if not view.setup.is_text:  # the prompt needs the room
            controls.stories()

    shown = player("explore", view)

    if isinstance(shown.tree, LanguageTree):
        continuations(shown, shown.tree)
    else:
        with st.container(key="why"):
            st.subheader("Why, and why not", anchor=False)
            why(shown)
        st.subheader("More than the best leaf", anchor=False)
        beyond_the_mode(shown)

    if not timings.worth_timing(view):
        return
    st.subheader("Nodes against time", anchor=False)
    left, right = st.columns([1, 2.2], gap="medium")
    with left:
        st.markdown("**This run**")
        timings.this_run(shown)
    with right:
        st.markdown(f"**All methods on this {'prompt' if view.setup.is_text else 'row'}**")
        timings.all_methods_on_row(shown)
