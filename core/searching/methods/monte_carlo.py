"""Monte Carlo search: draw whole paths at random, then choose among the leaves drawn."""

import random
from collections import Counter

from core.searching.completion import descend
from core.searching.draws import count_draw, draw_path, report_draw
from core.searching.events import Result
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
        end = draw_path(run, run.root, chance)
        count_draw(run, end)
        report_draw(run, end)
        if run.is_leaf(end):
            drawn[end] += 1
    return drawn or Counter([descend(run, run.root, "dead-end")])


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
