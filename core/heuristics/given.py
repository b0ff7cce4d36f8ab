"""`given`: the table of h that a graph brings with it."""

from core.errors import InputError
from core.searching.cache import CachedTree
from core.searching.graph import Graph
from core.searching.heuristic import Heuristic
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

GIVEN = "given"


class Given(Heuristic):
    """A user typed it, so it proves nothing."""

    name = GIVEN
    title = "the given h"
    formula = GIVEN

    def check(self, tree: BaseTree, max_evaluations: int) -> None:
        _with_table(tree)

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        graph = _with_table(tree)
        return graph.log_h[graph.place(prefix)]


def _with_table(tree: BaseTree) -> Graph:
    graph = tree.outline.graph
    if graph is None or not graph.log_h:
        raise InputError(
            f"The heuristic {GIVEN} is a graph’s own table of h, and this "
            f"{'graph' if graph else 'tree'} has none."
        )
    return graph
