"""Monte Carlo search: draw whole paths at random, then choose among the leaves drawn."""

import math
import random
from collections import Counter

from core.searching.events import Result
from core.searching.kinds import MethodKind, Parameter
from core.searching.method import Method
from core.searching.nodes import Node, best_first
from core.searching.run import Run

_DRAWING = (("drawn ← {}", "start"), "repeat Q times:", ("  draw a path, edge by edge", "sample"))


def draw_leaves(run: Run, draws: int) -> Counter[Node]:
    """How often each leaf came up. If every draw was ruled out, greedy's leaf stands in."""
    chance, drawn = random.Random(run.seed), Counter[Node]()
    for _ in range(draws):
        node = run.root
        while not run.is_leaf(node):
            edges = list(map(math.exp, run.tree.log_edges([node.prefix])[0]))
            ruled_out = [] if run.tree.outline.normalised else [max(0.0, 1 - sum(edges))]
            [value] = chance.choices(range(len(edges + ruled_out)), edges + ruled_out)
            if value == len(edges):
                run.begin_children(node)
                run.tell_others(node)
                break
            node = run.child(node, value)
        run.sample(node)
        drawn[node] += run.is_leaf(node)
    return +drawn or Counter([run.descend(run.root, "dead-end")])


class MostFrequent(Method):
    frontier = "leaves drawn"
    pseudocode = (*_DRAWING, ("return the leaf drawn most often", "answer"))

    def __init__(self, draws: int) -> None:
        self.draws = draws
        self.name, self.title = f"mc-mode:{draws}", f"Monte Carlo mode, Q = {draws}"

    def solve(self, run: Run) -> Result:
        drawn = draw_leaves(run, self.draws)
        return run.finish(min(drawn, key=lambda leaf: (-drawn[leaf], leaf.prefix)))


class MostProbable(Method):
    frontier = "leaves drawn"
    pseudocode = (*_DRAWING, ("return the drawn leaf of best g", "answer"))

    def __init__(self, draws: int) -> None:
        self.draws = draws
        self.name, self.title = f"mc-best:{draws}", f"Monte Carlo best, Q = {draws}"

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
