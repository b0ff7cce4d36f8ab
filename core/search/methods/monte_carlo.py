"""Monte Carlo search: draw whole paths at random, then choose among the leaves drawn."""

import math
import random
from collections import Counter
from dataclasses import dataclass

from core.search.method import Line, Method
from core.search.run import Node, Run, best_first
from core.search.trace import Result

_DRAWING = (
    Line("drawn ← {}", "start"),
    Line("repeat Q times:"),
    Line("  draw a path, edge by edge", "sample"),
)


def draw_leaves(run: Run, draws: int) -> Counter[Node]:
    """How often each leaf came up."""
    chance = random.Random(run.seed)
    drawn = Counter[Node]()
    for _ in range(draws):
        node = run.root
        while not run.is_leaf(node):
            children = run.expand(node)
            edges = [math.exp(child.log_g - node.log_g) for child in children]
            [node] = chance.choices(children, edges)
        run.sample(node)
        drawn[node] += 1
    return drawn


@dataclass
class MostFrequent(Method):
    draws: int

    frontier = "leaves drawn"
    pseudocode = (*_DRAWING, Line("return the leaf drawn most often", "answer"))

    @property
    def name(self) -> str:
        return f"mc-mode:{self.draws}"

    @property
    def title(self) -> str:
        return f"Monte Carlo mode, Q = {self.draws}"

    def solve(self, run: Run) -> Result:
        drawn = draw_leaves(run, self.draws)
        return run.finish(min(drawn, key=lambda leaf: (-drawn[leaf], leaf.prefix)), proven=False)


@dataclass
class MostProbable(Method):
    draws: int

    frontier = "leaves drawn"
    pseudocode = (*_DRAWING, Line("return the drawn leaf of best g", "answer"))

    @property
    def name(self) -> str:
        return f"mc-best:{self.draws}"

    @property
    def title(self) -> str:
        return f"Monte Carlo best, Q = {self.draws}"

    def solve(self, run: Run) -> Result:
        return run.finish(min(draw_leaves(run, self.draws), key=best_first), proven=False)
