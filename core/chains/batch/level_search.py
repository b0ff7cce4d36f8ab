"""The exact answer for many rows under any links, with one call to a link per level and round.

Greedy gives each row a first leaf. Each round then goes down the tree level by level, and expands
the queued nodes whose g reaches both the row's best leaf and the round's floor. No node is put
to a link twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.chains.batch.found import FIRST_FLOOR, FLOOR_STEP, FoundLeaves
from core.chains.coding import Floats, Indices, Marks
from core.chains.link import Link, Rows
from core.searching.nodes import DECIMALS, ROUNDING

MOST_NODES = 4_000_000  # in one round, over all its rows
LOWEST_FLOOR = 1e-300  # after that, there is none


@dataclass
class Survey(FoundLeaves):
    """The best leaves, with each row's greedy log probability and a measure of its difficulty.

    `contenders` counts the nodes whose g is at least the best leaf's, which a search without a
    heuristic must visit. For a row that is not `proven`, it is only known to exceed the budget.
    """

    log_greedy: Floats
    contenders: Indices


def search_levels(links: Sequence[Link], rows: Rows, max_nodes: int) -> Survey:
    """A row gives up after `max_nodes`, but always gets at least its greedy leaf."""
    return _LevelSearch(links, rows, max_nodes).solve()


def rows_at_once(depth: int, floor: float, max_nodes: int) -> int:
    """How many rows fit in memory. No level of a row has over 1 / floor nodes above the floor."""
    return max(1, int(MOST_NODES / min(depth / floor, max_nodes)))


class _Nodes(NamedTuple):
    """Nodes of one level."""

    rows: Indices
    log_g: Floats
    prefixes: Indices

    def where(self, chosen: Indices | Marks) -> "_Nodes":
        return _Nodes(self.rows[chosen], self.log_g[chosen], self.prefixes[chosen])

    def plus(self, other: "_Nodes") -> "_Nodes":
        return _Nodes._make(map(np.concatenate, zip(self, other, strict=True)))


_Visited = list[tuple[Indices, Floats]]
"""The rows and the log g of the nodes visited, kept to count the contenders among them."""


class _LevelSearch:
    def __init__(self, links: Sequence[Link], rows: Rows, max_nodes: int) -> None:
        self._links = links
        self._rows = rows
        self._n_rows = len(rows.scores)
        self._max_nodes = max_nodes

    def solve(self) -> Survey:
        leaves, queued, visited = self._greedy()
        self._nodes_spent = np.full(self._n_rows, len(self._links) + 1)
        self._found = Survey(
            best=leaves.prefixes,
            log_best=leaves.log_g.copy(),
            proven=np.ones(self._n_rows, bool),
            log_greedy=leaves.log_g,
            contenders=np.zeros(self._n_rows, np.intp),
        )
        self._finish(queued, visited, FIRST_FLOOR)
        return self._found

    def _greedy(self) -> tuple[_Nodes, list[_Nodes], _Visited]:
        """Each row's greedy leaf, the nodes of each level that it passed by, and its path.

        It calls each link once for all rows. On yeast, `greedy_steps` on each row took seven times
        as long.
        """
        count = self._n_rows
        nodes = _Nodes(np.arange(count), np.zeros(count), np.zeros((count, 0), np.uint8))
        queued = [nodes.where(np.zeros(0, np.intp))]
        visited: _Visited = [(nodes.rows, nodes.log_g)]
        for link in self._links:
            log_g = self._log_g_below(link, nodes)
            likeliest = np.zeros(log_g.shape, bool)
            likeliest[nodes.rows, log_g.round(DECIMALS).argmax(axis=1)] = True
            queued.append(_children(nodes, log_g, ~likeliest))
            nodes = _children(nodes, log_g, likeliest)
            visited.append((nodes.rows, nodes.log_g))
        return nodes, queued, visited

    def _log_g_below(self, link: Link, nodes: _Nodes) -> Floats:
        return nodes.log_g[:, None] + link.log_probabilities(self._rows, nodes.rows, nodes.prefixes)

    def _finish(self, queued: list[_Nodes], visited: _Visited, floor: float) -> None:
        """Run rounds with ever lower floors, until no `queued` node can beat its row's best."""
        while True:
            queued = [nodes.where(self._contending(nodes)) for nodes in queued]
            rows = np.unique(np.concatenate([nodes.rows for nodes in queued]))
            if not len(rows):
                break
            if len(rows) > rows_at_once(len(self._links), floor, self._max_nodes):
                for half in np.array_split(rows, 2):
                    own = [nodes.where(np.isin(nodes.rows, half)) for nodes in queued]
                    self._finish(own, [], floor)
                break
            log_floor = np.log(floor) if floor > LOWEST_FLOOR else -np.inf
            queued = self._round(queued, visited, log_floor)
            floor = max(floor / FLOOR_STEP, LOWEST_FLOOR)
        found = self._found
        for rows, log_g in visited:
            contending = rows[log_g >= found.log_best[rows] - ROUNDING]
            found.contenders += np.bincount(contending, minlength=self._n_rows)
        found.contenders[~found.proven] = self._max_nodes

    def _contending(self, nodes: _Nodes) -> Marks:
        high_enough = nodes.log_g >= self._found.log_best[nodes.rows] - ROUNDING
        return high_enough & (nodes.log_g > -np.inf) & self._found.proven[nodes.rows]

    def _round(self, queued: list[_Nodes], visited: _Visited, log_floor: float) -> list[_Nodes]:
        """Go down the tree once. Gives the nodes of each level that lie below the floor."""
        found = self._found
        depth = len(self._links)
        still_queued = []
        children = None
        for level, nodes in enumerate(queued):
            if children is not None:
                nodes = nodes.plus(children)
                children = None
            if not len(nodes.rows):
                still_queued.append(nodes)
                continue
            # A leaf costs nothing more to visit, however low it lies.
            due = nodes.log_g >= (-np.inf if level == depth else log_floor)
            still_queued.append(nodes.where(~due))
            self._nodes_spent += np.bincount(nodes.rows[due], minlength=self._n_rows)
            found.proven &= self._nodes_spent <= max(self._max_nodes, depth + 1)
            nodes = nodes.where(due & found.proven[nodes.rows])
            visited.append((nodes.rows, nodes.log_g))
            if level == depth:
                self._keep_best(nodes)
            elif len(nodes.rows):
                log_g = self._log_g_below(self._links[level], nodes)
                high_enough = log_g >= found.log_best[nodes.rows, None] - ROUNDING
                children = _children(nodes, log_g, high_enough)
        return still_queued

    def _keep_best(self, leaves: _Nodes) -> None:
        leaves = leaves.where(leaves.log_g > self._found.log_best[leaves.rows] + ROUNDING)
        order = np.lexsort((-leaves.log_g.round(DECIMALS), leaves.rows))
        _, firsts = np.unique(leaves.rows[order], return_index=True)
        best = leaves.where(order[firsts])
        self._found.best[best.rows] = best.prefixes
        self._found.log_best[best.rows] = best.log_g


def _children(nodes: _Nodes, log_g: Floats, chosen: Marks) -> _Nodes:
    """Both arrays have a line for each node and a column for each value."""
    parents, values = np.nonzero(chosen)
    dtype = np.promote_types(nodes.prefixes.dtype, np.min_scalar_type(log_g.shape[1]))
    prefixes = np.empty((len(parents), nodes.prefixes.shape[1] + 1), dtype)
    prefixes[:, :-1] = nodes.prefixes[parents]
    prefixes[:, -1] = values
    return _Nodes(nodes.rows[parents], log_g[parents, values], prefixes)
