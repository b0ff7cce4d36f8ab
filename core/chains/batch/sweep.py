"""The exact answer for many rows under any links, with one call to a link per level and round.

Greedy gives each row a first leaf. Each round then goes down the tree level by level, and expands
the queued nodes whose g reaches both the row's best leaf and the round's floor. No node is put
to a link twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.chains.batch.answers import FIRST_FLOOR, FLOOR_STEP, Answers
from core.chains.coding import Floats, Indices, Marks
from core.chains.links.link import Link, Rows
from core.searching.nodes import DECIMALS, ROUNDING

MOST_NODES = 4_000_000  # in one round, over all its rows
LOWEST_FLOOR = 1e-300  # after that, there is none


@dataclass
class Survey(Answers):
    """Answers, with the log probability of each row's greedy leaf and a measure of its difficulty.

    `contenders` counts the nodes whose g is at least the best leaf's, which a search without a
    heuristic must visit. For a row that is not `proven`, it is only known to exceed the budget.
    """

    log_greedy: Floats
    contenders: Indices


class _Nodes(NamedTuple):
    """Nodes of one level."""

    rows: Indices
    log_g: Floats
    prefixes: Indices

    def where(self, chosen: Indices | Marks) -> "_Nodes":
        return _Nodes(self.rows[chosen], self.log_g[chosen], self.prefixes[chosen])

    def plus(self, other: "_Nodes") -> "_Nodes":
        return _Nodes._make(map(np.concatenate, zip(self, other, strict=True)))


def rows_at_once(depth: int, floor: float, max_nodes: int) -> int:
    """How many rows fit in memory. No level of a row has over 1 / floor nodes above the floor."""
    return max(1, int(MOST_NODES / min(depth / floor, max_nodes)))


class Sweep:
    """Making one runs the search and sets `found`. A row gives up after `max_nodes`."""

    def __init__(self, links: Sequence[Link], rows: Rows, max_nodes: int) -> None:
        self._links, self._rows, self._max_nodes = links, rows, max_nodes
        count = len(rows.scores)
        nodes = _Nodes(np.arange(count), np.zeros(count), np.zeros((count, 0), np.uint8))
        queued = [nodes.where(np.zeros(0, np.intp))]
        taken = [(nodes.rows, nodes.log_g)]
        for link in links:
            logs = self._below(link, nodes)
            likeliest = np.zeros(logs.shape, bool)
            likeliest[nodes.rows, logs.round(DECIMALS).argmax(axis=1)] = True
            queued.append(_children(nodes, logs, ~likeliest))
            nodes = _children(nodes, logs, likeliest)
            taken.append((nodes.rows, nodes.log_g))
        self._spent = np.full(count, len(links) + 1)
        proven = np.ones(count, bool)
        self.found = Survey(
            nodes.prefixes, nodes.log_g.copy(), proven, nodes.log_g, np.zeros(count, np.intp)
        )
        self._settle(queued, taken, FIRST_FLOOR)

    def _below(self, link: Link, nodes: _Nodes) -> Floats:
        return nodes.log_g[:, None] + link.log_probabilities(self._rows, nodes.rows, nodes.prefixes)

    def _settle(
        self, queued: list[_Nodes], taken: list[tuple[Indices, Floats]], floor: float
    ) -> None:
        """Finish the rows that have `queued` nodes, level by level; `taken` are those expanded."""
        found = self.found
        while True:
            queued = [nodes.where(self._contending(nodes)) for nodes in queued]
            rows = np.unique(np.concatenate([nodes.rows for nodes in queued]))
            if not len(rows) or len(rows) > rows_at_once(len(self._links), floor, self._max_nodes):
                break
            queued = self._round(queued, taken, np.log(floor) if floor > LOWEST_FLOOR else -np.inf)
            floor = max(floor / FLOOR_STEP, LOWEST_FLOOR)
        for half in np.array_split(rows, 2) if len(rows) else ():
            self._settle([nodes.where(np.isin(nodes.rows, half)) for nodes in queued], [], floor)
        for owners, log_g in taken:
            rivals = owners[log_g >= found.log_best[owners] - ROUNDING]
            found.contenders += np.bincount(rivals, minlength=len(found.proven))
        found.contenders[~found.proven] = self._max_nodes

    def _contending(self, nodes: _Nodes) -> Marks:
        found = self.found
        rivals = (nodes.log_g >= found.log_best[nodes.rows] - ROUNDING) & (nodes.log_g > -np.inf)
        return rivals & found.proven[nodes.rows]

    def _round(
        self, queued: list[_Nodes], taken: list[tuple[Indices, Floats]], log_floor: float
    ) -> list[_Nodes]:
        found, deferred, fresh = self.found, [], None
        for link, nodes in zip([*self._links, None], queued, strict=True):
            nodes = nodes if fresh is None else nodes.plus(fresh)
            if not len(nodes.rows):
                deferred.append(nodes)
                fresh = None
                continue
            # A leaf costs nothing more to take, however low it lies.
            due = nodes.log_g >= (-np.inf if link is None else log_floor)
            deferred.append(nodes.where(~due))
            self._spent += np.bincount(nodes.rows[due], minlength=len(self._spent))
            found.proven &= self._spent <= max(self._max_nodes, len(self._links) + 1)
            nodes, fresh = nodes.where(due & found.proven[nodes.rows]), None
            taken.append((nodes.rows, nodes.log_g))
            if link is None:
                self._improve(nodes)
            elif len(nodes.rows):
                logs = self._below(link, nodes)
                fresh = _children(nodes, logs, logs >= found.log_best[nodes.rows, None] - ROUNDING)
        return deferred

    def _improve(self, leaves: _Nodes) -> None:
        leaves = leaves.where(leaves.log_g > self.found.log_best[leaves.rows] + ROUNDING)
        order = np.lexsort((-leaves.log_g.round(DECIMALS), leaves.rows))
        tops = leaves.where(order[np.unique(leaves.rows[order], return_index=True)[1]])
        self.found.best[tops.rows], self.found.log_best[tops.rows] = tops.prefixes, tops.log_g


def _children(nodes: _Nodes, logs: Floats, chosen: Marks) -> _Nodes:
    parents, values = np.nonzero(chosen)
    kind = np.promote_types(nodes.prefixes.dtype, np.min_scalar_type(logs.shape[1]))
    prefixes = np.empty((len(parents), nodes.prefixes.shape[1] + 1), kind)
    prefixes[:, :-1], prefixes[:, -1] = nodes.prefixes[parents], values
    return _Nodes(nodes.rows[parents], logs[parents, values], prefixes)
