"""Uniform-cost search: A* with h = 1."""

from core.searching.events import Result
from core.searching.kinds import MethodKind
from core.searching.method import Method
from core.searching.methods.astar import best_first_search
from core.searching.run import Run


class UniformCost(Method):
    name = "uniform-cost"
    title = "Uniform-cost"
    exact = True
    priority = "g"
    why = "it has the {highest} g in the queue"
    pseudocode = (
        ("queue ← {root}", "start"),
        "loop:",
        "  n ← take the {highest} g",
        ("  if n is a leaf: return n", "answer"),
        ("  queue n’s children", "expand"),
    )

    def solve(self, run: Run) -> Result:
        return best_first_search(run, proves=True)


KIND = MethodKind(
    "uniform-cost",
    "Uniform-cost",
    UniformCost,
    about="Always visits the likeliest node so far. Its answer is the most probable.",
)
