"""The paper's two admissible heuristics, h_nl (eq. 14) and h_l (eq. 10)."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import ClassVar, Literal

from core.errors import InputError, UnaffordableError
from core.search.cache import MAX_EVALUATIONS, CachedTree
from core.search.heuristic import Heuristic
from core.search.trace import Edge
from core.search.tree import BaseTree, LogEdges, Prefix, Tree, adapt

Depth = int | Literal["all"]

# Below this many levels, numpy's overhead costs more than the plain loop.
VECTORISE_FROM = 5
EDGES_PER_EVALUATION = 4


@dataclass(frozen=True)
class Bound(Heuristic):
    """A bound from the next `d` levels, with 1 for each level below them."""

    admissible = True
    symbol: ClassVar[str]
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
        """The levels whose edges it reads for a node of `level`."""
        return range(level, tree.depth if self.d == "all" else min(level + self.d, tree.depth))

    @abstractmethod
    def cost(self, tree: BaseTree, level: int) -> int:
        """The evaluations that one estimate takes with nothing remembered, at most."""

    def check(self, tree: BaseTree, max_evaluations: int, level: int = 0) -> None:
        if (cost := self.cost(tree, level)) > max_evaluations:
            raise UnaffordableError(
                f"{self.title} needs {amount(cost)} evaluations for a single node of this tree, "
                f"and the budget is {max_evaluations:,}. Choose a smaller depth d."
            )
        # With many values per label, it is the edges that fill the memory.
        if (edges := cost * max(tree.arities)) > EDGES_PER_EVALUATION * max_evaluations:
            raise UnaffordableError(
                f"{self.title} reads up to {amount(edges)} edges for a single node of this tree, "
                "which is more than the budget allows. Choose a smaller depth d."
            )

    def __call__(self, tree: Tree, prefix: Prefix) -> float:
        memory = tree if isinstance(tree, CachedTree) else CachedTree(adapt(tree), math.inf)
        prefix = memory.node(prefix)
        self.check(memory, MAX_EVALUATIONS, len(prefix))
        return math.exp(self.log_h(memory, prefix))


class BestPath(Bound):
    """h_nl: the largest product over the next d edges."""

    symbol = "h_nl"

    def _paths(
        self, tree: CachedTree, prefix: Prefix
    ) -> tuple[list[float], list[Prefix], list[LogEdges]]:
        """Each path's product; and the deepest nodes read, with their edges."""
        products, nodes, below = [0.0], [prefix], list[LogEdges]()
        for _ in self.levels(tree, len(prefix)):
            nodes = children(nodes, below) if below else nodes
            below = tree.log_edges(nodes)
            products = [p + e for p, edges in zip(products, below, strict=True) for e in edges]
        return products, nodes, below

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        return max(self._paths(tree, prefix)[0])

    def edges(self, tree: CachedTree, prefix: Prefix) -> tuple[Edge, ...]:
        products, nodes, below = self._paths(tree, prefix)
        end = children(nodes, below)[products.index(max(products))] if below else prefix
        return tuple(
            Edge(end[: level + 1], tree.log_edges([end[:level]])[0][end[level]])
            for level in range(len(prefix), len(end))
        )

    def cost(self, tree: BaseTree, level: int) -> int:
        return sum(widths(tree, self.levels(tree, level)))


class LevelMaxima(Bound):
    """h_l: the largest edge on each of the next d levels, multiplied.

    A monotone link names the two nodes worth evaluating. Below any other, every node is looked at.
    """

    symbol = "h_l"

    def _levels(
        self, tree: CachedTree, prefix: Prefix
    ) -> Iterator[tuple[list[Prefix], list[LogEdges]]]:
        nodes, below = [prefix], list[LogEdges]()
        for level in self.levels(tree, len(prefix)):
            if level > len(prefix):
                nodes = tree.candidates(prefix, level) or children(nodes, below)
            below = tree.log_edges(nodes)
            yield nodes, below

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        levels = self.levels(tree, len(prefix))
        if len(levels) >= VECTORISE_FROM and (at_once := tree.level_maxima(prefix, levels.stop)):
            log_h, extremes = at_once
            tree.count(list(extremes))
            return log_h
        return sum((max(map(max, below)) for _, below in self._levels(tree, prefix)), 0.0)

    def edges(self, tree: CachedTree, prefix: Prefix) -> tuple[Edge, ...]:
        largest = []
        for nodes, below in self._levels(tree, prefix):
            edges = [edge for edges in below for edge in edges]
            largest.append(Edge(children(nodes, below)[edges.index(max(edges))], max(edges)))
        return tuple(largest)

    def cost(self, tree: BaseTree, level: int) -> int:
        levels, monotone = self.levels(tree, level), tree.monotone
        return sum(
            min(width, 2) if monotone[level] else width
            for level, width in zip(levels, widths(tree, levels), strict=True)
        )


def tail_bound(tree: BaseTree, prefix: Prefix) -> float:
    """log h_l down to the leaves where that is one vector operation, else 0. It counts nothing."""
    at_once = tree.level_maxima(prefix, tree.depth) if len(prefix) < tree.depth else None
    return at_once[0] if at_once else 0.0


def h_nl(tree: Tree, prefix: Prefix, d: Depth) -> float:
    """The largest product over the next `d` edges below `prefix`.

    >>> from core import TableTree
    >>> round(h_nl(TableTree({"": 0.6, "0": 0.8, "1": 0.6}), (), 2), 3)
    0.36
    """
    return BestPath(d)(tree, prefix)


def h_l(tree: Tree, prefix: Prefix, d: Depth) -> float:
    """The product of the largest edge on each of the next `d` levels below `prefix`.

    >>> from core import TableTree
    >>> round(h_l(TableTree({"": 0.6, "0": 0.8, "1": 0.6}), (), 2), 3)
    0.48
    """
    return LevelMaxima(d)(tree, prefix)


def widths(tree: BaseTree, levels: range) -> Iterator[int]:
    """How many nodes each of `levels` has below one node of the first."""
    width, arities = 1, tree.arities
    for level in levels:
        yield width
        width *= arities[level] if level < tree.depth else 1


def amount(count: int) -> str:
    """A count that may be astronomical."""
    return f"{count:,}" if count < 10**12 else f"more than 10^{int(math.log10(count))}"


def children(nodes: list[Prefix], below: list[LogEdges]) -> list[Prefix]:
    """The next level, given the edges below each of `nodes`."""
    return [(*p, v) for p, edges in zip(nodes, below, strict=True) for v in range(len(edges))]
