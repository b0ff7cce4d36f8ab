"""One row's distribution in figures, for showing beside its search."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.chains.batch.distribution import (
    drawn_leaves,
    every_leaf,
    exact_up_to,
    most_probable,
    tree_edges,
)
from core.search.events import Event, Sampled
from core.search.method import Method, run_search
from core.search.prefixes import Prefix
from core.search.tree import BaseTree

SHOWN = 8


@dataclass(frozen=True)
class RowDistribution:
    best: dict[Prefix, float]
    """The most probable leaves, in order."""
    marginals: list[list[float]]
    """By level and value."""
    exact: bool

    @classmethod
    def of(cls, tree: BaseTree, instant: bool) -> "RowDistribution":
        exact = math.prod(tree.arities) <= exact_up_to(instant)
        edges, row = tree_edges(tree), np.zeros(1, np.intp)
        leaves = (
            every_leaf(edges, row, tree.depth) if exact else drawn_leaves(edges, row, tree.depth, 0)
        )
        best = {n.prefix: math.exp(n.log_g) for n in most_probable(tree, SHOWN, tree.budget.nodes)}
        return cls(best, [each[0].tolist() for each in leaves.marginals], exact)


def frequencies(tree: BaseTree, method: Method, seed: int) -> dict[Prefix, float]:
    """The share of a search's draws that reached each leaf; empty if it draws none."""
    drawn = Counter[Prefix]()

    def note(event: Event) -> None:
        drawn.update([event.prefix] if isinstance(event, Sampled) else [])

    run_search(tree, method, tree.budget, seed, note)
    return {leaf: count / drawn.total() for leaf, count in drawn.items()}
