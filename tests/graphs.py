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
