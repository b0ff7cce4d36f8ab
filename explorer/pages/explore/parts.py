"""The parts below Explore's player, of which the visitor chooses one."""

from collections.abc import Callable

import streamlit as st

from explorer.pages.explore.continuations import continuations
from explorer.pages.explore.distribution import label_sets_and_marginals
from explorer.pages.explore.why import why
from explorer.searches import PageSearch
from explorer.widgets import controls, timings


def show_parts(shown: PageSearch, why_title: str) -> None:
    parts: dict[str, Callable[[PageSearch], None]]
    if shown.tree.outline.running_text:
        parts = {"More than the best text": continuations}
    else:
        parts = {why_title: why, "More than the best leaf": label_sets_and_marginals}
    if shown.view.source.worth_timing:
        parts["Nodes against time"] = _nodes_against_time
    with st.container(key="why"):
        chosen = controls.which_part("explore", parts)
        parts[chosen](shown)


def _nodes_against_time(shown: PageSearch) -> None:
    left, right = st.columns([1, 2.2], gap="medium")
    with left:
        st.markdown("**This run**")
        timings.this_run(shown)
    with right:
        subject = "prompt" if shown.tree.outline.running_text else "row"
        st.markdown(f"**All methods on this {subject}**")
        timings.all_methods_on_row(shown)
