"""The paper's two bounds, h_nl (eq. 14) and h_l (eq. 10), and the base class of all bounds.

Both look d levels ahead. h_nl takes the best path through those levels. h_l takes the best edge of
each level, wherever it lies, which is looser but can be far cheaper.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import ClassVar, Literal

from core.errors import InputError, UnaffordableError, amount
from core.searching.budget import MAX_EVALUATIONS
from core.searching.cache import CachedTree
from core.searching.edges import likeliest
from core.searching.events import Edge
from core.searching.heuristic import Heuristic
from core.searching.own_trees import adapt
from core.searching.prefixes import Prefix
from core.searching.shortcuts import WeightSigns
from core.searching.tree import WIDE, BaseTree, LogEdges, Tree

Depth = int | Literal["all"]

VECTORISE_FROM = 5  # levels; in fewer, numpy's overhead costs more than the plain loop
EDGES_PER_EVALUATION = 4
_INSTEAD = "Choose a smaller depth d, or uniform-cost search, which finds the same optimum."


def all_monotone(tree: BaseTree) -> bool:
    """Whether h_l is cheap on this tree. If not, it reads whole levels, as h_nl does."""
    signs = tree.capability(WeightSigns)
    return signs is not None and all(signs.monotone)


@dataclass(frozen=True)
class Bound(Heuristic):
    """A built-in bound. Unless it says otherwise, it reads `d` levels and takes 1 for the rest."""

    admissible = True
    symbol: ClassVar[str]
    from_edges: ClassVar[bool] = True
    """Whether the tree's edges are all that it needs, so that a stored trace can give its value."""
    d: Depth

    def __post_init__(self) -> None:
        if self.d != "all" and not (isinstance(self.d, Integral) and self.d >= 0):
            raise InputError(f'The depth d is a whole number from 0 up or "all", not {self.d!r}.')

    @property
    def name(self) -> str:
        return f"{self.symbol}:{self.d}"

    @property
    def title(self) -> str:
        return f"{self.symbol}^{self.d}"

    @property
    def formula(self) -> str:
        return f"{self.symbol}({self.d})"

    def levels(self, tree: BaseTree, level: int) -> range:
        """The levels that it may read whole for a node of `level`."""
        if self.d == "all":
            return range(level, tree.depth)
        return range(level, min(level + self.d, tree.depth))

    def cost(self, tree: BaseTree, level: int) -> int:
        """The evaluations that one estimate takes with nothing remembered, at most."""
        return sum(tree.widths(self.levels(tree, level)))

    def check(self, tree: BaseTree, max_evaluations: int, level: int = 0) -> None:
        cost = self.cost(tree, level) if tree.foreseeable else 1
        if cost > max_evaluations:
            raise UnaffordableError(
                f"{self.title} needs {amount(cost)} evaluations for a single node of this tree, "
                f"and the budget is {max_evaluations:,}. {_INSTEAD}"
            )
        if cost > 1:  # any search reads the node's own edges
            self._check_edges(cost * max(tree.arities), max_evaluations)

    def _check_edges(self, edges: int, max_evaluations: int) -> None:
        """With many values per label, it is the edges that fill the memory."""
        if edges > EDGES_PER_EVALUATION * max_evaluations:
            raise UnaffordableError(
                f"{self.title} reads up to {amount(edges)} edges for a single node of this tree, "
                f"which is more than the budget allows. {_INSTEAD}"
            )

    def read(self, tree: CachedTree, nodes: list[Prefix]) -> list[LogEdges]:
        """The edges below these nodes. A user's tree is refused here if it turns out too wide."""
        if len(nodes) > WIDE and tree.costly:
            self._check_edges(len(nodes) * len(tree.log_edges(nodes[:1])[0]), MAX_EVALUATIONS)
        return tree.log_edges(nodes)

    def asked(self, tree: CachedTree, prefix: Prefix) -> float:
        """Its value, for another heuristic. That one may rely on it, whatever edges it read."""
        log_h = self.log_h(tree, prefix)
        if self.admissible and tree.reads is not None:
            tree.reads.cap(prefix, log_h)
        return tree.number(log_h)

    def __call__(self, tree: Tree, prefix: Prefix) -> float:
        cache = tree if isinstance(tree, CachedTree) else CachedTree(adapt(tree))
        prefix = cache.node(prefix)
        self.check(cache, MAX_EVALUATIONS, len(prefix))
        return cache.number(0.0) if cache.is_leaf(prefix) else self.asked(cache, prefix)


