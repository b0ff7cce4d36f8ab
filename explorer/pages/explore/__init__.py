"""Pick a row and a method, and watch the search."""

from collections.abc import Callable

import streamlit as st

from core.catalogue import DEPTH
from core.searching.kinds import HEURISTIC
from core.sources.kinds.language_model import TextSource
from explorer.pages.explore.continuations import continuations
from explorer.pages.explore.distribution import beyond_the_mode
from explorer.pages.explore.why import why
from explorer.searches import PageSearch, SingleSearch
from explorer.widgets import controls, timings
from explorer.widgets.affordable import check_methods
from explorer.widgets.changes import change
from explorer.widgets.parameters import parameters_in
from explorer.widgets.player import play, prepare_search
from explorer.widgets.rules import rules_control
from explorer.widgets.settings import settings_menu

WHY = "Why, and why not"


def show() -> None:
    with controls.toolbar():
        view = controls.data_controls()
        own_depth = {DEPTH, HEURISTIC} & {*controls.method_controls(view, "method", "Method")}
        too_wide = isinstance(view.source, TextSource) and view.d > 1
        rules_control(view, known_labels=True)
        settings_menu(view, depth=not (own_depth or too_wide))
        if not parameters_in(view.source, ""):  # or else their controls need the room
            controls.stories()

    shown = prepare_search(SingleSearch)
    check_methods(shown, "method")
    play(shown, on_why=_explain)

    parts: dict[str, Callable[[PageSearch], None]]
    if shown.tree.outline.running_text:
        parts = {"More than the best text": continuations}
    else:
        parts = {WHY: why, "More than the best leaf": beyond_the_mode}
    if view.source.worth_timing:
        parts["Nodes against time"] = _nodes_against_time
    with st.container(key="why"):
        parts[controls.which_part("explore", parts)](shown)


def _explain(node: str) -> None:
    change(why=node)
    controls.turn_to_part("explore", WHY)


def _nodes_against_time(shown: PageSearch) -> None:
    left, right = st.columns([1, 2.2], gap="medium")
    with left:
        st.markdown("**This run**")
        timings.this_run(shown)
    with right:
        st.markdown(
            f"**All methods on this {'prompt' if shown.tree.outline.running_text else 'row'}**"
        )
        timings.all_methods_on_row(shown)
