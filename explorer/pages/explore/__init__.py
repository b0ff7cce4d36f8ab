"""Pick a row and a method, and watch the search."""

from collections.abc import Callable

import streamlit as st

from core.catalogue import DEPTH
from core.searching.kinds import HEURISTIC
from core.sources.kinds.language_model import TextSource
from explorer.pages.explore.continuations import continuations
from explorer.pages.explore.distribution import label_sets_and_marginals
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
        parameters = controls.method_controls(view, "method", "Method")
        own_depth = DEPTH in parameters or HEURISTIC in parameters
        too_wide = isinstance(view.source, TextSource) and view.d > 1
        rules_control(view, known_labels=True)
        settings_menu(view, depth=not (own_depth or too_wide))
        if not parameters_in(view.source, ""):  # the links fit only if the source has no controls
            controls.example_links()

    shown = prepare_search(SingleSearch)
    check_methods(shown, "method")
    play(shown, on_why=_explain)

    parts: dict[str, Callable[[PageSearch], None]]
    if shown.tree.outline.running_text:
        parts = {"More than the best text": continuations}
    else:
        parts = {WHY: why, "More than the best leaf": label_sets_and_marginals}
    if view.source.worth_timing:
        parts["Nodes against time"] = _nodes_against_time
    with st.container(key="why"):
        chosen = controls.which_part("explore", parts)
        parts[chosen](shown)


def _explain(node: str) -> None:
    change(why=node)
    controls.turn_to_part("explore", WHY)


def _nodes_against_time(shown: PageSearch) -> None:
    left, right = st.columns([1, 2.2], gap="medium")
    with left:
        st.markdown("**This run**")
        timings.this_run(shown)
    with right:
        subject = "prompt" if shown.tree.outline.running_text else "row"
        st.markdown(f"**All methods on this {subject}**")
        timings.all_methods_on_row(shown)
