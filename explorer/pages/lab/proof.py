"""The Prove button, and its answer about every small tree."""

from dataclasses import dataclass

import streamlit as st

from core.auditing.proving.prover import DEFAULT_DEPTH, DEFAULT_SECONDS, prove_heuristic
from core.auditing.proving.verdict import Verdict
from core.searching.heuristic import Heuristic
from core.searching.tree_text import SmallTree
from explorer.pages.lab import counterexamples
from explorer.widgets.cache import progress_bar
from explorer.widgets.session import session
from explorer.widgets.text import plain
from explorer.widgets.workspace import limits, workspace

_HEADS = {
    "proved": ":green[**Proved.**]",
    "refuted": ":red[**Refuted.**]",
    "unknown": "**Unknown.**",
}


@dataclass
class _Proof:
    """The visitor's last verdict. It is kept here, so that nothing but a click starts a proof."""

    about: tuple[str, object] | None = None
    verdict: Verdict | None = None


def prove_button() -> bool:
    return st.button(
        "Prove",
        icon=":material/verified:",
        help=f"Whether h is admissible on every tree of up to {DEFAULT_DEPTH} labels",
    )


def prove(heuristic: Heuristic, seed: int) -> None:
    seconds = min(DEFAULT_SECONDS, limits().seconds)
    with progress_bar(watching=True) as progress:
        verdict = prove_heuristic(heuristic, DEFAULT_DEPTH, seconds, seed, progress)
    proof = session().own(_Proof)
    proof.about = _identity(heuristic)
    proof.verdict = verdict


def show_verdict(heuristic: Heuristic) -> None:
    """A verdict lasts from tree to tree, and lapses when the heuristic or its file changes."""
    proof = session().own(_Proof)
    verdict = proof.verdict
    if verdict is None or proof.about != _identity(heuristic):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="proof"):
        st.markdown(f"{_HEADS[verdict.status]} {plain(verdict.reason)}")
        tree = verdict.counterexample
        if not isinstance(tree, SmallTree) or counterexamples.is_on_screen(tree):
            return
        if st.button("Play that tree", type="primary"):
            counterexamples.play(tree)


def _identity(heuristic: Heuristic) -> tuple[str, object]:
    return heuristic.name, workspace().plugins.digest
