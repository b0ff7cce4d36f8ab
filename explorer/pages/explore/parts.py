"""The parts below Explore's player, of which the visitor chooses one."""

from collections.abc import Callable

import streamlit as st

from explorer.pages.explore.continuations import continuations
from explorer.pages.explore.distribution import label_sets_and_marginals
from explorer.pages.explore.why import why
from explorer.searches import PageSearch
from explorer.widgets import timings
from explorer.widgets.parts import part_below


def show_parts(shown: PageSearch, why_title: str) -> None:
    parts: dict[str, tuple[str, Callable[[PageSearch], None]]] = {}
    if shown.tree.outline.running_text:
        parts = {"more": ("More than the best text", continuations)}
    elif not (shown.tree.outline.ends_early or shown.tree.costly):  # these go label by label
        parts = {
            "why": (why_title, why),
            "more": ("More than the best leaf", label_sets_and_marginals),
        }
    if shown.view.source.worth_timing:
        parts["methods"] = "All methods", timings.all_methods_on_row
    with st.container(key="why"):
        chosen = part_below("explore", {name: title for name, (title, _) in parts.items()})
        dict(parts.values())[chosen](shown)
