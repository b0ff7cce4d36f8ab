"""h_l^d and h_nl^d at every visited node of a large search.

Asking the bounds node by node would take many times as long as the search. Here the levels are
read once from the top, and the values are handed up from the bottom.
"""

import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress, pairwise, repeat
from operator import add, not_

from core.annotation.ledger import NONE, Ledger
from core.heuristics.bounds import children
from core.progress import Progress
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, LogEdges

# No logarithm of an edge is above 0, so these two win every maximum, and are handed up with it.
_LEAF = 1e100
_UNKNOWN = 1e200


@dataclass
class _Level:
    """The nodes that some value reads on one level, in the order of their parents."""

    numbers: "array[int]"
    """Each node's number in the ledger, if its values are wanted."""
    largest: "array[float]"
    """Each node's largest edge."""
    parents: list[int]
    """The places of those nodes whose children make up the next level."""
    edges: "array[float]"
    """The edges to those children."""
    ends: "array[int]"
    """Where each parent's children end."""


def bounds_everywhere(
    ledger: Ledger,
    known: dict[Prefix, LogEdges],
    tree: BaseTree,
    d: int,
    allowance: int,
    progress: Progress,
) -> dict[str, "array[float]"]:
    """The logarithms of "h_l" and "h_nl" by node, with NaN for a value that was not computed.

    `tree` is asked for at most `allowance` nodes whose edges are not `known`.
    """
    count = len(ledger.created)
    if d == 0:
        return {key: array("d", [0.0]) * count for key in ("h_l", "h_nl")}
    h_l = array("d", [math.nan]) * count
    h_nl = array("d", [math.nan]) * count
    best_paths: list[Sequence[float]] = [[]] * d
    maxima: list[Sequence[float]] = [[]] * d
    for level in reversed(_read(ledger, known, tree, d, allowance, progress)):
        # Entry j of each is about the level that lies j below a node's own edges.
        own_edges = [0.0 if edge == _LEAF else edge for edge in level.largest]
        longer = (_best(level, own_edges, list(map(add, level.edges, p))) for p in best_paths[:-1])
        best_paths = [own_edges, *longer]
        maxima = [level.largest, *(_best(level, level.largest, below) for below in maxima[:-1])]
        for node, path, *edges in zip(level.numbers, best_paths[-1], *maxima, strict=True):
            if node == NONE:
                continue
            if path <= 0:
                h_nl[node] = path
            product = sum(edges)
            h_l[node] = product if product <= 0 else _product_above_leaves(edges)
    return {"h_l": h_l, "h_nl": h_nl}


def _best(level: _Level, otherwise: Iterable[float], of_children: Sequence[float]) -> list[float]:
    """For each parent the largest of its children's values. Other nodes keep `otherwise`."""
    found = list(otherwise)
    for parent, (start, end) in zip(level.parents, pairwise(level.ends), strict=True):
        found[parent] = max(of_children[start:end])
    return found


def _product_above_leaves(edges: list[float]) -> float:
    """h_l stops above the first level that has a leaf."""
    product = 0.0
    for edge in edges:
        if edge > 0:
            return product if edge == _LEAF else math.nan
        product += edge
    return product


def _read(
    ledger: Ledger,
    known: dict[Prefix, LogEdges],
    tree: BaseTree,
    d: int,
    allowance: int,
    progress: Progress,
) -> list[_Level]:
    """A node's reach is how many levels of edges are needed from it down: d at a wanted node."""
    wanted = _affordable(ledger, d, allowance, known)
    levels: list[_Level] = []
    nodes: list[Prefix] = [()]
    inherited = [0]
    while nodes:
        progress(len(levels) / (tree.depth + 1), "Working out the bounds of the visited nodes")
        created = map(ledger.numbers.get, nodes, repeat(NONE))
        numbers = array("i", [n if n != NONE and wanted[n] else NONE for n in created])
        reaches = [r if node == NONE else d for node, r in zip(numbers, inherited, strict=True)]
        below = list(map(known.get, nodes))
        largest = array("d", [max(edges) if edges else _UNKNOWN for edges in below])
        missing: list[int] = []
        for at in compress(range(len(nodes)), map(not_, below)):
            if tree.is_leaf(nodes[at]):
                largest[at] = _LEAF
            elif reaches[at] > 0 and len(missing) < allowance:
                missing.append(at)
        allowance -= len(missing)
        fetched = tree.log_edges([nodes[at] for at in missing]) if missing else []
        for at, edges in zip(missing, fetched, strict=True):
            below[at] = edges
            largest[at] = max(edges)
        # Wanted nodes lie below wanted ones, so those lead on even if d is 1.
        parents = [
            at
            for at, edges in enumerate(below)
            if edges and (reaches[at] > 1 or numbers[at] != NONE)
        ]
        fans = [below[at] or () for at in parents]
        ends = array("i", accumulate(map(len, fans), initial=0))
        levels.append(_Level(numbers, largest, parents, array("d", chain(*fans)), ends))
        inherited = [reaches[at] - 1 for at, fan in zip(parents, fans, strict=True) for _ in fan]
        nodes = children([nodes[at] for at in parents], fans)
    return levels


def _affordable(ledger: Ledger, d: int, allowance: int, known: dict[Prefix, LogEdges]) -> bytearray:
    """For each node, whether it is wanted. An allowance too small for all goes to the oldest."""
    wanted = ledger.has_children.copy()
    if allowance:
        each = max(map(len, known.values()), default=1) ** (d - 1)
        expanded = list(compress(range(len(wanted)), wanted))
        for node in expanded[(allowance + len(known)) // each :]:
            wanted[node] = False
    return wanted
