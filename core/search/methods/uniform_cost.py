"""Uniform-cost search: A* with h = 1."""

from core.search.method import Line, Method
from core.search.methods.astar import best_first_search
from core.search.run import Run
from core.search.trace import Result


class UniformCost(Method):
    name = "uniform-cost"
    title = "Uniform-cost"
    exact = True
    why = "it has the highest g in the queue"
    priority = "g"
    pseudocode = (
        Line("queue ← {root}", "start"),
        Line("loop:"),
        Line("  n ← take the highest g"),
        Line("  if n is a leaf: return n", "answer"),
        Line("  queue n’s children", "expand"),
    )

    def solve(self, run: Run) -> Result:
        return best_first_search(run, proves=True)
