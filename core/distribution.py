"""More than the mode: a tree's leaves with their weights, and the decisions that follow."""

import heapq
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.methods.run import Node, best_first
from core.tree import BaseTree

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Edges = Callable[[Indices, Indices], Floats]
"""The logarithms of the edges of row `which[i]` below `prefixes[i]`, which are of one level."""

DRAWS = 1_000


def exact_up_to(quick: bool) -> int:
    """The most leaves that are all read. `quick` is whether the links are read from parameters."""
    return 2**14 if quick else 2**10


def every_leaf(edges: Edges, rows: Indices, depth: int) -> tuple[Indices, Floats]:
    """(rows, leaves, depth) value indices, and (rows, leaves) probabilities."""
    prefixes, log_g = np.zeros((1, 0), np.int16), np.zeros((len(rows), 1))
    for _ in range(depth):
        logs = edges(np.repeat(rows, len(prefixes)), np.tile(prefixes, (len(rows), 1)))
        log_g = (log_g.reshape(-1, 1) + logs).reshape(len(rows), -1)
        values = np.tile(np.arange(logs.shape[1], dtype=np.int16), len(prefixes))
        prefixes = np.column_stack([np.repeat(prefixes, logs.shape[1], axis=0), values])
    return np.broadcast_to(prefixes, (len(rows), *prefixes.shape)), np.exp(log_g)


def drawn_leaves(edges: Edges, rows: Indices, depth: int, seed: int) -> tuple[Indices, Floats]:
    """The same from draws. All rows get the same random numbers, so none depends on the others."""
    chances = np.random.default_rng([seed, 5]).random((depth, DRAWS))
    which, leaves = np.repeat(rows, DRAWS), np.zeros((len(rows) * DRAWS, depth), np.int16)
    for level, chance in enumerate(chances):
        leaves[:, level] = drawn(edges(which, leaves[:, :level]), np.tile(chance, len(rows)))
    return leaves.reshape(len(rows), DRAWS, depth), np.full((len(rows), DRAWS), 1 / DRAWS)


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


def marginals(leaves: Indices, weights: Floats, arities: Sequence[int]) -> list[Floats]:
    """For each level, (rows, values) probabilities."""
    return [
        np.stack([(weights * (leaves[..., level] == v)).sum(axis=1) for v in range(arity)], axis=1)
        for level, arity in enumerate(arities)
    ]


def best_for_f1(on: NDArray[np.bool_], weights: Floats) -> NDArray[np.bool_]:
    """Which labels to turn on for the highest expected F1, given one row's leaves.

    For each count k, the best k labels are those of the largest gain (the general F-measure
    maximiser). An empty answer scores 1 against an empty truth.
    """
    sizes, depth = on.sum(axis=1), on.shape[1]
    occurring, which = np.unique(sizes, return_inverse=True)
    by_size = on.T @ (np.eye(len(occurring))[which] * weights[:, None])
    gains = by_size @ (2 / (occurring[:, None] + np.arange(1, depth + 1)))
    expected = np.sort(gains, axis=0)[::-1].cumsum(axis=0).diagonal()
    count = int(np.argmax([weights[sizes == 0].sum(), *expected]))
    answer = np.zeros(depth, bool)
    answer[np.argsort(-gains[:, count - 1], kind="stable")[:count]] = True
    return answer


def most_probable(tree: BaseTree, count: int, max_nodes: int) -> list[Node]:
    """The best leaves, in order: uniform-cost search that goes on. Fewer, if the budget ends it."""
    root = Node((), 0.0)
    queue, found = [(best_first(root), root)], list[Node]()
    for _ in range(max_nodes):
        if not queue or len(found) == count:
            break
        _, node = heapq.heappop(queue)
        if len(node.prefix) == tree.depth:
            found.append(node)
            continue
        for value, edge in enumerate(tree.log_edges([node.prefix])[0]):
            child = Node((*node.prefix, value), node.log_g + edge)
            heapq.heappush(queue, (best_first(child), child))
    return found
