"""Below a language model's search: its most probable texts, and the choice at each token."""

import pandas as pd
import streamlit as st

from core.chains.batch.distribution import most_probable
from core.language.recording import BEST_LEAVES
from core.language.tree import LanguageTree
from explorer.scene.notation import Labels
from explorer.scene.numbers import probability
from explorer.searches import PageSearch
from explorer.widgets.cache import on_request, remembered
from explorer.widgets.text import explained, table
from explorer.widgets.tokens import next_token


def continuations(shown: PageSearch) -> None:
    tree = shown.tree
    assert isinstance(tree, LanguageTree)
    labels = Labels.of(tree)
    left, right = st.columns(2, gap="large")
    with left, explained():
        st.markdown("**The most probable texts**")
        _ranking(shown, labels)
    with right, explained():
        st.markdown("**The next token**")
        greedy = shown.row_on_screen.facts.greedy
        path = greedy.prefix if greedy else (0,)
        level = st.selectbox(
            "On greedy’s path, after",
            range(len(path)),
            format_func=lambda level: labels.text(path[:level]) if level else "the prompt",
            key=f"next-token:{shown.tree_key}",
        )
        next_token(tree, path[:level], "next-token")


def _ranking(shown: PageSearch, labels: Labels) -> None:
    tree = shown.tree
    key = "ranking", shown.tree_key
    if not (shown.problem.instant or on_request("Rank them", key)):
        return
    with st.spinner("Searching on after the best one"):
        best = remembered(key, lambda _: most_probable(tree, BEST_LEAVES, 2 * tree.budget.nodes))
    if lines := [(labels.text(leaf.prefix), probability(leaf.log_g)) for leaf in best]:
        table(pd.DataFrame(lines, columns=["Text", "Probability"]))
    if len(best) < BEST_LEAVES:
        st.write(
            f"The budget did not suffice to rank {'more' if best else 'any'}. Try fewer tokens."
        )
