"""Monte Carlo search: draw whole paths at random, then choose among the leaves drawn."""

import math
import random
from collections import Counter

from core.searching.completion import descend
from core.searching.events import Result, Sampled
from core.searching.kinds import MethodKind, Parameter
from core.searching.method import Method
from core.searching.nodes import Node, best_first
from core.searching.run import Run

_DRAWING = (("drawn ← {}", "start"), "repeat Q times:", ("  draw a path, edge by edge", "sample"))


def draw_leaves(run: Run, draws: int) -> Counter[Node]:
    """How often each leaf came up. If every draw was ruled out, greedy's leaf stands in."""
    chance = random.Random(run.seed)
    drawn: Counter[Node] = Counter()
    for _ in range(draws):
        end = _draw_path(run, chance)
        # A draw is one step, and counts a node for each of its edges.
        run.meter.count_step(max(1, len(end.prefix)))
        end.visited = True
        if run.hook is not None:
            run.hook(Sampled(end.prefix, end.log_g))
        if run.is_leaf(end):
            drawn[end] += 1
    return drawn or Counter([descend(run, run.root, "dead-end")])


def _draw_path(run: Run, chance: random.Random) -> Node:
    """Where a random path ends: at a leaf, or at the node below which it was ruled out."""
    node = run.root
    while not run.is_leaf(node):
        [edges] = run.tree.log_edges([node.prefix])
        weights = list(map(math.exp, edges))
        if not run.tree.outline.normalised:
            weights.append(max(0.0, 1 - sum(weights)))
        [value] = chance.choices(range(len(weights)), weights)
        if value == len(edges):  # the added weight, of what is ruled out
            run.explored.create_children(node)
            run.explored.report_uncreated(node)
            break
        node = run.explored.child(node, value)
    return node


class MostFrequent(Method):
    frontier = "leaves drawn"
    pseudocode = (*_DRAWING, ("return the leaf drawn most often", "answer"))

    def __init__(self, draws: int) -> None:
        self.draws = draws
        self.name = f"mc-mode:{draws}"
        self.title = f"Monte Carlo mode, Q = {draws}"

    def solve(self, run: Run) -> Result:
        drawn = draw_leaves(run, self.draws)
        return run.finish(min(drawn, key=lambda leaf: (-drawn[leaf], leaf.prefix)))


class MostProbable(Method):
    frontier = "leaves drawn"
    pseudocode = (*_DRAWING, ("return the drawn leaf of best g", "answer"))

    def __init__(self, draws: int) -> None:
        self.draws = draws
        self.name = f"mc-best:{draws}"
        self.title = f"Monte Carlo best, Q = {draws}"

    def solve(self, run: Run) -> Result:
        return run.finish(min(draw_leaves(run, self.draws), key=best_first))


DRAWS = Parameter("Draws Q", "How many paths are drawn at random.", default=20, low=1)
MODE_KIND = MethodKind(
    "mc-mode",
    "Monte Carlo mode",
    MostFrequent,
    (DRAWS,),
    about="Draws paths at random, and answers the one that came up most often.",
)
BEST_KIND = MethodKind(
    "mc-best",
    "Monte Carlo best",
    MostProbable,
    (DRAWS,),
    about="Draws paths at random, and answers the most probable of them.",
)
