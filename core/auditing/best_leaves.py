"""The exact h*, and the leaf that attains it, for many nodes of one tree."""

import heapq
import math
from collections.abc import Hashable

from core.heuristics.bounds import children
from core.heuristics.box import tail_bound
from core.progress import Progress, silent
from core.searching.cache import CachedTree
from core.searching.nodes import DECIMALS, ROUNDING
from core.searching.prefixes import Prefix
from core.searching.shortcuts import PassesMessages
from core.searching.tree import WIDE, BaseTree, LogEdges

WHOLE_UP_TO = 2**17 - 1  # the nodes of 16 two-valued labels
_CHILDREN_PER_EXPANSION = 20


def expansion_cost(children: int) -> int:
    """A wide node counts as several expansions, which bounds the memory."""
    return children // _CHILDREN_PER_EXPANSION if children > WIDE else 1


class BestLeaves:
    """`best` has, for each node solved so far, its log h* and the leaf below it that gives it.

    Where no path of a graph leads on to a goal, that leaf is the node itself.
    """

    def __init__(self, tree: BaseTree) -> None:
        self.tree = CachedTree(tree)
        self.best: dict[Prefix, tuple[float, Prefix]] = {}
        self._graph = tree.outline.graph
        self._log_rests = self._graph.log_rests() if self._graph else []
        self._solved_states: dict[Hashable, Prefix] = {}
        """A solved node for each state. In a graph, each path to a place has other ways on."""

    def solve_all(self, progress: Progress = silent) -> bool:
        """Every node, from the leaves up. False, with nothing solved, if there are too many."""
        listed = self._list_nodes(progress)
        if listed is None:
            return False
        inner_by_level, leaves = listed
        self.best = {leaf: (0.0, leaf) for leaf in leaves}
        for nodes in reversed(inner_by_level):
            for node, edges in zip(nodes, self.tree.log_edges(nodes), strict=True):
                self.best[node] = self._best_of_children(node, edges)
        return True

    def solve(self, prefix: Prefix, max_nodes: int) -> int:
        """Solve a node and its best path, if `max_nodes` expansions suffice. Gives those it took.

        It is A* below the node, which ends as soon as it takes a node that is solved already.
        """
        if self._is_solved(prefix):
            return 0
        passing = self.tree.capability(PassesMessages)
        if passing and (passed := passing.best_below(prefix)):
            log_h_star, leaf = self.best[prefix] = passed
            if log_h_star > -math.inf:  # or else its way need not be the best from each node
                self.best[leaf] = 0.0, leaf
                self._solve_path(prefix, leaf)
            return 0
        # An entry has -log e, -depth, the node and its log g.
        queue = [(0.0, 0, prefix, 0.0)]
        closed = set()
        spent = 0
        while queue:
            _, _, node, log_g = heapq.heappop(queue)
            if self._is_solved(node):
                self._solve_path(prefix, node)
                return min(spent, max_nodes)
            if (state := self.tree.state_key(node)) in closed:
                continue
            closed.add(state)
            if spent + expansion_cost(len(self.tree.values[len(node)])) > max_nodes:
                return max_nodes
            [edges] = self.tree.log_edges([node])
            spent += expansion_cost(len(edges))
            for value, edge in enumerate(edges):
                child = (*node, value)
                known = self.best.get(child)
                log_h = known[0] if known else self._bound(child)
                if log_h > -math.inf or not self._graph:
                    rank = -round(log_g + edge + log_h, DECIMALS)
                    heapq.heappush(queue, (rank, -len(child), child, log_g + edge))
        self.best[prefix] = -math.inf, prefix
        return min(spent, max_nodes)

    def _bound(self, node: Prefix) -> float:
        if self._graph:
            return self._log_rests[self._graph.place(node)]
        return tail_bound(self.tree, node)

    def _is_solved(self, node: Prefix) -> bool:
        """A leaf is solved at once, and so is a node that shares its state with a solved one."""
        if node in self.best:
            return True
        if self.tree.is_leaf(node):
            self.best[node] = 0.0, node
        elif (twin := self._solved_states.get(self.tree.state_key(node))) is not None:
            log_h_star, leaf = self.best[twin]
            self.best[node] = log_h_star, node + leaf[len(node) :]
        return node in self.best

    def accept(self, optimum: Prefix) -> None:
        """Take over an optimum that is proven already. That solves the nodes on the way to it."""
        # If every leaf is impossible, the way to one of them need not be the best from each node.
        if sum(self.tree.log_path(optimum)) > -math.inf:
            self.best[optimum] = 0.0, optimum
            self._solve_path((), optimum)

    def _solve_path(self, top: Prefix, solved: Prefix) -> None:
        """Solve the nodes between these two, given that the best path from `top` leads that way."""
        log_h_star, leaf = self.best[solved]
        for level in reversed(range(len(top), len(solved))):
            [edges] = self.tree.log_edges([solved[:level]])
            log_h_star += edges[solved[level]]
            self.best[solved[:level]] = log_h_star, leaf
            if self.tree.has_states and not self._graph:
                self._solved_states[self.tree.state_key(solved[:level])] = solved[:level]

    def _list_nodes(self, progress: Progress) -> tuple[list[list[Prefix]], list[Prefix]] | None:
        """The inner nodes of each level, and all the leaves. None if there are too many."""
        tree = self.tree
        if tree.fewest_nodes > WHOLE_UP_TO:
            return None
        inner_by_level = []
        leaves = []
        inner: list[Prefix] = [()]
        count = 1
        for level in range(tree.depth):
            progress(2.0 ** (level - tree.depth), f"Reading level {level + 1} of {tree.depth}")
            # A user's own class does not tell its size beforehand, so it is read node by node.
            batches = [[node] for node in inner] if tree.costly else [inner]
            for batch in batches:
                count += sum(map(len, tree.log_edges(batch)))
                if count > WHOLE_UP_TO:
                    return None
            inner_by_level.append(inner)
            below = children(inner, tree.log_edges(inner))
            inner = []
            for node in below:
                if tree.is_leaf(node):
                    leaves.append(node)
                else:
                    inner.append(node)
        return inner_by_level, leaves

    def _best_of_children(self, node: Prefix, edges: LogEdges) -> tuple[float, Prefix]:
        """A node's log h* and best leaf, from its children's. A tie keeps the first child."""
        log_h_star = -math.inf
        best_leaf = node
        for value, edge in enumerate(edges):
            log_rest, leaf = self.best[(*node, value)]
            if value == 0 or edge + log_rest > log_h_star + ROUNDING:
                log_h_star = edge + log_rest
                best_leaf = leaf
        return log_h_star, node if self._graph and log_h_star == -math.inf else best_leaf
