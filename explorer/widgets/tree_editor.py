"""A small tree's probabilities, in the sidebar, so that the search stays in view."""

from functools import partial
from itertools import product

import streamlit as st

from core.data.own_tree import OWN_TREE, spell_tree
from core.search.own_trees import TableTree
from core.search.prefixes import Prefix, spell
from explorer.widgets import state

MOST_LABELS = 5


def edit_button(tree: TableTree) -> None:
    def toggle() -> None:
        st.session_state.editing = not editing

    editing = st.session_state.get("editing", False)
    st.button(
        "Done" if editing else "Edit",
        icon=":material/check:" if editing else ":material/edit:",
        help="Change this tree’s probabilities",
        on_click=toggle,
    )
    if editing:
        with st.sidebar:
            _editor(tree)


def open_tree(tree: TableTree) -> None:
    state.change(data=OWN_TREE, tree=spell_tree(tree), row=None)


def _editor(tree: TableTree) -> None:
    st.segmented_control(
        "Labels",
        sorted({*range(1, MOST_LABELS + 1), tree.depth}),
        required=True,
        **state.bound("labels", tree.depth, partial(_resize, tree)),
    )
    st.caption("Below each node, the probability that the next label is 1.")
    for level in range(tree.depth):
        nodes = [
            node for node, edges in tree.table.items() if len(node) == level and len(edges) == 2
        ]
        with st.container(horizontal=True, gap="xsmall"):
            for node in sorted(nodes):
                st.number_input(
                    f"Below {spell(node) or 'the root'}",
                    0.0,
                    1.0,
                    step=0.05,
                    format="%g",
                    width=116,
                    **state.bound(f"edge:{node}", tree.table[node][1], partial(_set, tree, node)),
                )
    if max(tree.arities) > 2:
        st.caption("Labels with more than two values can be changed in the link.")


def _set(tree: TableTree, node: Prefix, one: float) -> None:
    open_tree(TableTree(tree.table | {node: round(one, 12)}))


def _resize(tree: TableTree, depth: int) -> None:
    """New labels are fair coins."""
    arities = [*tree.arities, *[2] * depth][:depth]
    nodes = (node for level in range(depth) for node in product(*map(range, arities[:level])))
    open_tree(TableTree({node: tree.table.get(node, 0.5) for node in nodes}))
