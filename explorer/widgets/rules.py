"""The control for what every answer must meet: rules, and the labels that are known."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.errors import InputError
from core.progress import silent
from core.rules.language import split
from core.searching.tree import BaseTree
from core.sources.questions import check_rules, parse_given, spell_given
from explorer.searches import SingleSearch
from explorer.view import View
from explorer.widgets import library
from explorer.widgets.binding import bound, popover
from explorer.widgets.changes import change, current_view, refuse, refused
from explorer.widgets.fits import fitted
from explorer.widgets.notices import notify
from explorer.widgets.session import session
from explorer.widgets.text import warn

AT_LEAST_ONE = "count >= 1"
_EXAMPLES = {
    "count <= 3": "at most three labels are on",
    "a -> b": "if a is on, so is b",
    "a excludes b": "never both",
    "a or not (b and c)": "any logic",
    "size = large": "one of a label’s values",
}


def rules_control(view: View, *, known_labels: bool = False) -> None:
    """With `known_labels`, for a page that shows one row."""
    if "rule" not in view.source.takes() and not (view.rules or view.given):
        return
    rules, given = split(view.rules), parse_given(view.given if known_labels else "")

    def ask(texts: list[str]) -> None:
        if error := _objection(values := {"rules": "; ".join(texts)}, known_labels):
            refuse(values, error)
        else:
            change(**values)

    def switch(on: bool) -> None:
        # The same click may just have sent the box's text.
        others = [rule for rule in split(current_view().rules) if rule != AT_LEAST_ONE]
        ask([AT_LEAST_ONE] * on + others)

    title = "Rules" + f" ({len(rules)})" * bool(rules) + f" · {len(given)} known" * bool(given)
    with popover(title, key="rules-menu"):
        if given:
            st.button("Forget the known labels", on_click=lambda: change(given=""))
        elif known_labels:
            st.caption("To say that a label is known, click its name in the tree.")
        st.checkbox("At least one label", **bound("any-on", AT_LEAST_ONE in rules, switch))
        typed = "\n".join(split(refused("rules") or view.rules))
        st.text_area(
            "What every answer must meet, one rule to a line",
            **bound("rules", typed, lambda text: ask(split(text))),
        )
        st.button("Apply")  # the click takes the focus from the box, which then sends its text
        refusal = session().refusal
        if refusal and "rules" in refusal.values:  # the menu may cover the page's own warning
            warn(refusal.reason)
        st.caption("Examples, in which a, b, c and size stand for the names of your labels:")
        st.markdown("  \n".join(f"`{rule}`: {meaning}" for rule, meaning in _EXAMPLES.items()))


def _objection(values: dict[str, Any], one_row: bool = True) -> InputError | None:
    """Why the view cannot have these rules or known labels. For many rows, it needs no fit."""
    try:
        view = replace(current_view(), **values)
        if not one_row:
            check_rules(library.dataset(view.data, silent), view.rules)
        elif any(values.values()):  # taking all away always helps
            _ = SingleSearch(view, fitted(view.source, silent, view.row)).tree
    except InputError as error:
        return error
    return None


def known_values(view: View, tree: BaseTree) -> dict[str, str]:
    """By each known label's name, its value."""
    given = parse_given(view.given)
    levels = zip(tree.order, tree.values, strict=True)
    return {tree.names[at]: str(values[given[at]]) for at, values in levels if at in given}


def fix_label(view: View, tree: BaseTree, name: str) -> None:
    """Each click gives the label another value, from the last down, and then frees it again."""
    column, given = list(tree.names).index(name), parse_given(view.given)
    arity = tree.arities[list(tree.order).index(column)]
    for value in reversed(range(given.pop(column, arity))):
        if (error := _objection({"given": spell_given(given | {column: value})})) is None:
            given[column] = value
            break
        notify(str(error))  # a barred value is passed over, so that the next can be reached
    change(given=spell_given(given))


def say_unruled(view: View) -> None:
    """For a part of a page that goes through many rows."""
    if view.given or view.rules:
        st.caption("These figures are for the rows as they stand, without known labels or rules.")
