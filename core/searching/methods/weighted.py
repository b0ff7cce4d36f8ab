"""Weighted A*: trusting h more saves nodes, and the answer costs at most W times the optimum."""

from core.searching.events import Result
from core.searching.heuristic import Heuristic
from core.searching.kinds import HEURISTIC, MethodKind, Parameter
from core.searching.method import Method
from core.searching.methods.astar import best_first_search
from core.searching.run import Run


class WeightedAStar(Method):
    priority = "e"
    why = "it has the {highest} weighted {e} in the queue"
    pseudocode = (
        ("queue ← {root}", "start"),
        "loop:",
        "  n ← take {highest} {e} = g {times} {h^W}",
        ("  if n is a leaf: return n", "answer"),
        ("  estimate and queue n’s children", "expand"),
    )

    def __init__(self, weight: float, heuristic: Heuristic) -> None:
        self.weight = weight
        self.heuristic = heuristic
        self.exact = weight == 1 and heuristic.admissible
        self.name = f"weighted:{weight:.12g}:{heuristic.name}"
        self.title = f"Weighted A*, W = {weight:.12g}, with {heuristic.title}"

    def solve(self, run: Run) -> Result:
        return best_first_search(run, proves=self.exact)  # the run's queue applies the weight


WEIGHT = Parameter(
    "Weight W", "The answer costs at most W times the optimum.", default=1.5, low=1, high=100
)
KIND = MethodKind(
    "weighted",
    "Weighted A*",
    WeightedAStar,
    (WEIGHT, HEURISTIC),
    about="A* that leans on its estimate: quicker, and within a known factor of the best.",
)
