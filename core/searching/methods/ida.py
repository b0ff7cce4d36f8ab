"""Iterative deepening A*: depth-first down to a threshold on e, which falls with each round."""

from core.searching.events import Result
from core.searching.heuristic import Heuristic
from core.searching.kinds import HEURISTIC, MethodKind
from core.searching.method import Method
from core.searching.run import Run


class IterativeDeepening(Method):
    frontier = "stack"
    why = "it is on top of the stack"
    why_pruned = "as {e} {<} the threshold"
    pseudocode = (
        ("threshold ← {e} of the root", "start"),
        ("each round: stack ← {root}", "again"),
        "  while stack is not empty:",
        ("    pop n; if a leaf: return n", "answer"),
        ("    push children: {e} {≥} threshold", "expand"),
        "  threshold ← best {e} pruned",
    )

    def __init__(self, heuristic: Heuristic) -> None:
        self.heuristic = heuristic
        self.exact = heuristic.admissible
        self.name = f"ida:{heuristic.name}"
        self.title = f"IDA* with {heuristic.title}"

    def solve(self, run: Run) -> Result:
        threshold = run.root.log_e
        pruned: list[float] = []  # the log e of each node that this round has pruned

        def within(log_e: float) -> bool:
            if run.exceeds(threshold, log_e):
                pruned.append(log_e)
                return False
            return True

        while True:
            stack = run.queue(run.root, keep=within, reason="threshold")
            while node := stack.pop():
                run.visit(node)
                if node is run.root:
                    run.note("Threshold", threshold)
                if run.is_leaf(node):
                    return run.finish(node, proven=self.exact)
                stack.add_children(node)
            threshold = max(pruned)
            pruned.clear()


KIND = MethodKind(
    "ida",
    "IDA*",
    IterativeDeepening,
    (HEURISTIC,),
    about="Repeats a depth-first search, and lowers its threshold each time.",
)
