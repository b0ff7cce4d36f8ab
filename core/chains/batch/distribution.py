"""Beyond the best leaf: all leaves or a sample with their weights, the top k, and the best F1."""

import heapq
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.chains.coding import Floats, Indices
from core.heuristics.box import tail_bound
from core.searching.budget import MAX_EVALUATIONS
from core.searching.nodes import Node, StandIn, WideChildren, best_first
from core.searching.tree import WIDE, BaseTree

Edges = Callable[[Indices, Indices], Floats]
"""The logarithms of the edges of row `which[i]` below `prefixes[i]`, which are of one level."""

DRAWS = 1_000


def exact_up_to(from_parameters: bool) -> int:
    """The most leaves that are all read. Links that are read from their parameters allow more."""
    return 2**14 if from_parameters else 2**10


@dataclass(frozen=True)
class WeightedLeaves:
    """All the leaves of some rows' trees, or a sample of them."""

    values: Indices
    """(rows, leaves, depth) value indices."""
    weights: Floats
    """(rows, leaves); a row's add up to 1."""
    marginals: list[Floats]
    """For each level, (rows, values) probabilities."""
    exact: bool = True
    """Whether the marginals and the mass are."""
    log_mass: float = 0.0
    """Of the probability that the leaves of a masked tree hold together."""
    refusal: str = ""
    """Why a masked tree's distribution could not be found."""


def every_leaf(edges: Edges, rows: Indices, depth: int) -> WeightedLeaves:
    prefixes = np.zeros((1, 0), np.int16)
    g = np.ones((len(rows), 1))
    marginals = []
    for _ in range(depth):
        logs = edges(np.repeat(rows, len(prefixes)), np.tile(prefixes, (len(rows), 1)))
        below = g[..., None] * np.exp(logs).reshape(*g.shape, -1)
        marginals.append(below.sum(axis=1))
        g = below.reshape(len(rows), -1)
        values = np.tile(np.arange(logs.shape[1], dtype=np.int16), len(prefixes))
        prefixes = np.column_stack([np.repeat(prefixes, logs.shape[1], axis=0), values])
    return WeightedLeaves(np.broadcast_to(prefixes, (len(rows), *prefixes.shape)), g, marginals)


def drawn_leaves(edges: Edges, rows: Indices, depth: int, seed: int) -> WeightedLeaves:
    """All rows get the same random numbers, so none depends on the others.

    Those are spread evenly from 0 to 1, and a marginal averages the probabilities that the draws
    were made from. Both lower the error, and a label without parents has none.
    """
    chance = np.random.default_rng([seed, 5])
    which = np.repeat(rows, DRAWS)
    leaves = np.zeros((len(which), depth), np.int16)
    marginals = []
    for level in range(depth):
        chances = (chance.permutation(DRAWS) + chance.random(DRAWS)) / DRAWS
        logs = edges(which, leaves[:, :level])
        leaves[:, level] = drawn(logs, np.tile(chances, len(rows)))
        marginals.append(np.exp(logs).reshape(len(rows), DRAWS, -1).mean(axis=1))
    weights = np.full((len(rows), DRAWS), 1 / DRAWS)
    return WeightedLeaves(leaves.reshape(len(rows), DRAWS, depth), weights, marginals, exact=False)


def no_leaves(arities: Sequence[int], refusal: str = "") -> WeightedLeaves:
    """For a row that nothing fits, or for which there is a `refusal`. Its numbers are NaN."""
    return WeightedLeaves(
        values=np.zeros((1, 1, len(arities)), np.int16),
        weights=np.full((1, 1), np.nan),
        marginals=[np.full((1, arity), np.nan) for arity in arities],
        exact=not refusal,
        log_mass=-math.inf,
        refusal=refusal,
    )


def drawn(logs: Floats, chances: Floats | float) -> Indices:
    """A value for each line of `logs`, given a number from 0 to 1."""
    values: Indices = (chances >= np.exp(logs[:, :-1]).cumsum(axis=1).T).sum(axis=0)
    return values


