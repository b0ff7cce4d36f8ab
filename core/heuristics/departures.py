"""h_flip: a bound from the greedy path below a node, and the departures from that path.

The greedy path always takes the likeliest edge, and a departure is any other edge along it. Every
other leaf lies below a departure, and is no likelier than the product down to there.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from core.errors import UnaffordableError
from core.heuristics.bounds import Bound, Depth
from core.heuristics.box import is_chain
from core.heuristics.completions import greedy_steps
from core.searching.cache import CachedTree
from core.searching.events import Reason
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, LogEdges, Tree

VECTORISE_FROM = 8  # levels; in fewer, numpy's overhead costs more than the plain loop
MOST_LISTED = 4  # departures, in the reasons for one node
DEEPEST = 200  # each departure within another is a call within a call

Departure = tuple[float, int, int]
"""An edge off a greedy path: the log of the product down to its end, its level, and its value."""


class _BestWay(NamedTuple):
    """The best way on from the nodes of a path's levels `first` to `last`, which all share it."""

    first: int
    last: int
    log_product: float
    """From the path's start."""


@dataclass(slots=True)
class GreedyPath:
    """The greedy path from a node of level `start` to `end`: a leaf, or the first node of g = 0.

    `sums` has the logarithm of the product down to each of its nodes, and after a dead end that of
    0. `departures` lists only those that could beat its end, the most promising first.
    """

    start: int
    end: Prefix
    sums: list[float]
    departures: list[Departure]
    edges: Callable[[int], LogEdges] | None = None
    """Gives the edges below the path's node of a level, if the tree was not asked for them."""
    rests: dict[tuple[int, int, int], float] = field(default_factory=dict)
    """By d, level and value, log h_flip^(d−1) of the node that a departure reaches."""
    best_ways: dict[int, _BestWay] = field(default_factory=dict)
    """By d, the last one that was found."""

    def log_below(self, level: int) -> float:
        """The product from its node of that level to its end."""
        return self.sums[-1] - self.sums[level - self.start]


class GreedyPaths(ABC):
    """A shortcut of linear links: they give a whole greedy path in a few vector operations."""

    @property
    @abstractmethod
    def quick_paths(self) -> bool:
        """Whether all links allow it. Then no label has more than two values."""

    @abstractmethod
    def greedy_path(self, prefix: Prefix) -> GreedyPath: ...


class FollowedPaths:
    """The greedy paths that one search has followed. Each node lies on just one of them."""

    def __init__(self, tree: CachedTree) -> None:
        shortcut = tree.capability(GreedyPaths)
        self.shortcut = shortcut if shortcut and shortcut.quick_paths else None
        self._through: dict[Prefix, GreedyPath] = {}

    def through(self, tree: CachedTree, prefix: Prefix) -> GreedyPath:
        """The greedy path from this node. If its parent's path leads through it, that is reused."""
        if path := self._through.get(prefix):
            return path
        level = len(prefix)
        path = self._through.get(prefix[:-1])
        if not (path and level < len(path.end) and path.end[level - 1] == prefix[-1]):
            path = self._follow(tree, prefix)
        self._through[prefix] = path
        if path.edges is not None:  # they were counted with the path, so expanding is free
            tree.edges[prefix] = path.edges(level)
        return path

    def log_h(self, tree: CachedTree, prefix: Prefix, d: int, enough: float = math.inf) -> float:
        """log h_flip^d of a node. It may stop short as soon as the value reaches `enough`."""
        path = self.through(tree, prefix)
        level = len(prefix)
        above = path.sums[level - path.start]
        known = path.best_ways.get(d)
        if known and known.first <= level <= known.last:
            return known.log_product - above
        best = path.sums[-1]
        departs_at = len(path.end)
        for log_product, at, value in path.departures:
            if log_product <= best:
                break
            if at < level:
                continue
            if best - above >= enough:
                return best - above
            rest = path.rests.get((d, at, value))
            if rest is None:
                node = (*path.end[:at], value)
                rest = 0.0 if d == 1 or tree.is_leaf(node) else self.log_h(tree, node, d - 1)
                path.rests[d, at, value] = rest
            if log_product + rest > best:
                best = log_product + rest
                departs_at = at
        path.best_ways[d] = _BestWay(level, departs_at, best)
        return best - above

    def _follow(self, tree: CachedTree, prefix: Prefix) -> GreedyPath:
        start = len(prefix)
        if self.shortcut and tree.depth - start >= VECTORISE_FROM:
            path = self.shortcut.greedy_path(prefix)
            leaf = bytes(path.end)
            tree.count([leaf[:level] for level in range(start, len(leaf))], listed=False)
            return path
        end = prefix
        sums = [0.0]
        all_edges = []
        for edges, value in greedy_steps(tree, prefix):
            all_edges.append(edges)
            end = (*end, value)
            sums.append(sums[-1] + edges[value])
            if sums[-1] == -math.inf:
                break
        if sums[-1] > -math.inf and not tree.is_leaf(end):  # a dead end, which leads to no leaf
            sums.append(-math.inf)
        departures = [
            (above + edge, level, value)
            for level, (above, edges) in enumerate(zip(sums, all_edges, strict=False), start)
            for value, edge in enumerate(edges)
            if above + edge > sums[-1] and value != end[level]
        ]
        return GreedyPath(start, end, sums, sorted(departures, reverse=True))


