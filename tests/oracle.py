"""Brute force in exact fractions, written from the definitions and sharing no code with core."""

import math
import random
from fractions import Fraction

from core import TableTree

PAPER = {"": 0.6, "0": 0.8, "1": 0.6, "00": 0.9, "01": 0.6, "10": 0.9, "11": 0.5}
TRAP = {"": 0.6, "0": 0.8, "1": 0.3, "00": 0.5, "01": 0.1, "10": 0.6, "11": 0.5}

EXACT = [
    "exhaustive",
    "uniform-cost",
    "epsilon:0",
    "astar:h_l:all",
    *(f"astar:{h}:{d}" for h in ("h_l", "h_nl") for d in (0, 1, 2, 3)),
]
APPROXIMATE = [
    "greedy",
    "beam:2",
    "beam:3",
    "epsilon:0.1",
    "epsilon:0.25",
    "mc-mode:7",
    "mc-best:7",
    "astar:formula:greedy",
    "astar:formula:0.5 * h_star",
]


class Oracle:
    """Every node of a tree, from a function that gives the edges below a prefix."""

    def __init__(self, depth, edges_below):
        self.depth, self.edges, self.g = depth, {}, {(): 1}
        level = [()]
        for _ in range(depth):
            for prefix in level:
                self.edges[prefix] = list(edges_below(prefix))
                for value, edge in enumerate(self.edges[prefix]):
                    self.g[(*prefix, value)] = self.g[prefix] * edge
            level = [(*p, v) for p in level for v in range(len(self.edges[p]))]
        self.leaves = level
        self.optimum = max(self.g[leaf] for leaf in level)

    def table_tree(self):
        return TableTree({prefix: list(map(float, e)) for prefix, e in self.edges.items()})

    def below(self, prefix, level):
        return [p for p in self.g if len(p) == level and p[: len(prefix)] == prefix]

    def h_nl(self, prefix, d):
        stop = min(len(prefix) + d, self.depth)
        return max(
            math.prod(self.edges[end[:j]][end[j]] for j in range(len(prefix), stop))
            for end in self.below(prefix, stop)
        )

    def h_l(self, prefix, d):
        return math.prod(
            max(edge for node in self.below(prefix, level) for edge in self.edges[node])
            for level in range(len(prefix), min(len(prefix) + d, self.depth))
        )

    def greedy_leaf(self):
        prefix = ()
        while edges := self.edges.get(prefix):
            prefix += (edges.index(max(edges)),)
        return prefix

    def astar_visits(self, h):
        """Exact arithmetic makes ties real ties."""
        queue, visits = [()], []
        while not visits or len(visits[-1]) < self.depth:
            node = min(queue, key=lambda p: (-self.g[p] * h(p), -len(p), p))
            queue.remove(node)
            visits.append(node)
            queue += [(*node, value) for value in range(len(self.edges.get(node, ())))]
        return visits


def random_oracle(seed, depth=None, arities=(1, 2, 2, 2, 3)):
    """Even seeds draw from so few weights that ties and edges of 0 and 1 are common."""
    chance = random.Random(seed)
    depth = depth or chance.randint(1, 5)
    widths = [chance.choice(arities) for _ in range(depth)]

    def edges_below(prefix):
        weights = [0]
        while not any(weights):
            weights = [chance.randint(0, 50 if seed % 2 else 3) for _ in range(widths[len(prefix)])]
        return [Fraction(weight, sum(weights)) for weight in weights]

    return Oracle(depth, edges_below)


class Coins:
    """A user's own tree, with nothing but the protocol. It notes what it is asked."""

    def __init__(self, depth, heads=0.5):
        self.depth, self.heads, self.asked = depth, heads, []

    def probabilities(self, prefix):
        self.asked.append(prefix)
        return [1 - self.heads, self.heads]


def of_kind(trace, kind):
    return [event for event in trace.events if event.kind == kind]


def visits(trace):
    return ["".join(map(str, event.prefix)) for event in of_kind(trace, "visited")]


def replayed_counts(trace):
    """Nodes and evaluations from the events alone."""
    nodes = len(of_kind(trace, "visited")) + sum(len(e.prefix) for e in of_kind(trace, "sampled"))
    evaluated = {event.prefix[:-1] for event in of_kind(trace, "created") if event.prefix}
    evaluated |= {prefix for event in of_kind(trace, "estimated") for prefix in event.evaluated}
    return nodes, len(evaluated)
