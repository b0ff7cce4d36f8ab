"""The queue that `Run.queue` gives a method."""

import heapq
from collections.abc import Callable, Iterable

from core.searching.estimates import Estimates
from core.searching.explored import Explored
from core.searching.nodes import Node, Ranking


class Queue:
    """The queued nodes, in order.

    Two kinds of entry are unfinished: a node whose estimate was deferred, and the stand-in for a
    wide node's uncreated children. One that reaches the front is finished and queued again, so a
    method never meets either.
    """

    def __init__(
        self,
        nodes: Iterable[Node],
        explored: Explored,
        estimates: Estimates,
        rank: Ranking,
        keep: Callable[[float], bool] | None,
        reason: str,
    ) -> None:
        self._explored = explored
        self._estimates = estimates
        self._rank = rank
        self._keep = keep
        self._reason = reason
        self._heap = sorted((rank(node), node) for node in nodes)

    def add_children(self, node: Node) -> int:
        """Expand a node and queue its children. Returns how many were added."""
        before = len(self._heap)
        for child in self._explored.create_children(node):
            self._add(child)
        if node.wide is not None:
            self._explored.report_uncreated(node)
            self._add_stand_in(node)
        return len(self._heap) - before

    def pop(self) -> Node | None:
        """Take out the next node; None if there is none left."""
        while self._heap:
            _, node = heapq.heappop(self._heap)
            if self._keep is not None and not self._keep(node.log_e):
                self._explored.prune(node, self._reason)
            elif node.deferred:
                self._estimates.estimate(node)
                self._add(node)
            elif node.uncreated_child_of is not None:
                parent = node.uncreated_child_of
                self._add(self._explored.child(parent, node.prefix[-1]))
                self._add_stand_in(parent)
            else:
                return node
        return None

    def prune(self, reason: str = "") -> None:
        """Prune all that is left."""
        for _, node in sorted(self._heap):
            self._explored.prune(node, reason)
        self._heap.clear()

    def _add(self, node: Node) -> None:
        if self._keep is None or self._keep(node.log_e):
            heapq.heappush(self._heap, (self._rank(node), node))
        else:
            self._explored.prune(node, self._reason)

    def _add_stand_in(self, parent: Node) -> None:
        assert parent.wide is not None
        if stand_in := parent.wide.stand_in():
            self._add(stand_in)
