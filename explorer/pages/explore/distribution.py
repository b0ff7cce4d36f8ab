"""A row's most probable label sets, and its marginals."""

import math

import streamlit as st

from core.chains.batch.conditional import LARGEST_ERROR
from core.chains.batch.distribution import DRAWS
from core.searching.method import info_of
from core.searching.prefixes import Prefix
from core.searching.tree import log
from explorer.charts.chains import probability_bars
from explorer.charts.data import LABELS_SHOWN
from explorer.charts.style import NAME_LENGTH
from explorer.pages.explore.row_distribution import RowDistribution, frequencies
from explorer.scene.notation import Labels
from explorer.scene.numbers import probability
from explorer.searches import PageSearch
from explorer.widgets.cache import on_request, remembered
from explorer.widgets.charts import chart
from explorer.widgets.text import plain


def label_sets_and_marginals(shown: PageSearch) -> None:
    problem = shown.problem
    view = shown.view
    tree = shown.tree
    key = "distribution", shown.tree_key
    if not (problem.instant or on_request("Show label sets and marginals", key)):
        return
    found = remembered(key, lambda progress: RowDistribution.of(tree, problem.instant, progress))
    labels = Labels.of(tree)
    series = {"exact": list(found.best.values())}
    draws_samples = any(line.moment == "sample" for line in info_of(shown.method).pseudocode)
    if draws_samples:
        drawn = remembered(
            (*key, view.method),
            lambda _: frequencies(tree, shown.method, view.seed),
        )
        series["share of the draws"] = [drawn.get(leaf, 0) for leaf in found.best]
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**The most probable label sets**")
        if found.best:
            names, key_to_names = _names(labels, list(found.best))
            chart(probability_bars(names, series))
            st.caption(plain(f"{_share(found)} {key_to_names}"))
        else:
            st.write("The budget did not suffice to rank them.")
    with right:
        st.markdown("**Marginals**")
        if found.log_mass == -math.inf:
            st.write(found.refusal or "Every label set that fits has the probability 0.")
        else:
            _marginals(found, labels)


def _marginals(found: RowDistribution, labels: Labels) -> None:
    bars = []
    for name, values, shares in zip(labels.names, labels.values, found.marginals, strict=True):
        of_label = [(f"{name} = {v}", share) for v, share in zip(values, shares, strict=True)]
        # The first of two values follows from the second, and a constant has nothing to show.
        bars += of_label[1:] if len(values) <= 2 else of_label
    if found.log_mass is None:
        notes = ["Summed over all leaves." if found.exact else f"Estimated from {DRAWS:,} draws."]
    else:
        notes = ["Among the label sets that fit."]
        if not found.exact:
            notes.append(f"Estimated from draws, with a standard error of at most {LARGEST_ERROR}.")
    if len(bars) > LABELS_SHOWN:
        bars = sorted(bars, key=lambda bar: -bar[1])[:LABELS_SHOWN]
        notes.append(f"Shown are the largest {LABELS_SHOWN}.")
    chart(probability_bars([name for name, _ in bars], {"": [share for _, share in bars]}))
    st.caption(" ".join(notes))


def _share(found: RowDistribution) -> str:
    held = sum(found.best.values())
    if found.log_mass is None or found.log_mass == -math.inf:
        return f"Together they hold {held:.1%} of the probability."
    about = "" if found.exact else "about "
    share = min(1, math.exp(log(held) - found.log_mass))
    return (
        f"All label sets that fit have {about}the probability {probability(found.log_mass)}. "
        f"These hold {about}{share:.1%} of that."
    )


def _names(labels: Labels, leaves: list[Prefix]) -> tuple[list[str], str]:
    """The leaves' names, and a sentence that explains them if that is needed.

    Long names would look alike once cut short, so they say how each leaf differs from the best.
    """
    names = [labels.text(leaf) for leaf in leaves]
    if max(map(len, names)) <= NAME_LENGTH:
        return names, ""

    def change(level: int, value: int) -> str:
        name = labels.label(level)
        decision = labels.decision(level, value)
        if decision == name:
            return f"+{name}"
        if decision == f"not {name}":
            return f"−{name}"
        return decision

    def changes(leaf: Prefix) -> str:
        pairs = enumerate(zip(leaf, leaves[0], strict=False))
        return ", ".join(change(level, value) for level, (value, best) in pairs if value != best)

    others = (f"{rank}. {changes(leaf)}" for rank, leaf in enumerate(leaves[1:], 2))
    key = f"The best is “{names[0]}”. The others are named by how they differ from it."
    return ["1. the best", *others], key
