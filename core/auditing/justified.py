"""J: the least value of h that a heuristic's reads justify.

It is the largest product along a path down from the node, if each edge that was not read counts as
1. No real path is better, so h ≥ J proves h ≥ h*, in a tree of any size.
"""

import heapq
from bisect import bisect_left
from typing import NamedTuple

from core.searching.edges import likeliest
from core.searching.prefixes import Prefix
from core.searching.reads import Reads
from core.searching.tree import WIDE, BaseTree


class WorstPath(NamedTuple):
    """The path that gives J. It stops at a leaf, or at a node below which nothing was read."""

    log_justified: float
    end: Prefix
    log_product: float
    """Of the edges that were read along it. It exceeds J only if a built-in bound caps J."""


def worst_path(tree: BaseTree, prefix: Prefix, reads: Reads) -> WorstPath:
    """Best-first search below `prefix`, through what is known of the tree."""
    caps = reads.caps
    known = sorted([*reads.edges, *caps])
    # An entry has -log of the most that a path through the node can give, -depth, the node, and
    # the logarithm of the product down to it.
    queue = [(-caps.get(prefix, 0.0), 0, prefix, 0.0)]
    while True:
        rank, _, node, log_product = heapq.heappop(queue)
        steps = _steps(tree, node, reads, known)
        if not steps:
            return WorstPath(-rank, node, log_product)
        for value, edge in steps:
            child = (*node, value)
            log_most = min(-rank, log_product + edge + caps.get(child, 0.0))
            heapq.heappush(queue, (-log_most, -len(child), child, log_product + edge))


def _steps(
    tree: BaseTree, node: Prefix, reads: Reads, known: list[Prefix]
) -> list[tuple[int, float]]:
    """The values by which the worst path may leave this node, each with its log edge."""
    edges = reads.edges.get(node)
    if edges is not None and len(edges) <= WIDE:
        return list(enumerate(edges))
    towards_known = _values_towards(known, node)
    if edges is not None:
        # Of the children that nothing is known about, only the likeliest can matter.
        values = [*towards_known, *likeliest(edges, 1, without=towards_known)]
        return [(value, edges[value]) for value in values if value < len(edges)]
    if not towards_known or tree.is_leaf(node):
        return []
    width = len(tree.values[len(node)])
    if len(towards_known) >= width or (tree.costly and not tree.outline.named_values):
        # A user's tree may have more or fewer children here than its level has shown so far.
        width = len(tree.log_edges([node])[0])
    unknown = next((value for value in range(width) if value not in towards_known), None)
    return [(value, 0.0) for value in (range(width) if unknown is None else [unknown])]


def _values_towards(known: list[Prefix], node: Prefix) -> set[int]:
    """The node's values that lead to some node of the sorted list `known`."""
    level = len(node)
    values = set()
    at = bisect_left(known, (*node, 0))
    while at < len(known) and known[at][:level] == node:
        value = known[at][level]
        values.add(value)
        at = bisect_left(known, (*node, value + 1), at)
    return values
