"""A graph with named nodes, and how a path through it is spelt as a prefix.

To keep them apart from a search's nodes, the graph's are called places. A path never returns to a
place that is on it. A prefix counts, at each place, only the edges that the path may still take.
"""

import math
from dataclasses import dataclass

from core.errors import InputError
from core.searching.prefixes import Prefix

MOST_PLACES = 2_000
MOST_WAYS = 100
"""The most edges that may leave one place."""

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
        passed = {0: None}  # a set that keeps its order
        place = 0
        for value in prefix:
            place = [way.place for way in self.ways[place] if way.place not in passed][value]
            passed[place] = None
        return tuple(passed)

    def place(self, prefix: Prefix) -> int:
        return self.route(prefix)[-1]

    def ways_on(self, prefix: Prefix) -> list[Way]:
        """The edges that a path can take next. A dead end has none."""
        route = self.route(prefix)
        passed = set(route)
        return [way for way in self.ways[route[-1]] if way.place not in passed]

    def reachable(self) -> set[int]:
        """The places that some path gets to."""
        found = {0}
        waiting = [0]
        while waiting:
            new = {way.place for way in self.ways[waiting.pop()]} - found
            found |= new
            waiting += new
        return found
