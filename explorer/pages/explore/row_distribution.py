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
from core.search.method import Method
from core.search.run import Budget
from core.search.trace import Event, Sampled
from core.search.tree import BaseTree, Prefix
from core.study.measure import solve

SHOWN = 8
COMPARED = 5


@dataclass(frozen=True)
class RowDistribution:
    best: dict[Prefix, float]
    """The most probable leaves, in order."""
    marginals: list[list[float]]
    """By level and value."""
    exact: bool

    @classmethod
    def of(cls, tree: BaseTree, budget: Budget, quick: bool) -> "RowDistribution":
        exact = math.prod(tree.arities) <= exact_up_to(quick)
        edges, row = tree_edges(tree), np.zeros(1, np.intp)
        leaves = (
            every_leaf(edges, row, tree.depth) if exact else drawn_leaves(edges, row, tree.depth, 0)
        )
        best = {n.prefix: math.exp(n.log_g) for n in most_probable(tree, SHOWN, budget.nodes)}
        return cls(best, [each[0].tolist() for each in leaves.marginals], exact)


def both_ways(given: BaseTree, backwards: BaseTree, budget: Budget) -> dict[Prefix, list[float]]:
    """The best leaves of a chain and of its reverse, spelled as given; and their g in each."""
    ways = (given, 1), (backwards, -1)
    best = (
        n.prefix[::way] for tree, way in ways for n in most_probable(tree, COMPARED, budget.nodes)
    )
    return {leaf: [_g(tree, leaf[::way]) for tree, way in ways] for leaf in best}


def _g(tree: BaseTree, leaf: Prefix) -> float:
    return math.prod(tree.probabilities(leaf[:level])[value] for level, value in enumerate(leaf))


def frequencies(tree: BaseTree, method: Method, budget: Budget, seed: int) -> dict[Prefix, float]:
    """The share of a search's draws that reached each leaf; empty if it draws none."""
    drawn = Counter[Prefix]()

    def note(event: Event) -> None:
        drawn.update([event.prefix] if isinstance(event, Sampled) else [])

    solve(tree, method, budget, seed, note)
    return {leaf: count / drawn.total() for leaf, count in drawn.items()}
