"""Two ways to finish a path from a node: the best one, which gives h*, and the greedy one."""

import math
import sys
from collections.abc import Hashable, Iterator, Sequence

from core.errors import UnaffordableError
from core.searching.budget import Budget, OutOfBudget
from core.searching.cache import CachedTree
from core.searching.edges import likeliest
from core.searching.method import Method, run_search
from core.searching.methods.graph_search import GraphSearch
from core.searching.methods.uniform_cost import UniformCost
from core.searching.nodes import DECIMALS
from core.searching.own_trees import adapt
from core.searching.prefixes import Prefix, describe
from core.searching.shortcuts import PassesMessages
from core.searching.tree import WIDE, BaseTree, LogEdges, Outline, Tree


class _Subtree(BaseTree):
    """The tree below one node."""

    def __init__(self, tree: BaseTree, top: Prefix) -> None:
        unnamed: list[Sequence[int]] = [range(sys.maxsize)] * (tree.depth - len(top))
        outline = tree.outline
        super().__init__(Outline(unnamed, ends_early=outline.ends_early, graph=outline.graph))
        self._tree = tree
        self._top = top

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return self._tree.log_edges([self._top + prefix for prefix in prefixes])

    def ends_at(self, prefix: Prefix) -> bool:
        return self._tree.ends_at(self._top + prefix)

    def state(self, prefix: Prefix) -> Hashable:
        return self._tree.state(self._top + prefix)


def exact_search(tree: BaseTree) -> Method:
    """It needs no heuristic. Where nodes share states, it visits each state once at most."""
    return GraphSearch() if tree.has_states else UniformCost()


def h_star(tree: Tree, prefix: Prefix) -> float:
    """The largest product of edges from a node to a leaf: the perfect heuristic.

    It takes a search to find, and raises a `ValueError` if that needs more than 100,000 nodes. Of
    the nodes that share a state, only one counts. A chain with a thin structure needs no search,
    at any length. In a graph with costs, it is the lowest cost.

    Parameters
    ----------
    tree : Tree
        Any tree.
    prefix : tuple of int
        The node, as the indices of the values that lead to it.

    Examples
    --------
    >>> from core import TableTree
    >>> round(h_star(TableTree({"": 0.6, "0": 0.8, "1": 0.6}), (0,)), 3)
    0.8
    """
    base = adapt(tree)
    prefix = base.node(prefix)
    passing = base.capability(PassesMessages)
    if passing and (passed := passing.best_below(prefix)):
        log_best = passed[0]
        if isinstance(base, CachedTree):
            base.charge(base.depth - len(prefix))  # a table for each link, as h_box counts a range
    else:
        log_best = _searched(base, prefix)
    if isinstance(base, CachedTree) and base.reads is not None and base.has_states:
        base.reads.cap(prefix, log_best)  # the merged nodes' edges were not read
    return base.number(log_best)


def _searched(base: BaseTree, prefix: Prefix) -> float:
    best, _ = run_search(_Subtree(base, prefix), exact_search(base), Budget())
    if best.exhausted_budget and isinstance(base, CachedTree) and base.max_evaluations < math.inf:
        raise OutOfBudget(best.exhausted_budget)  # the search that asked answers as best it can
    if best.exhausted_budget:
        raise UnaffordableError(
            f"Finding h* below {describe(prefix)} takes more than {Budget().nodes:,} nodes."
        )
    return best.log_probability


def greedy_steps(tree: BaseTree, prefix: Prefix) -> Iterator[tuple[LogEdges, int]]:
    """For each node of the greedy path from `prefix` to its end, its edges and the value taken."""
    while not tree.is_leaf(prefix):
        [edges] = tree.log_edges([prefix])
        if not edges:  # a dead end
            return
        value = _first_likeliest(edges)
        yield edges, value
        prefix = (*prefix, value)


def greedy_completion(tree: BaseTree, prefix: Prefix) -> float:
    """The product of the greedy edges below `prefix`."""
    log_product = 0.0
    for edges, value in greedy_steps(tree, prefix):
        log_product += edges[value]
        prefix = (*prefix, value)
    return tree.number(log_product if tree.is_leaf(prefix) else -math.inf)


def _first_likeliest(edges: LogEdges) -> int:
    if len(edges) == 2 and abs(edges[0] - edges[1]) > 1e-9:  # rounding is slow, and rarely matters
        return int(edges[1] > edges[0])
    if len(edges) > WIDE:
        return likeliest(edges, 1)[0]
    rounded = [round(edge, DECIMALS) for edge in edges]
    return rounded.index(max(rounded))
