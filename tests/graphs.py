"""Graphs for the tests, and what brute force and SciPy say of them."""

import math
import random

from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from core import GraphTree

ROADS = {"S": {"A": 2, "B": 1}, "A": {"C": 1}, "B": {"C": 4}, "C": {"G": 5}}


def worked_graph():
    """Its h is admissible, and inconsistent on the edge from A to C."""
    return GraphTree(ROADS, start="S", goals=["G"], h={"A": 6})


def distances(edges, goals):
    """By place, the lowest cost to a goal."""
    places = list(edges)
    dense = [[edges[end].get(begin, math.inf) for end in places] for begin in places]
    backwards = csgraph_from_dense(dense, null_value=math.inf)
    found = dijkstra(backwards, indices=[places.index(goal) for goal in goals], min_only=True)
    return dict(zip(places, map(float, found), strict=True))


def random_graph(seed, most=8):
    """Edges and goals, with cycles, dead ends, ties, and costs from 0 to the thousands.

    The start is "p0", and some goal can be reached from it.
    """
    chance = random.Random(seed)
    while True:
        places = [f"p{number}" for number in range(chance.randint(4, most))]
        cost = chance.choice(
            [
                lambda: chance.randint(0, 3),
                lambda: chance.randint(1, 9000),
                lambda: chance.uniform(500, 5000),
                lambda: chance.choice([1, 2, 1000, 3000]),
            ]
        )
        edges = {place: {} for place in places}
        for _ in range(2 * len(places)):
            begin, end = chance.choices(places, k=2)
            edges[begin][end] = cost()
            if chance.random() < 0.4:
                edges[end][begin] = edges[begin][end]
        goals = chance.sample(places[1:], chance.randint(1, 2))
        if distances(edges, goals)["p0"] < math.inf:
            return edges, goals


def all_paths(edges, start, goals):
    """By prefix, each path with its cost."""
    found = {(): ((start,), 0)}
    waiting = [()]
    while waiting:
        prefix = waiting.pop()
        path, cost = found[prefix]
        onward = (
            [] if path[-1] in goals else [end for end in edges.get(path[-1], {}) if end not in path]
        )
        for value, end in enumerate(onward):
            found[(*prefix, value)] = (*path, end), cost + edges[path[-1]][end]
            waiting.append((*prefix, value))
    return found


def rest_of(prefix, paths, goals):
    """h* of a node, from `all_paths`."""
    below = (found for node, found in paths.items() if node[: len(prefix)] == prefix)
    costs = [cost for path, cost in below if path[-1] in goals]
    return min(costs, default=math.inf) - paths[prefix][1]


ROMANIA = {
    ("Arad", "Zerind"): 75,
    ("Arad", "Sibiu"): 140,
    ("Arad", "Timisoara"): 118,
    ("Zerind", "Oradea"): 71,
    ("Oradea", "Sibiu"): 151,
    ("Timisoara", "Lugoj"): 111,
    ("Lugoj", "Mehadia"): 70,
    ("Mehadia", "Drobeta"): 75,
    ("Drobeta", "Craiova"): 120,
    ("Sibiu", "Fagaras"): 99,
    ("Sibiu", "Rimnicu Vilcea"): 80,
    ("Rimnicu Vilcea", "Craiova"): 146,
    ("Rimnicu Vilcea", "Pitesti"): 97,
    ("Craiova", "Pitesti"): 138,
    ("Fagaras", "Bucharest"): 211,
    ("Pitesti", "Bucharest"): 101,
}
"""The roads of Russell and Norvig's map that lie on this side of Bucharest, in kilometres."""
STRAIGHT_LINES = {
    "Arad": 366,
    "Craiova": 160,
    "Drobeta": 242,
    "Fagaras": 176,
    "Lugoj": 244,
    "Mehadia": 241,
    "Oradea": 380,
    "Pitesti": 100,
    "Rimnicu Vilcea": 193,
    "Sibiu": 253,
    "Timisoara": 329,
    "Zerind": 374,
}


def romania():
    edges = {}
    for (one, other), length in ROMANIA.items():
        edges.setdefault(one, {})[other] = length
        edges.setdefault(other, {})[one] = length
    return GraphTree(edges, start="Arad", goals=["Bucharest"], h=STRAIGHT_LINES)


class Week:
    """Each day's weather depends on that of the day before."""

    depth = 7
    names = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    values = ("dry", "wet")

    def state(self, prefix):
        return prefix[-1:]

    def probabilities(self, prefix):
        wet = (0.3, 0.62)[prefix[-1]] + 0.02 * len(prefix) if prefix else 0.45
        return [1 - wet, wet]
