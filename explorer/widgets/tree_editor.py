"""A small tree's probabilities, in the toolbar. `app/narrow.css` keeps the tree in view below."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import streamlit as st

from core.searching.own_trees import TableTree
from core.searching.prefixes import Prefix, spell
from core.searching.tree_text import spell_tree
from core.sources.fair_trees import MAX_SEED
from core.sources.kinds.own_tree import OWN_TREE
from core.sources.kinds.random_tree import RandomTree
from core.sources.source import TableSource
from explorer.widgets.binding import bound
from explorer.widgets.changes import change, current_view
from explorer.widgets.session import session

MOST_LABELS = 5


@dataclass
class _Editor:
    is_open: bool = False


def table_buttons(source: TableSource) -> None:
    if isinstance(source, RandomTree):
        st.button(
            "Another",
            icon=":material/casino:",
            help=f"This is the tree of seed {source.seed}",
            on_click=partial(change, seed=(source.seed + 1) % (MAX_SEED + 1)),
        )
    _edit_button(source.table())


def _edit_button(tree: TableTree) -> None:
    editor = session().own(_Editor)
    editing = editor.is_open

    def toggle() -> None:
        editor.is_open = not editing

    st.button(
        "Done" if editing else "Edit",
        icon=":material/check:" if editing else ":material/edit:",
        help="Change this tree’s probabilities",
        on_click=toggle,
        key="edit-tree",
    )
    if editing:
        with st.container(
            horizontal=True, vertical_alignment="bottom", gap="xsmall", key="tree-editor"
        ):
            _editor(tree)


def open_tree(tree: TableTree, **work: str) -> None:
    change(data=OWN_TREE, tree=spell_tree(tree), row=None, **work)


def _open_edited(tree: TableTree) -> None:
    """Open the edited tree, and keep the visitor's rules, known labels and question."""
    view = current_view()
    open_tree(tree, rules=view.rules, given=view.given, why=view.why)


def _editor(tree: TableTree) -> None:
    st.selectbox(
        "Labels",
        sorted({*range(1, MOST_LABELS + 1), tree.depth}),
        help="How many levels the tree has. A new label is a fair coin.",
        width=84,
        **bound("labels", tree.depth, partial(_resize, tree)),
    )
    two_valued = (node for node, edges in tree.table.items() if len(edges) == 2)
    for node in sorted(two_valued, key=lambda node: (len(node), node)):
        st.number_input(
            f"Below {spell(node) or 'the root'}",
            0.0,
            1.0,
            step=0.05,
            format="%g",
            help="The probability that the next label is 1.",
            width=124,
            **bound(f"edge:{node}", tree.table[node][1], partial(_set_edge, tree, node)),
        )
    if max(tree.arities) > 2:
        st.caption("Labels with more than two values can be changed in the link.")


def _set_edge(tree: TableTree, node: Prefix, probability: float) -> None:
    _open_edited(TableTree(tree.table | {node: round(probability, 12)}))


def _resize(tree: TableTree, depth: int) -> None:
    """New labels are fair coins."""
    arities = list(tree.arities[:depth])
    while len(arities) < depth:
        arities.append(2)
    table = {}
    for level in range(depth):
        for node in product(*map(range, arities[:level])):
            table[node] = tree.table.get(node, 0.5)
    _open_edited(TableTree(table))
