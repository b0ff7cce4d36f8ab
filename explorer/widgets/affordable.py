"""When a method is sure not to fit its budget: why not, and what does."""

from functools import partial

import streamlit as st

from core.catalogue import DEPTH, built_in_kind
from core.study.measure import within_budget
from explorer.scene.titles import plain_title
from explorer.searches import PageSearch
from explorer.widgets import state
from explorer.widgets.text import plain, warn


def check_methods(shown: PageSearch) -> None:
    """Ends the page with the reason, and a button for each way on."""
    tree, named = shown.tree, shown.catalogue.method
    for field in ("versus", "method") if shown.page == "compare" else ("method",):
        name = getattr(shown.view, field)
        if not (refused := within_budget([named(name)], tree, tree.budget)[1]):
            continue
        warn(refused[0][1])
        kind, values = built_in_kind(name) or (None, [])
        depths = range(1, values[0]) if kind and DEPTH in kind.parameters else ()
        shallower = [named(kind.named(d)) for d in depths if kind]
        deepest = within_budget(shallower, tree, tree.budget)[0][-1:]
        with st.container(horizontal=True):
            for method in (named("uniform-cost"), *deepest, named("beam:3")):
                st.button(
                    plain(f"Use {plain_title(method.title)}"),
                    on_click=partial(state.change, **{field: method.name}),
                )
        st.stop()