def tree_edges(tree: BaseTree) -> Edges:
    """For a tree whose nodes of one level have equally many children."""

    def edges(which: Indices, prefixes: Indices) -> Floats:
        nodes = list(map(tuple, prefixes.tolist()))
        distinct = list(dict.fromkeys(nodes))
        below = dict(zip(distinct, tree.log_edges(distinct), strict=True))
        return np.array([below[node] for node in nodes])

    return edges


def f1_gains(on: NDArray[np.bool_], weights: Floats) -> Floats:
    """[label, k − 1]: what a label adds to the expected F1 of an answer that has k labels on."""
    occurring, which = np.unique(on.sum(axis=1), return_inverse=True)
    by_size = on.T @ (np.eye(len(occurring))[which] * weights[:, None])
    gains: Floats = by_size @ (2 / (occurring[:, None] + np.arange(1, on.shape[1] + 1)))
    return gains


def best_f1_by_count(on: NDArray[np.bool_], weights: Floats, gains: Floats) -> Floats:
    """For k from 0 up, the highest expected F1 of an answer that has k labels on.

    The best k labels are those of the largest gain (the general F-measure maximiser). An empty
    answer scores 1 against an empty truth.
    """
    of_empty = weights[~on.any(axis=1)].sum()
    largest_first = np.sort(gains, axis=0)[::-1]
    return np.array([of_empty, *largest_first.cumsum(axis=0).diagonal()])


def best_for_f1(on: NDArray[np.bool_], weights: Floats) -> NDArray[np.bool_]:
    """Which labels to turn on for the highest expected F1, given one row's leaves."""
    gains = f1_gains(on, weights)
    count = int(best_f1_by_count(on, weights, gains).argmax())
    answer = np.zeros(on.shape[1], bool)
    answer[np.argsort(-gains[:, count - 1], kind="stable")[:count]] = True
    return answer


def most_probable(tree: BaseTree, count: int, max_nodes: int) -> list[Node]:
    """The best leaves, in order. Fewer, if the budget ends the search."""
    return ranked_leaves(tree, count, max_nodes)[0]


def ranked_leaves(
    tree: BaseTree, count: int, max_nodes: int, log_floor: float = -math.inf
) -> tuple[list[Node], bool]:
    """The best leaves that reach the floor, in order; and whether the budget sufficed for all."""
    found, finished = _leaves_in_order(tree, count, max_nodes, log_floor, bounded=False)
    if finished or tail_bound(tree, ()) == 0:
        return found, finished
    # The tail bound costs far more a node, so it pays only where g alone was not enough.
    nodes = min(max_nodes, MAX_EVALUATIONS // (4 * tree.depth))
    again, finished = _leaves_in_order(tree, count, nodes, log_floor, bounded=True)
    if finished or len(again) > len(found):
        return again, finished
    return found, False


def _leaves_in_order(
    tree: BaseTree, count: int, max_nodes: int, log_floor: float, *, bounded: bool
) -> tuple[list[Node], bool]:
    """Best-first search that goes on after its first leaf."""
    root = Node((), 0.0)
    queue = [(best_first(root), root)]
    found: list[Node] = []

    def add(child: Node | None) -> None:
        if child is None or (child.log_g == -math.inf and tree.bars(child.prefix)):
            return
        child.log_h = tail_bound(tree, child.prefix) if bounded else 0.0
        if child.log_e >= log_floor:
            heapq.heappush(queue, (best_first(child), child))

    for _ in range(max_nodes):
        if not queue or len(found) == count:
            break
        _, node = heapq.heappop(queue)
        parent = node.parent if isinstance(node, StandIn) else None
        if parent and parent.wide:
            parent.wide.add(node, node.log_g - parent.log_g)
            add(parent.wide.stand_in())
        if tree.is_leaf(node.prefix):
            found.append(node)
            continue
        [edges] = tree.log_edges([node.prefix])
        if len(edges) > WIDE and not bounded and node.log_g > -math.inf:
            node.wide = WideChildren(tree, node, len(edges))  # each child queues the next
            add(node.wide.stand_in())
        else:
            for value, edge in enumerate(edges):
                add(Node((*node.prefix, value), node.log_g + edge))
    return found, not queue or len(found) == count
