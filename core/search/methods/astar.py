"""A*: always visit the waiting node with the highest e = g · h."""

import heapq
from collections.abc import Callable

from core.errors import InputError
from core.search.heuristic import Heuristic, UserHeuristic
from core.search.method import Line, Method
from core.search.run import Run, best_first
from core.search.trace import Result
from core.search.tree import Prefix, Tree


def best_first_search(run: Run, *, proves: bool) -> Result:
    """Stops on taking a leaf, not on creating one: until then a better leaf may be waiting."""
    queue = [(best_first(run.root), run.root)]
    while True:
        _, node = heapq.heappop(queue)
        run.visit(node)
        if run.is_leaf(node):
            return run.finish(node, proven=proves)
        for child in run.expand(node):
            heapq.heappush(queue, (best_first(child), child))


class AStar(Method):
    """A* with a heuristic of your own: a function of a tree and a prefix that gives a probability.

    >>> from core import TableTree, h_nl, search
    >>> tree = TableTree({"": 0.6, "0": 0.8, "1": 0.6})
    >>> search(tree, AStar(lambda tree, prefix: 0.9 * h_nl(tree, prefix, 2))).prefix
    (1, 1)
    """

    heuristic: Heuristic
    why = "it has the highest e in the queue"
    priority = "e"
    pseudocode = (
        Line("queue ← {root}", "start"),
        Line("loop:"),
        Line("  n ← take the highest e = g · h"),
        Line("  if n is a leaf: return n", "answer"),
        Line("  estimate and queue n’s children", "expand"),
    )

    def __init__(self, heuristic: Heuristic | Callable[[Tree, Prefix], float]) -> None:
        if isinstance(heuristic, Heuristic):
            self.heuristic = heuristic
        elif callable(heuristic):
            self.heuristic = UserHeuristic(heuristic)
        else:
            raise InputError(f"AStar takes a function of (tree, prefix), not {heuristic!r}.")

    @property
    def exact(self) -> bool:
        return self.heuristic.admissible

    @property
    def name(self) -> str:
        return f"astar:{self.heuristic.name}"

    @property
    def title(self) -> str:
        return f"A* with {self.heuristic.title}"

    def solve(self, run: Run) -> Result:
        return best_first_search(run, proves=self.exact)
