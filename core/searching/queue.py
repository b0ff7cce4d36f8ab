"""The queue that `Run.queue` gives a method."""

from collections.abc import Callable, Iterable

from core.searching.estimates import Estimates
from core.searching.explored import Explored
from core.searching.heap import NodeHeap
from core.searching.nodes import Node, StandIn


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
        heap: NodeHeap,
        keep: Callable[[float], bool] | None,
        reason: str,
    ) -> None:
        self._explored = explored
        self._estimates = estimates
        self._keep = keep
        self._reason = reason
        self._heap = heap
        for node in nodes:
            self._heap.push(node)

    def add_children(self, node: Node) -> int:
        """Expand a node and queue its children. Returns how many were added."""
        added = 0
        for child in self._explored.create_children(node):
            added += self._add(child)
        if node.wide is not None:
            self._explored.report_uncreated(node)
            added += self._add_stand_in(node)
        return added

    def pop(self) -> Node | None:
        """Take out the next node; None if there is none left."""
        while node := self._heap.pop():
            if node.meets is not None:
                continue
            if self._keep is not None and not self._keep(node.log_e):
                self._explored.prune(node, self._reason)
            elif node.deferred:
                self._estimates.estimate(node)
                self._add(node)
            elif isinstance(node, StandIn):
                parent = node.parent
                self._add(self._explored.child(parent, node.prefix[-1]))
                self._add_stand_in(parent)
            else:
                return node
        return None

    def prune(self, reason: str = "") -> None:
        """Prune all that is left."""
        while node := self._heap.pop():
            self._explored.prune(node, reason)

    def _add(self, node: Node) -> bool:
        """Queue a node or prune it. Gives whether it was queued."""
        if self._keep is None or self._keep(node.log_e):
            self._heap.push(node)
            return True
        self._explored.prune(node, self._reason)
        return False

    def _add_stand_in(self, parent: Node) -> bool:
        assert parent.wide is not None
        stand_in = parent.wide.stand_in()
        return stand_in is not None and self._add(stand_in)
