"""One row's distribution in figures, for showing beside its search."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.chains.batch.conditional import conditional_leaves
from core.chains.batch.distribution import (
    drawn_leaves,
    every_leaf,
    exact_up_to,
    most_probable,
    tree_edges,
)
from core.chains.batch.evidence import Evidence
from core.chains.batch.many_leaves import chain_edges
from core.chains.chain_tree import RowTree
from core.chains.coding import Floats, Indices
from core.progress import Progress
from core.rules.mask import MaskedTree
from core.searching.events import Event, Sampled
from core.searching.method import Method, run_search
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

SHOWN = 8


@dataclass(frozen=True)
class RowDistribution:
    best: dict[Prefix, float]
    """The most probable leaves, in order."""
    marginals: list[list[float]]
    """By level and value."""
    exact: bool
    log_mass: float | None
    """The log probability of all label sets that fit the known labels and rules; None without."""
    refusal: str
    """Why the marginals and the mass could not be worked out, or else empty."""

    @classmethod
    def of(cls, tree: BaseTree, instant: bool, progress: Progress) -> "RowDistribution":
        edges = tree_edges(tree)
        row = np.zeros(1, np.intp)  # these functions take many rows, and the tree is row 0
        most = exact_up_to(instant)
        if isinstance(tree, MaskedTree):
            leaves = conditional_leaves(_evidence(tree, progress), most, 0)
        elif math.prod(tree.arities) <= most:
            leaves = every_leaf(edges, row, tree.depth)
        else:
            leaves = drawn_leaves(edges, row, tree.depth, 0)
        likeliest = most_probable(tree, SHOWN, tree.budget.nodes)
        best = {node.prefix: math.exp(node.log_g) for node in likeliest}
        log_mass = leaves.log_mass if isinstance(tree, MaskedTree) else None
        marginals = [each[0].tolist() for each in leaves.marginals]
        return cls(best, marginals, leaves.exact, log_mass, leaves.refusal)


def _evidence(tree: MaskedTree, progress: Progress) -> Evidence:
    source = tree.source
    if isinstance(source, RowTree):
        edges = chain_edges(source.compiled, source.row)
        parents = source.compiled.parents
    else:
        edges = tree_edges(source)
        parents = None

    def reporting(which: Indices, prefixes: Indices) -> Floats:
        progress(prefixes.shape[1] / tree.depth, "Summing over the label sets that fit")
        return edges(which, prefixes)

    return Evidence(reporting, 0, tree.mask, parents)


def frequencies(tree: BaseTree, method: Method, seed: int) -> dict[Prefix, float]:
    """The share of a search's draws that reached each leaf; empty if it draws none."""
    drawn = Counter[Prefix]()

    def note(event: Event) -> None:
        if isinstance(event, Sampled):
            drawn[event.prefix] += 1

    run_search(tree, method, tree.budget, seed, note)
    return {leaf: count / drawn.total() for leaf, count in drawn.items()}
