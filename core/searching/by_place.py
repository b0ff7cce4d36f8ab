"""A built-in bound that depends only on a graph's place, as graph search needs it to.

In the tree, a node lacks the edges that lead back onto its path. So a bound may give two nodes of
one place different values, and the worse one could close that place. Here it reads all edges.
"""

from collections.abc import Sequence
from dataclasses import replace

from core.searching.cache import CachedTree
from core.searching.heuristic import Heuristic
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, LogEdges, Outline

BY_PLACE = "by-place:"


class _Walks(BaseTree):
    """All ways on from one place, with those that go round in circles."""

    def __init__(self, outline: Outline, start: int) -> None:
        assert outline.graph is not None
        super().__init__(replace(outline, graph=None))
        self._graph = outline.graph
        self._start = start

    def _place(self, prefix: Prefix) -> int:
        place = self._start
        for value in prefix:
            place = self._graph.ways[place][value].place
        return place

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        leaving = (self._graph.ways[self._place(prefix)] for prefix in prefixes)
        return [tuple(way.log_edge for way in ways) for ways in leaving]

    def ends_at(self, prefix: Prefix) -> bool:
        return self._place(prefix) in self._graph.goals


class ByPlace(Heuristic):
    admissible = True

    def __init__(self, bound: Heuristic) -> None:
        self._bound = bound

    @property
    def name(self) -> str:
        return BY_PLACE + self._bound.name

    @property
    def title(self) -> str:
        return f"{self._bound.title} by place"

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        assert tree.outline.graph is not None
        place = tree.outline.graph.place(prefix)
        known: dict[int, float] = tree.notes.setdefault(ByPlace, {})
        if place not in known:
            walks = CachedTree(_Walks(tree.outline, place), tree.max_evaluations - tree.evaluations)
            known[place] = self._bound.log_h(walks, ())
            tree.charge(walks.evaluations)
        return known[place]
