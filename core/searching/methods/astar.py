"""A*: always visit the queued node with the highest e = g · h."""

from collections.abc import Callable
from functools import cached_property

from core.errors import InputError
from core.searching.events import Result
from core.searching.heuristic import Heuristic, UserHeuristic
from core.searching.method import Method
from core.searching.prefixes import Prefix
from core.searching.run import Run
from core.searching.tree import Tree


def best_first_search(run: Run, *, proves: bool) -> Result:
    """Visit the best node of the run's queue until that is a leaf.

    Creating a leaf is not enough to stop, as a better one may still lie below a queued node.
    """
    queue = run.queue()
    node = run.root
    while True:
        run.visit(node)
        if run.is_leaf(node):
            return run.finish(node, proven=proves)
        queue.add_children(node)
        best = queue.pop()
        assert best is not None  # some leaf is always still to be visited
        node = best


class AStar(Method):
    """A* with a heuristic of your own. It finds the optimum if that never underestimates.

    Parameters
    ----------
    heuristic : function of (tree, prefix)
        Estimates the largest product of edges from that node to a leaf.

    Examples
    --------
    >>> from core import TableTree, h_nl, search
    >>> tree = TableTree({"": 0.6, "0": 0.8, "1": 0.6})
    >>> search(tree, AStar(lambda tree, prefix: 0.9 * h_nl(tree, prefix, 2))).prefix
    (1, 1)
    """

    heuristic: Heuristic
    priority = "e"
    why = "it has the {highest} {e} in the queue"
    pseudocode = (
        ("queue ← {root}", "start"),
        "loop:",
        "  n ← take the {highest} {e} = g {times} h",
        ("  if n is a leaf: return n", "answer"),
        ("  estimate and queue n’s children", "expand"),
    )

    def __init__(self, heuristic: Heuristic | Callable[[Tree, Prefix], float]) -> None:
        if not (isinstance(heuristic, Heuristic) or callable(heuristic)):
            raise InputError(f"AStar takes a function of (tree, prefix), not {heuristic!r}.")
        self.heuristic = heuristic if isinstance(heuristic, Heuristic) else UserHeuristic(heuristic)

    @cached_property
    def name(self) -> str:
        return f"astar:{self.heuristic.name}"

    @cached_property
    def title(self) -> str:
        return f"A* with {self.heuristic.title}"

    @cached_property
    def exact(self) -> bool:
        return self.heuristic.admissible

    def solve(self, run: Run) -> Result:
        run.estimates.start_deferring()
        return best_first_search(run, proves=self.exact)
