"""Filling today's objects from what an older release pickled. `old_names.py` says which."""

from typing import Any

from core.searching.tree import Outline

State = dict[str, Any]


def fill_by_position(found: Any, fields: list[Any]) -> None:
    """The fields that were added since get their defaults."""
    found.__init__(*fields)


def fill_by_name(found: Any, fields: State) -> None:
    """The fields that were added since get their defaults."""
    found.__init__(**fields)


def fill_table_tree(tree: Any, state: State) -> None:
    tree.__init__(state["table"])


def fill_excerpt(excerpt: Any, state: State) -> None:
    outline = Outline(state["_values"], state["_names"], state["_order"])
    excerpt.__init__(outline, state["edges"], optimum=state["optimum"])


def fill_stateless_excerpt(excerpt: Any, state: State) -> None:
    vars(excerpt).update(state, states={})


def fill_row_tree(tree: Any, state: State) -> None:
    from core.stored.row_trees import rebuilt_tree  # the others need no numerical library

    vars(tree).update(vars(rebuilt_tree(state)))
