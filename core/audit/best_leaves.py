"""The exact h*, and the leaf that attains it, for many nodes of one tree."""

import heapq
import math

from core.heuristics.bounds import tail_bound, widths
from core.progress import Progress, silent
from core.search.cache import CachedTree
from core.search.run import DECIMALS, ROUNDING
from core.search.tree import BaseTree, Prefix

WHOLE_UP_TO = 2**17 - 1  # the nodes of 16 two-valued labels


class BestLeaves:
    """`best` has, for each node solved so far, its log h* and the leaf below it that gives it."""

    def __init__(self, tree: BaseTree) -> None:
        self.tree = CachedTree(tree, math.inf)
        self.best: dict[Prefix, tuple[float, Prefix]] = {}

    def solve_all(self, progress: Progress = silent) -> bool:
        """Every node, from the leaves up. False, with nothing solved, if there are too many."""
        tree = self.tree
        if sum(widths(tree, range(tree.depth + 1))) > WHOLE_UP_TO:
            return False
        levels: list[list[Prefix]] = [[()]]
        for level in range(tree.depth):
            progress(2.0 ** (level - tree.depth), f"Reading level {level + 1} of {tree.depth}")
            below = tree.log_edges(levels[-1])
            # A user's own class does not tell its values per label beforehand.
            if sum(map(len, levels)) + sum(map(len, below)) > WHOLE_UP_TO:
                return False
            pairs = zip(levels[-1], below, strict=True)
            levels.append([(*node, value) for node, edges in pairs for value in range(len(edges))])
        found = [(0.0, leaf) for leaf in levels[-1]]
        self.best.update(zip(levels.pop(), found, strict=True))
        for nodes in reversed(levels):
            children, found = iter(found), []
            for edges in tree.log_edges(nodes):
                top, winner = -math.inf, nodes[0]
                for edge in edges:
                    rest, leaf = next(children)
                    if edge + rest > top + ROUNDING:  # a tie stays with the smaller prefix
                        top, winner = edge + rest, leaf
                found.append((top, winner))
            self.best.update(zip(nodes, found, strict=True))
        return True

    def solve(self, prefix: Prefix, max_nodes: int) -> int:
        """Solve a node and its best path if `max_nodes` expansions suffice; tell how many it took.

        It is A* below the node, which ends as soon as it takes a node that is solved already.
        """
        queue, spent = [(0.0, 0, prefix, 0.0)], 0
        while True:
            _, _, node, log_g = heapq.heappop(queue)
            if len(node) == self.tree.depth:
                self.best[node] = 0.0, node
            if node in self.best:
                break
            if spent == max_nodes:
                return spent
            spent += 1
            for value, edge in enumerate(self.tree.log_edges([node])[0]):
                child = (*node, value)
                known = self.best.get(child)
                log_h = known[0] if known else tail_bound(self.tree, child)
                rank = -round(log_g + edge + log_h, DECIMALS)
                heapq.heappush(queue, (rank, -len(child), child, log_g + edge))
        rest, leaf = self.best[node]
        for level in reversed(range(len(prefix), len(node))):
            rest += self.tree.log_edges([node[:level]])[0][node[level]]
            self.best[node[:level]] = rest, leaf
        return spent
