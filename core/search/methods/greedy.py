"""Greedy search, the classic classifier chain: one path, never reconsidered."""

from core.search.method import Line, Method
from core.search.run import Run
from core.search.trace import Result


class Greedy(Method):
    name = "greedy"
    title = "Greedy"
    frontier = "next node"
    why = "the likeliest edge leads to it"
    pseudocode = (
        Line("n ← root", "start"),
        Line("while n is not a leaf:"),
        Line("  n ← its likeliest child", "expand"),
        Line("return n", "answer"),
    )

    def solve(self, run: Run) -> Result:
        run.visit(run.root)
        return run.finish(run.descend(run.root, "chosen"), proven=False)
