"""Greedy search, the classic classifier chain: one path, never reconsidered."""

from core.searching.completion import descend
from core.searching.events import Result
from core.searching.kinds import MethodKind
from core.searching.method import Method
from core.searching.run import Run


class Greedy(Method):
    name = "greedy"
    title = "Greedy"
    frontier = "next node"
    why = "the {likeliest} edge leads to it"
    pseudocode = (
        ("n ← root", "start"),
        "while n is not a leaf:",
        ("  n ← its {likeliest} child", "expand"),
        ("return n", "answer"),
    )

    def solve(self, run: Run) -> Result:
        run.visit(run.root)
        return run.finish(descend(run, run.root, "chosen"))


KIND = MethodKind(
    "greedy", "Greedy", Greedy, about="Takes the likeliest branch each time, and never turns back."
)