class BestPath(Bound):
    """h_nl: the largest product over the next d edges, or over fewer where a path ends."""

    symbol = "h_nl"

    def _best(self, tree: CachedTree, prefix: Prefix, *, locate: bool) -> tuple[float, Prefix]:
        """The logarithm of that product; and, if `locate` is set, the node where its path ends."""
        if self.d == 1 and tree.wide:  # a recording has only the likeliest edges, which suffice
            [edges] = tree.log_edges([prefix])
            [value] = likeliest(edges, 1)
            return edges[value], (*prefix, value)
        nodes = [prefix]
        products = [0.0]
        below: list[LogEdges] = []
        ended: list[tuple[float, Prefix]] = []
        for _ in self.levels(tree, len(prefix)):
            if below:
                nodes = children(nodes, below)
            if tree.outline.ends_early:
                paths = [(tree.is_leaf(n), p, n) for p, n in zip(products, nodes, strict=True)]
                ended += [(product, node) for is_leaf, product, node in paths if is_leaf]
                products = [product for is_leaf, product, _ in paths if not is_leaf]
                nodes = [node for is_leaf, _, node in paths if not is_leaf]
            below = self.read(tree, nodes) if nodes else []
            products = [p + e for p, edges in zip(products, below, strict=True) for e in edges]
        if not (locate or ended):
            return max(products, default=-math.inf), prefix
        if products:
            best = max(products)
            end = nth_child(nodes, below, products.index(best)) if below else prefix
            ended.append((best, end))
        return max(ended, key=lambda path: path[0], default=(-math.inf, prefix))  # all dead ends

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        return self._best(tree, prefix, locate=False)[0]

    def edges(self, tree: CachedTree, prefix: Prefix) -> tuple[Edge, ...]:
        _, end = self._best(tree, prefix, locate=True)
        return tuple(
            Edge(end[: level + 1], tree.log_edges([end[:level]])[0][end[level]])
            for level in range(len(prefix), len(end))
        )


class LevelMaxima(Bound):
    """h_l: the largest edge on each of the next d levels, multiplied.

    It stops above the first leaf, since the path that ends there has no further edges.
    """

    symbol = "h_l"

    def each_level(
        self, tree: CachedTree, prefix: Prefix, signs: WeightSigns | None
    ) -> Iterator[tuple[list[Prefix], list[LogEdges]]]:
        """For each level, the nodes that may have its largest edge, and their edges."""
        nodes = [prefix]
        below: list[LogEdges] = []
        for level in self.levels(tree, len(prefix)):
            if level > len(prefix):
                nodes = signs.candidates(prefix, level) if signs else children(nodes, below)
                if tree.outline.ends_early and any(map(tree.is_leaf, nodes)):
                    return
            below = self.read(tree, nodes)
            yield nodes, below
            if not any(below):  # every path has come to a dead end
                return

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        levels = self.levels(tree, len(prefix))
        signs = tree.capability(WeightSigns)
        if signs and len(levels) >= VECTORISE_FROM:
            at_once = signs.level_maxima(prefix, levels.stop)
            if at_once is not None:
                log_h, nodes = at_once
                tree.count(list(nodes))
                return log_h
        log_h = 0.0
        for _, below in self.each_level(tree, prefix, signs):
            log_h += max(map(max, filter(None, below)), default=-math.inf)
        return log_h

    def edges(self, tree: CachedTree, prefix: Prefix) -> tuple[Edge, ...]:
        largest = []
        for nodes, below in self.each_level(tree, prefix, tree.capability(WeightSigns)):
            edges = [edge for edges in below for edge in edges]
            if not edges:
                return ()
            largest.append(Edge(nth_child(nodes, below, edges.index(max(edges))), max(edges)))
        return tuple(largest)

    def cost(self, tree: BaseTree, level: int) -> int:
        levels = self.levels(tree, level)
        signs = tree.capability(WeightSigns)
        return sum(
            min(width, 2) if signs and signs.monotone[level] else width
            for level, width in zip(levels, tree.widths(levels), strict=True)
        )


def h_nl(tree: Tree, prefix: Prefix, d: Depth) -> float:
    """The largest product over the next `d` edges below a node.

    No path from the node to a leaf has a larger product, so A* finds the optimum with it.

    Parameters
    ----------
    tree : Tree
        Any tree. Within a heuristic of your own, pass on the one that it was given.
    prefix : tuple of int
        The node, as the indices of the values that lead to it.
    d : int or "all"
        How many levels to look ahead.

    Examples
    --------
    >>> from core import TableTree
    >>> round(h_nl(TableTree({"": 0.6, "0": 0.8, "1": 0.6}), (), 2), 3)
    0.36
    """
    return BestPath(d)(tree, prefix)


def h_l(tree: Tree, prefix: Prefix, d: Depth) -> float:
    """The product of the largest edge on each of the next `d` levels below a node.

    Those edges need not lie on one path, so it is a looser bound than `h_nl`. It is far cheaper for
    a chain of linear models, whose weights tell where each level's largest edge is.

    Parameters
    ----------
    tree, prefix, d
        The same as for `h_nl`.

    Examples
    --------
    >>> from core import TableTree
    >>> round(h_l(TableTree({"": 0.6, "0": 0.8, "1": 0.6}), (), 2), 3)
    0.48
    """
    return LevelMaxima(d)(tree, prefix)


def children(nodes: list[Prefix], below: list[LogEdges]) -> list[Prefix]:
    """The next level, given the edges below each of `nodes`."""
    return [(*p, v) for p, edges in zip(nodes, below, strict=True) for v in range(len(edges))]


def nth_child(nodes: list[Prefix], below: list[LogEdges], place: int) -> Prefix:
    """`children(nodes, below)[place]`, without making the whole list."""
    at = 0
    while place >= len(below[at]):
        place -= len(below[at])
        at += 1
    return (*nodes[at], place)
