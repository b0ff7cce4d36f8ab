"""The ε-approximate algorithm: uniform-cost search that queues only nodes with g > ε."""

from core.searching.completion import descend
from core.searching.events import Result
from core.searching.kinds import MethodKind, Parameter
from core.searching.method import Method
from core.searching.nodes import best_answer
from core.searching.run import Run
from core.searching.tree import log


class Epsilon(Method):
    priority = "g"
    why = "it has the {highest} g in the queue"
    why_pruned = "as g {≤} {ε}"
    pseudocode = (
        ("queue ← {root}", "start"),
        "while queue is not empty:",
        "  n ← take the {highest} g",
        ("  if n is a leaf: return n", "answer"),
        ("  queue n’s children with g {>} {ε}", "expand"),
        ("complete each dead end greedily", "complete"),
        ("return the best completion", "answer"),
    )

    def __init__(self, epsilon: float) -> None:
        self.log_epsilon = log(epsilon)
        self.name = f"epsilon:{epsilon:.12g}"
        self.title = f"ε-approximate, ε = {epsilon:.12g}"

    def solve(self, run: Run) -> Result:
        queue = run.queue(keep=lambda log_g: run.exceeds(log_g, self.log_epsilon), reason="epsilon")
        dead_ends = []
        node = run.root
        while True:
            run.visit(node)
            if run.is_leaf(node):  # it beats all that was pruned, whose g is at most ε
                return run.finish(node, proven=True)
            if not queue.add_children(node):
                dead_ends.append(node)
            following = queue.pop()
            if following is None:
                leaves = [descend(run, end, "dead-end") for end in dead_ends]
                return run.finish(best_answer(leaves))
            node = following


EPSILON = Parameter("Threshold ε", "Only nodes with g above ε are queued.", default=0.25, high=1)
KIND = MethodKind(
    "epsilon",
    "ε-approximate",
    Epsilon,
    (EPSILON,),
    about="Like uniform-cost, but it gives up nodes whose probability is at most ε.",
)
