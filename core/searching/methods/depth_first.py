"""Depth-first branch and bound: dive to a leaf, then follow only what could still beat it."""

from core.searching.events import Result
from core.searching.heuristic import Heuristic
from core.searching.kinds import HEURISTIC, MethodKind
from core.searching.method import Method
from core.searching.nodes import Node
from core.searching.run import Run


class DepthFirst(Method):
    frontier = "stack"
    why = "it is on top of the stack"
    why_pruned = "as no leaf there can beat the best so far"
    pseudocode = (
        ("stack ← {root}", "start"),
        "while stack is not empty:",
        ("  n ← pop; prune if {e} {≤} best", "prune"),
        ("  if n is a leaf: best ← n", "leaf"),
        ("  else push children, best last", "expand"),
        ("return best", "answer"),
    )

    def __init__(self, heuristic: Heuristic) -> None:
        self.heuristic = heuristic
        self.exact = heuristic.admissible
        self.name = f"depth-first:{heuristic.name}"
        self.title = f"Depth-first with {heuristic.title}"

    def solve(self, run: Run) -> Result:
        leaves: list[Node] = []  # each beats those before it

        def could_win(log_e: float) -> bool:
            return not leaves or run.exceeds(log_e, leaves[-1].log_g)

        stack = run.queue(run.root, keep=could_win, reason="bound")
        while node := stack.pop():
            run.visit(node)
            stack.add_children(node)
            if run.is_leaf(node):
                leaves.append(node)
                run.note("Best leaf so far", node)
        return run.finish(leaves[-1], proven=self.exact)


KIND = MethodKind(
    "depth-first",
    "Depth-first",
    DepthFirst,
    (HEURISTIC,),
    about="Runs down to a leaf, then turns back to what could still beat it.",
)
