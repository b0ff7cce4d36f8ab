"""Stopping a method that is sure to exceed its budget, and offering cheaper ones."""

from functools import partial

import streamlit as st

from core.catalogue import DEPTH, built_in_kind
from core.errors import UnaffordableError
from core.searching.method import Method
from core.searching.tree import BaseTree
from explorer.scene.titles import plain_title
from explorer.searches import PageSearch
from explorer.widgets.changes import change
from explorer.widgets.text import or_stop, plain, warn


def check_methods(shown: PageSearch, *fields: str) -> None:
    """If the method in one of the view's `fields` cannot fit, end the page and offer others."""
    for field in fields:
        name = getattr(shown.view, field)
        with or_stop():
            reason = _refusal(shown.catalogue.method(name), shown.tree)
        if reason is None:
            continue
        warn(reason)
        with st.container(horizontal=True):
            for other in _alternatives(shown, name):
                st.button(
                    plain(f"Use {plain_title(other.title)}"),
                    on_click=partial(change, **{field: other.name}),
                )
        st.stop()


def _refusal(method: Method, tree: BaseTree) -> str | None:
    try:
        method.check(tree, tree.budget)
    except UnaffordableError as refusal:
        return str(refusal)
    return None


def _alternatives(shown: PageSearch, name: str) -> list[Method]:
    """Two methods that are cheap, and the same method at the greatest depth that fits."""
    method_named = shown.catalogue.method
    shallower = []
    if found := built_in_kind(name):
        kind, values = found
        if DEPTH in kind.parameters:
            shallower = [method_named(kind.named(d)) for d in range(1, values[0])]
    fitting = [method for method in shallower if _refusal(method, shown.tree) is None]
    return [method_named("uniform-cost"), *fitting[-1:], method_named("beam:3")]
