"""`GraphTree`: the tree of all paths through a graph."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

from core.errors import InputError
from core.searching.graph import MOST_PLACES, MOST_WAYS, Graph, Way
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, LogEdges, Outline, log

HIGHEST_COST = 1e9


class GraphTree(BaseTree):
    """The paths through a graph, as a tree. A node's state is the name of the place it has reached.

    A path ends at a goal, and never returns to a place that is on it. A dead end is no answer.

    Parameters
    ----------
    edges : dict
        For each place, a dict from the places that its edges lead to, to their costs. An edge goes
        one way only. Of two equally good edges, the one that is listed first is taken.
    start, goals
        The name of a place, and a list of such names.
    h : dict, optional
        For each place, an estimate of the cost from there to a goal; 0 for one that is left out.
        The heuristic "given" reads this table.
    probabilities : bool
        If true, the edges and `h` are probabilities, and the best path has the largest product. A
        place that `h` leaves out then has 1.

    Examples
    --------
    >>> from core import search
    >>> roads = {"S": {"A": 2, "B": 1}, "A": {"C": 1}, "B": {"C": 4}, "C": {"G": 5}}
    >>> tree = GraphTree(roads, start="S", goals=["G"], h={"A": 6})
    >>> result = search(tree, "astar:given")
    >>> tree.path(result.prefix), result.cost
    (('S', 'A', 'C', 'G'), 8.0)
    >>> search(tree, "graph:given").cost
    10.0
    """

    def __init__(
        self,
        edges: Mapping[Any, Mapping[Any, float]],
        *,
        start: Any,
        goals: Iterable[Any],
        h: Mapping[Any, float] | None = None,
        probabilities: bool = False,
    ) -> None:
        numbers = _numbered(edges, start)
        self._places: list[Hashable] = list(numbers)
        ends = _goals(goals, numbers)
        costs = not probabilities
        ways = [_ways(place, edges.get(place, {}), numbers, costs) for place in numbers]
        self.graph = Graph(
            names=tuple(map(str, numbers)),
            ways=tuple(() if number in ends else its for number, its in enumerate(ways)),
            goals=ends,
            log_h=() if h is None else _table(h, numbers, ends, costs),
            costs=costs,
        )
        reachable = set(self.graph.reachable())
        if reachable.isdisjoint(ends):
            raise InputError(f"No path leads from {start!s:.60} to a goal.")
        # No path is longer, and only one that ends at a goal can be this long.
        depth = len(reachable.difference(ends))
        outline = Outline(
            values=[range(max(map(len, self.graph.ways)))] * depth,
            names=[f"move {level + 1}" for level in range(depth)],
            ends_early=True,
            graph=self.graph,
        )
        super().__init__(outline)

    def state(self, prefix: Prefix) -> Hashable:
        """The place that a node has reached."""
        return self._places[self.graph.place(self.node(prefix))]

    def path(self, prefix: Prefix) -> tuple[Any, ...]:
        """The places on the way to a node, from the start on."""
        return tuple(self._places[place] for place in self.graph.route(self.node(prefix)))

    def labels(self, prefix: Prefix) -> tuple[Any, ...]:
        return self.path(prefix)[1:]

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return [tuple(way.log_edge for way in self.graph.ways_on(prefix)) for prefix in prefixes]

    def ends_at(self, prefix: Prefix) -> bool:
        return self.graph.place(prefix) in self.graph.goals

    def has_node(self, prefix: Prefix) -> bool:
        try:
            self.graph.route(prefix)
        except IndexError:
            return False
        return True


def log_of_edge(number: object, edge: str, *, costs: bool) -> float:
    """The logarithm of an edge's cost or probability. A message calls the edge by these words."""
    value = float(number) if isinstance(number, Real) and abs(number) < 1e300 else math.nan  # type: ignore[operator]
    if costs and 0 <= value <= HIGHEST_COST:
        return 0.0 - value
    if not costs and 0 < value <= 1:
        return math.log(value)
    wanted = f"a cost from 0 to {HIGHEST_COST:,.0f}" if costs else "a probability above 0, up to 1"
    raise InputError(f"{edge} needs {wanted}, not {number!r:.40}.")


def log_of_estimate(number: object, place: object, *, costs: bool, is_goal: bool) -> float:
    """The logarithm of an entry in the table of h. It may say that no goal can be reached."""
    what = f"h({place!s:.60})"
    is_hopeless = isinstance(number, Real) and number == (math.inf if costs else 0)
    log_h = log(0) if is_hopeless else log_of_edge(number, what, costs=costs)
    if is_goal and log_h != 0:
        raise InputError(f"{what} must be {0 if costs else 1} at a goal, not {number!r:.40}.")
    return log_h


def _numbered(edges: Mapping[Any, Mapping[Any, float]], start: Any) -> dict[Any, int]:
    """Each place with its number. The start comes first."""
    if not (isinstance(edges, Mapping) and all(isinstance(to, Mapping) for to in edges.values())):
        raise InputError(f'The edges are written as {{"S": {{"A": 2}}}}, not {edges!r:.60}.')
    if not (isinstance(start, Hashable) and edges.get(start)):
        raise InputError(f"No edge leaves the start, {start!r:.60}.")
    places = dict.fromkeys([start, *edges, *(place for to in edges.values() for place in to)])
    if len(places) > MOST_PLACES:
        raise InputError(f"A graph has up to {MOST_PLACES:,} places, not {len(places):,}.")
    written: dict[str, Any] = {}
    for place in places:
        if written.setdefault(str(place), place) is not place:
            raise InputError(f"The places {written[str(place)]!r} and {place!r} read the same.")
    return {place: number for number, place in enumerate(places)}


def _number_of(place: Any, numbers: Mapping[Any, int], role: str) -> int:
    if not (isinstance(place, Hashable) and place in numbers):
        raise InputError(f"{role} {place!r:.60}, but no edge has that place.")
    return numbers[place]


def _goals(goals: Iterable[Any], numbers: Mapping[Any, int]) -> tuple[int, ...]:
    if isinstance(goals, str) or not isinstance(goals, Iterable):
        raise InputError(f"goals is a list of places, such as [{goals!r:.60}].")
    found = sorted({_number_of(goal, numbers, "One goal is") for goal in goals})
    if 0 in found:
        raise InputError("The start is a goal, so there is nothing to search.")
    return tuple(found)


def _ways(
    place: Any, leaving: Mapping[Any, float], numbers: Mapping[Any, int], costs: bool
) -> tuple[Way, ...]:
    if len(leaving) > MOST_WAYS:
        raise InputError(
            f"{len(leaving):,} edges leave {place!s:.60}, and the limit is {MOST_WAYS}."
        )
    ways = []
    for end, number in leaving.items():
        edge = f"The edge from {place!s:.60} to {end!s:.60}"
        ways.append(Way(numbers[end], log_of_edge(number, edge, costs=costs)))
    return tuple(ways)


def _table(
    h: Mapping[Any, float], numbers: Mapping[Any, int], goals: Sequence[int], costs: bool
) -> tuple[float, ...]:
    if not isinstance(h, Mapping):
        raise InputError(f"h is a dict from places to their estimates, not {h!r:.60}.")
    table = [0.0] * len(numbers)
    for place, estimate in h.items():
        number = _number_of(place, numbers, "h has a value for")
        table[number] = log_of_estimate(estimate, place, costs=costs, is_goal=number in goals)
    return tuple(table)
