"""The ε-approximate algorithm: uniform-cost search that queues only nodes with g > ε."""

import heapq
from dataclasses import dataclass

from core.search.method import Line, Method
from core.search.run import Run, best_first, exceeds
from core.search.trace import Result
from core.search.tree import log


@dataclass
class Epsilon(Method):
    epsilon: float

    why = "it has the highest g in the queue"
    why_dropped = "as g ≤ ε"
    priority = "g"
    pseudocode = (
        Line("queue ← {root}", "start"),
        Line("while queue is not empty:"),
        Line("  n ← take the highest g"),
        Line("  if n is a leaf: return n", "answer"),
        Line("  queue n’s children with g > ε", "expand"),
        Line("complete each dead end greedily", "complete"),
        Line("return the best completion", "answer"),
    )

    @property
    def name(self) -> str:
        return f"epsilon:{self.epsilon:.12g}"

    @property
    def title(self) -> str:
        return f"ε-approximate, ε = {self.epsilon:.12g}"

    def solve(self, run: Run) -> Result:
        log_epsilon = log(self.epsilon)
        queue, dead_ends = [(best_first(run.root), run.root)], []
        while queue:
            _, node = heapq.heappop(queue)
            run.visit(node)
            if run.is_leaf(node):
                # Everything pruned had g ≤ ε, which this leaf beats.
                return run.finish(node, proven=True)
            waiting = len(queue)
            for child in run.expand(node):
                if exceeds(child.log_g, log_epsilon):
                    heapq.heappush(queue, (best_first(child), child))
                else:
                    run.prune(child, "epsilon")
            if len(queue) == waiting:
                dead_ends.append(node)
        leaves = [run.descend(node, "dead-end") for node in dead_ends]
        return run.finish(min(leaves, key=best_first), proven=False)
