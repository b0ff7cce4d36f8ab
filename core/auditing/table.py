"""A graph's own table of h, judged place by place and edge by edge, as a textbook does.

That settles a graph with far too many paths to check. It also covers the edges that lead back,
which no path takes, and at which the table can therefore do no harm.
"""

from dataclasses import dataclass
from typing import NamedTuple

from core.auditing.shortfall import falls_short
from core.searching.graph import Graph


class Flaw(NamedTuple):
    """A place, or the two ends of an edge, where h falls short of what is needed."""

    places: tuple[str, ...]
    log_h: float
    log_needed: float


@dataclass(frozen=True)
class TableCheck:
    """Of the places that the start reaches, and of their `edges`. The worst flaws come first."""

    edges: int
    violations: tuple[Flaw, ...]
    inconsistencies: tuple[Flaw, ...]

    @classmethod
    def of(cls, graph: Graph) -> "TableCheck":
        names, log_h = graph.names, graph.log_h
        rests = graph.log_rests()
        reached = graph.reachable()
        at_places = [Flaw((names[place],), log_h[place], rests[place]) for place in reached]
        on_edges = [
            Flaw((names[place], names[way.place]), log_h[place], way.log_edge + log_h[way.place])
            for place in reached
            for way in graph.ways[place]
        ]

        def flawed(tried: list[Flaw]) -> tuple[Flaw, ...]:
            found = (it for it in tried if falls_short(it.log_h, it.log_needed, costs=graph.costs))
            return tuple(sorted(found, key=lambda flaw: flaw.log_h - flaw.log_needed))

        return cls(len(on_edges), flawed(at_places), flawed(on_edges))
