"""Limited discrepancy search: every path that leaves greedy's choice at most K times."""

from core.searching.events import Result
from core.searching.kinds import MethodKind, Parameter
from core.searching.method import Method
from core.searching.run import Run


class Discrepancy(Method):
    frontier = "stack"
    why = "it is on top of the stack"
    why_pruned = "as this path has no discrepancy left"
    pseudocode = (
        ("stack ← {root}", "start"),
        "while stack is not empty:",
        ("  n ← pop; if a better leaf: keep", "leaf"),
        ("  push n’s children, best last", "expand"),
        ("  at K discrepancies, only the best", "prune"),
        ("return the best leaf", "answer"),
    )

    def __init__(self, allowed: int) -> None:
        self.allowed = allowed
        self.name = f"discrepancy:{allowed}"
        self.title = f"Limited discrepancy, K = {allowed}"

    def solve(self, run: Run) -> Result:
        best = run.root  # until there is a leaf, the node that was visited last
        # Each entry has siblings that are still to be visited, and the discrepancies left to them.
        stack = [(run.queue(run.root), self.allowed)]
        while stack:
            siblings, left = stack[-1]
            node = siblings.pop()
            if node is None:
                stack.pop()
                continue
            while node is not None:  # taking the best child is no discrepancy
                run.visit(node)
                run.note("Discrepancies left", str(left))
                if not best.leaf or (run.is_leaf(node) and run.exceeds(node.log_g, best.log_g)):
                    best = node
                    if best.leaf:
                        run.note("Best leaf so far", best)
                children = run.queue()
                children.add_children(node)
                node = children.pop()
                if left == 0:
                    children.prune("discrepancy")
                stack.append((children, left - 1))
        return run.finish(best)


ALLOWED = Parameter("Limit K", "How often a path may leave greedy’s choice.", default=1)
KIND = MethodKind(
    "discrepancy",
    "Limited discrepancy",
    Discrepancy,
    (ALLOWED,),
    about="Follows greedy’s choices, but may leave them K times on a path.",
)