def paths_of(tree: CachedTree) -> FollowedPaths:
    paths: FollowedPaths | None = tree.notes.get(FollowedPaths)
    if paths is None:
        paths = tree.notes[FollowedPaths] = FollowedPaths(tree)
    return paths


class Departures(Bound):
    """h_flip: the best of greedy's path and each departure from it, times h_flip^(d−1) there."""

    symbol = "h_flip"

    def _limit(self, tree: BaseTree) -> int:
        return tree.depth if self.d == "all" else min(self.d, tree.depth)

    def levels(self, tree: BaseTree, level: int) -> range:
        return range(0)

    def cost(self, tree: BaseTree, level: int) -> int:
        """The cost of the greedy path alone. How many departures need a look is not known yet."""
        return tree.depth - level if self.d else 0

    def check(self, tree: BaseTree, max_evaluations: int, level: int = 0) -> None:
        if self._limit(tree) > DEEPEST:
            raise UnaffordableError(f"{self.title} goes too deep. Choose a d up to {DEEPEST}.")

    def defers(self, tree: CachedTree) -> bool:
        return is_chain(tree)

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        return paths_of(tree).log_h(tree, prefix, self._limit(tree)) if self.d else 0.0

    def reasons(self, tree: CachedTree, prefix: Prefix) -> tuple[Reason, ...]:
        d = self._limit(tree)
        if d == 0:
            return ()
        path = paths_of(tree).through(tree, prefix)
        level = len(prefix)
        above = path.sums[level - path.start]
        lines = []
        for log_product, at, value in path.departures:
            if at < level:
                continue
            before = path.sums[at - path.start]
            logs = [before - above, log_product - before]
            rest = 0.0 if d == 1 else path.rests.get((d, at, value))
            if rest is not None:  # else the departure was not worth following
                logs.append(rest)
            lines.append(Reason("departure", at, (value,), tuple(logs)))
        lines.sort(key=lambda line: -sum(line.logs))
        greedy = Reason("path", level, path.end[level:], (path.log_below(level),))
        return (greedy, *sorted(lines[:MOST_LISTED], key=lambda line: line.level))


def h_flip(tree: Tree, prefix: Prefix, d: Depth) -> float:
    """A bound on the best product below a node, from the greedy path and the ways off it.

    The greedy path always takes the likeliest edge. The way to any other leaf departs from it at
    some edge, and that leaf is no likelier than the product down to the end of that edge. So the
    largest of these products and the greedy path's own is a bound. With `d` above 1, it is made
    tighter: each departure is multiplied by `h_flip`, with `d - 1`, of the node that it reaches.

    Parameters
    ----------
    tree : Tree
        Any tree.
    prefix : tuple of int
        The node, as the indices of the values that lead to it.
    d : int or "all"
        How many departures, one after another, to look at. 0 gives 1, and "all" gives h*.

    Examples
    --------
    >>> from core import TableTree
    >>> tree = TableTree({"": 0.6, "0": 0.8, "1": 0.6})
    >>> round(h_flip(tree, (), 1), 3), round(h_flip(tree, (), 2), 3)
    (0.4, 0.36)
    """
    return Departures(d)(tree, prefix)
