"""The chart of a language model's likeliest next tokens."""

import math

import streamlit as st

from core.language.tree import LanguageTree
from core.searching.edges import likeliest, mass
from core.searching.prefixes import Prefix
from core.sources.source import Source
from explorer.scene.notation import Labels
from explorer.widgets.fits import fitted
from explorer.widgets.text import explained, plain

TOKENS_SHOWN = 5


def first_token(source: Source) -> None:
    """For a language model's tree, what the source's settings do to the root's edges."""
    with explained():
        tree = fitted(source).tree(0)
        if isinstance(tree, LanguageTree):
            st.caption("These reshape every node’s edges. The chart shows the first token’s.")
            next_token(tree, (), "first-token")


def next_token(tree: LanguageTree, node: Prefix, key: str) -> None:
    """The likeliest edges below a node: the model's own, and what the settings make of them."""
    from explorer.charts.chains import probability_bars
    from explorer.widgets.charts import chart

    own = tree.own_edges(node)
    [reshaped] = tree.log_edges([node])
    labels = Labels.of(tree)
    top = likeliest(own, TOKENS_SHOWN)
    both = {"the model": own, "reshaped": reshaped} if tree.decoding.texts else {"": own}
    series = {
        title: [*(math.exp(edges[token]) for token in top), mass(edges, top)]
        for title, edges in both.items()
    }
    names = [*(labels.symbol(len(node), token) for token in top), f"{len(own) - len(top):,} others"]
    chart(probability_bars(names, series), key)
    if tree.decoding.texts:
        kept = sum(edge > -math.inf for edge in reshaped)
        st.caption(
            plain(f"With {', '.join(tree.decoding.texts)}: {kept:,} of {len(own):,} are left.")
        )
