"""The best and the greedy way on from a node."""

import math
from collections.abc import Sequence

from core.errors import UnaffordableError
from core.search.cache import CachedTree, OutOfBudget
from core.search.methods.uniform_cost import UniformCost
from core.search.run import DECIMALS, Budget, Run
from core.search.tree import BaseTree, LogEdges, Prefix, Tree, adapt, describe


class Subtree(BaseTree):
    """The tree below one node."""

    def __init__(self, tree: BaseTree, top: Prefix) -> None:
        self._tree, self._top = tree, top
        self.depth = tree.depth - len(top)

    @property
    def arities(self) -> Sequence[int]:
        return self._tree.arities[len(self._top) :]

    def probabilities(self, prefix: Prefix) -> Sequence[float]:
        return self._tree.probabilities(self._top + prefix)

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return self._tree.log_edges([self._top + prefix for prefix in prefixes])


def h_star(tree: Tree, prefix: Prefix) -> float:
    """The largest product of edges from `prefix` to a leaf: the perfect heuristic.

    >>> from core import TableTree
    >>> round(h_star(TableTree({"": 0.6, "0": 0.8, "1": 0.6}), (0,)), 3)
    0.8
    """
    base = adapt(tree)
    prefix = base.node(prefix)
    try:
        best = UniformCost().solve(Run(Subtree(base, prefix), None, Budget()))
    except OutOfBudget:
        if isinstance(base, CachedTree) and base.max_evaluations < math.inf:
            raise  # inside a search, which answers as its budget requires
        raise UnaffordableError(
            f"Finding h* below {describe(prefix)} takes more than {Budget().nodes:,} nodes."
        ) from None
    return best.probability


def greedy_completion(tree: BaseTree, prefix: Prefix) -> float:
    """The product of the greedy edges below `prefix`."""
    total = 0.0
    while len(prefix) < tree.depth:
        [edges] = tree.log_edges([prefix])
        rounded = [round(edge, DECIMALS) for edge in edges]
        value = rounded.index(max(rounded))
        prefix, total = (*prefix, value), total + edges[value]
    return math.exp(total)
