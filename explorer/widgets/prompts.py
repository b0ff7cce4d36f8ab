"""The controls of a language model's tree: the prompt, and what reshapes the edges."""

import math
from functools import partial
from typing import Any

import streamlit as st

from core.language.recording import Recording
from core.language.tree import LanguageTree
from core.searching.edges import likeliest, mass
from core.searching.prefixes import Prefix
from core.sources.problem import MAX_TOKENS
from explorer.charts.chains import probability_bars
from explorer.scene.notation import Labels
from explorer.view import View
from explorer.widgets.binding import bound, popover
from explorer.widgets.changes import change, refused
from explorer.widgets.charts import chart
from explorer.widgets.fits import fitted
from explorer.widgets.notices import notify
from explorer.widgets.text import explained, plain
from explorer.widgets.workspace import workspace

TOKENS_SHOWN = 5


def _bound(field: str, value: object) -> dict[str, Any]:
    return bound(field, value, lambda new: change(**{field: new}))


def prompt_controls(view: View) -> None:
    token_model = workspace().token_model(view.data)
    prompt = view.prompt or token_model.example
    if isinstance(token_model, Recording):
        recorded = token_model.prompts

        def pick(chosen: str) -> None:
            change(prompt=chosen, tokens=recorded.get(chosen, view.tokens))

        st.selectbox(
            "Prompt",
            list(dict.fromkeys([*recorded, prompt])),
            help="These two are recorded. To type your own, start PCC Explorer with `--model`.",
            width=260,
            **bound("recorded-prompt", prompt, pick),
        )
    else:
        st.text_input("Prompt", **_bound("prompt", refused("prompt") or prompt))
        st.number_input(
            "Tokens",
            1,
            MAX_TOKENS,
            help="How many tokens the model adds at most. Each makes a proof far harder.",
            width=124,
            **_bound("tokens", view.tokens),
        )
    if prompt.endswith(" "):
        notify(
            "The prompt ends in a space. A word’s token brings its own, so this continues oddly."
        )
    _sampling(view, len(token_model.tokens))


def _sampling(view: View, vocabulary: int) -> None:
    with popover("Sampling", key="sampling-menu"):
        st.caption("These reshape every node’s edges. The chart shows the first token’s.")
        with st.container(horizontal=True):
            number = partial(st.number_input, width=130)
            number(
                "Temperature",
                0.01,
                100.0,
                step=0.1,
                format="%g",
                help="Below 1, likely tokens get likelier. Above 1, all become more alike.",
                **_bound("temperature", view.temperature),
            )
            number(
                "Top-k",
                0,
                max(vocabulary, view.top_k or 0),
                help="Keeps so many of the likeliest tokens. 0 keeps all.",
                **bound("top_k", view.top_k or 0, lambda k: change(top_k=k or None)),
            )
            number(
                "Top-p",
                min(0.01, view.top_p),
                1.0,
                step=0.05,
                format="%g",
                help="Keeps the fewest tokens that hold this much probability. 1 keeps all.",
                **_bound("top_p", view.top_p),
            )
        with explained():
            if isinstance(tree := fitted(view.setup).tree(0), LanguageTree):
                next_token(tree, (), "first-token")


def next_token(tree: LanguageTree, node: Prefix, key: str) -> None:
    """The likeliest edges below a node: the model's own, and what the settings make of them."""
    own, [reshaped], labels = tree.own_edges(node), tree.log_edges([node]), Labels.of(tree)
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
