"""A graph with named nodes, and how a path through it is spelt as a prefix.

To keep them apart from a search's nodes, the graph's are called places. A path never returns to a
place that is on it. A prefix counts, at each place, only the edges that the path may still take.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from core.errors import InputError
from core.searching.prefixes import Prefix

MOST_PLACES = 2_000
MOST_WAYS = 100
"""The most edges that may leave one place."""
ROUTES_KEPT = 1_000

Route = tuple[int, ...]
"""The places along a path, from the start on."""


@dataclass(frozen=True)
class Way:
    """An edge to a place. One of cost c has the logarithm −c."""

    place: int
    log_edge: float


@dataclass(frozen=True)
class Graph:
    """Places are numbered, and the start is 0. `log_h` is the table of h, if there is one."""

    names: tuple[str, ...]
    ways: tuple[tuple[Way, ...], ...]
    goals: tuple[int, ...]
    log_h: tuple[float, ...] = ()
    costs: bool = True
    """Whether its numbers are costs. If not, they are probabilities."""

    def __post_init__(self) -> None:
        """A trace's file may hold anything."""
        places = range(len(self.names))
        ways = [way for leaving in self.ways for way in leaving]
        if not (
            1 < len(self.ways) == len(places) <= MOST_PLACES
            and len(self.log_h) in (0, len(places))
            and all(way.place in places and -math.inf < way.log_edge <= 0 for way in ways)
            and all(goal in places[1:] for goal in self.goals)
        ):
            raise InputError("the graph's names, edges and goals do not match")

    def route(self, prefix: Prefix) -> Route:
        """Raises `IndexError` if no path is spelt so."""
        recent = self._recent_routes
        route = recent.get(prefix) or recent.get(prefix[:-1]) or (0,)
        if len(route) > len(prefix):
            return route
        passed = dict.fromkeys(route)  # a set that keeps its order
        place = route[-1]
        for value in prefix[len(route) - 1 :]:
            place = [way.place for way in self.ways[place] if way.place not in passed][value]
            passed[place] = None
        if len(recent) >= ROUTES_KEPT:
            recent.clear()
        route = recent[prefix] = tuple(passed)
        return route

    @cached_property
    def _recent_routes(self) -> dict[Prefix, Route]:
        """A search asks several times about each node, and then about its children."""
        return {}

    def place(self, prefix: Prefix) -> int:
        return self.route(prefix)[-1]

    def prefix_of(self, names: Sequence[str]) -> Prefix:
        """The path through the places of these names. The start may be left out."""
        prefix: Prefix = ()
        for name in names[1:] if names and names[0] == self.names[0] else names:
            onward = [self.names[way.place] for way in self.ways_on(prefix)]
            if name not in onward:
                here = self.names[self.place(prefix)]
                raise InputError(f"No edge leads on from {here!r} to {name!r:.60}.")
            prefix = (*prefix, onward.index(name))
        return prefix

    def ways_on(self, prefix: Prefix) -> list[Way]:
        """The edges that a path can take next. A dead end has none."""
        route = self.route(prefix)
        passed = set(route)
        return [way for way in self.ways[route[-1]] if way.place not in passed]

    def reachable(self) -> dict[int, Prefix]:
        """The places that some path gets to, each with a path of the fewest edges."""
        found: dict[int, Prefix] = {0: ()}
        waiting = [0]
        for place in waiting:
            if any(way.place not in found for way in self.ways[place]):
                for value, way in enumerate(self.ways_on(found[place])):
                    if way.place not in found:
                        found[way.place] = (*found[place], value)
                        waiting.append(way.place)
        return found

    def log_rests(self) -> list[float]:
        """For each place, the best way to a goal. A path may have blocked it already."""
        arriving: list[list[Way]] = [[] for _ in self.names]
        for place, leaving in enumerate(self.ways):
            for way in leaving:
                arriving[way.place].append(Way(place, way.log_edge))
        rests = [-math.inf] * len(self.names)
        queue = [(0.0, goal) for goal in sorted(self.goals)]
        while queue:
            cost, place = heapq.heappop(queue)
            if rests[place] == -math.inf:
                rests[place] = -cost
                for way in arriving[place]:
                    heapq.heappush(queue, (cost - way.log_edge, way.place))
        return rests
