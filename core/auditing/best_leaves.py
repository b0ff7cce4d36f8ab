"""The exact h*, and the leaf that attains it, for many nodes of one tree."""

import heapq
import math

from core.heuristics.bounds import children
from core.heuristics.box import tail_bound
from core.progress import Progress, silent
from core.searching.cache import CachedTree
from core.searching.nodes import DECIMALS, ROUNDING
from core.searching.prefixes import Prefix
from core.searching.tree import WIDE, BaseTree

WHOLE_UP_TO = 2**17 - 1  # the nodes of 16 two-valued labels


class BestLeaves:
    """`best` has, for each node solved so far, its log h* and the leaf below it that gives it."""

    def __init__(self, tree: BaseTree) -> None:
        self.tree = CachedTree(tree)
        self.best: dict[Prefix, tuple[float, Prefix]] = {}

    def solve_all(self, progress: Progress = silent) -> bool:
        """Every node, from the leaves up. False, with nothing solved, if there are too many."""
        tree = self.tree
        if tree.fewest_nodes > WHOLE_UP_TO:
            return False
        levels, nodes, count = list[list[Prefix]](), list[Prefix]([()]), 1
        leaves: list[Prefix] = []
        for level in range(tree.depth):
            progress(2.0 ** (level - tree.depth), f"Reading level {level + 1} of {tree.depth}")
            # A user's own class does not tell its values per label beforehand.
            for batch in ([node] for node in nodes) if tree.costly else [nodes]:
                if (count := count + sum(map(len, tree.log_edges(batch)))) > WHOLE_UP_TO:
                    return False
            levels.append(nodes)
            below, nodes = children(nodes, tree.log_edges(nodes)), []
            for node in below:
                (leaves if tree.is_leaf(node) else nodes).append(node)
        best = self.best = {leaf: (0.0, leaf) for leaf in leaves}
        for nodes in reversed(levels):
            for node, edges in zip(nodes, tree.log_edges(nodes), strict=True):
                top, winner = -math.inf, None
                for value, edge in enumerate(edges):
                    rest, leaf = best[(*node, value)]
                    if winner is None or edge + rest > top + ROUNDING:  # a tie keeps the first
                        top, winner = edge + rest, leaf
                best[node] = top, winner or node
        return True

    def solve(self, prefix: Prefix, max_nodes: int) -> int:
        """Solve a node and its best path if `max_nodes` expansions suffice; tell how many it took.

        It is A* below the node, which ends as soon as it takes a node that is solved already. A
        wide node counts as one expansion for every twenty children, which bounds the memory.
        """
        queue, spent = [(0.0, 0, prefix, 0.0)], 0
        while True:
            _, _, node, log_g = heapq.heappop(queue)
            if self.tree.is_leaf(node):
                self.best[node] = 0.0, node
            if node in self.best:
                break
            if spent >= max_nodes:
                return max_nodes
            [edges] = self.tree.log_edges([node])
            spent += len(edges) // 20 if len(edges) > WIDE else 1
            for value, edge in enumerate(edges):
                child = (*node, value)
                known = self.best.get(child)
                log_h = known[0] if known else tail_bound(self.tree, child)
                rank = -round(log_g + edge + log_h, DECIMALS)
                heapq.heappush(queue, (rank, -len(child), child, log_g + edge))
        rest, leaf = self.best[node]
        for level in reversed(range(len(prefix), len(node))):
            rest += self.tree.log_edges([node[:level]])[0][node[level]]
            self.best[node[:level]] = rest, leaf
        return min(spent, max_nodes)
