"""The nodes that a search has created so far, and the making of more."""

import math
from collections.abc import Sequence

from core.searching.cache import CachedTree
from core.searching.estimates import Estimates
from core.searching.events import MERGED, Created, Hook, Pruned
from core.searching.nodes import Node, StandIn, WideChildren, exceeds
from core.searching.prefixes import Prefix
from core.searching.tree import WIDE


class Explored:
    """Creates and prunes a search's nodes, and sends the events for both.

    A wide node has too many children to create at once. Each is created when `child` is asked for
    it, and until then one stand-in represents them all.
    """

    def __init__(self, tree: CachedTree, estimates: Estimates, hook: Hook | None) -> None:
        self._tree = tree
        self._estimates = estimates
        self._hook = hook
        self.nodes: list[Node] = []
        self._wide: list[WideChildren] = []
        self.root = self._create((), log_g=0.0, parent=None)

    def create_children(self, node: Node) -> Sequence[Node]:
        """Expand a node, unless that is done, and give the children that exist.

        A leaf has none, and a wide node has only those that were asked for.
        """
        if node.children is not None:
            return node.children
        if node.leaf:
            return []
        edges = self._tree.log_edges_below(node.prefix)
        if len(edges) > WIDE:
            node.wide = WideChildren(self._tree, node, len(edges))
            self._wide.append(node.wide)
            node.children = node.wide.in_order
            return node.children
        children = []
        for value, edge in enumerate(edges):
            prefix = node.prefix + (value,)  # noqa: RUF005 - twice as fast as unpacking
            children.append(self._create(prefix, node.log_g + edge, node))
        node.children = tuple(children)  # smaller than a list
        return node.children

    def all_children(self, node: Node) -> list[Node]:
        """A new list of all of a node's children, even if it is wide."""
        children = self.create_children(node)
        if node.wide is None:
            return list(children)
        [edges] = self._tree.log_edges([node.prefix])
        children = [self._wide_child(node, value, edge) for value, edge in enumerate(edges)]
        self.report_uncreated(node)
        return children

    def child(self, node: Node, value: int) -> Node:
        """One child, without creating a wide node's others."""
        children = self.create_children(node)
        if node.wide is None:
            return children[value]
        [edges] = self._tree.log_edges([node.prefix])
        child = self._wide_child(node, value, edges[value])
        self.report_uncreated(node)
        return child

    def prune(self, node: Node, reason: str) -> None:
        """Give up on a node. For a stand-in, that is on all the children that it represents."""
        if isinstance(node, StandIn):
            self.report_uncreated(node.parent, pruned_for=str(reason))
        elif self._hook is not None and not node.pruned:
            self._hook(Pruned(node.prefix, str(reason)))
        node.pruned = True

    def merge(self, node: Node, into: Node) -> None:
        if self._hook is not None and not node.pruned:
            self._hook(Pruned(node.prefix, MERGED, into.prefix))
        node.pruned = True
        node.meets = into

    def report_uncreated(self, node: Node, pruned_for: str | None = None) -> None:
        """Report a wide node's uncreated children as queued or, given a reason, as pruned."""
        if node.wide is not None:
            node.wide.pruned = pruned_for
            if self._hook is not None:
                self._hook(node.wide.event())

    def unexpanded(self) -> list[Node]:
        """The nodes without children, and the stand-ins. A best leaf is at or below one of them.

        A node that was merged into one that is no worse has nothing better to offer.
        """
        childless = [
            node
            for node in self.nodes
            if node.children is None and (not node.meets or exceeds(node.log_g, node.meets.log_g))
        ]
        stand_ins = [wide.stand_in() for wide in self._wide]
        return childless + [node for node in stand_ins if node is not None]

    def _wide_child(self, parent: Node, value: int, log_edge: float) -> Node:
        assert parent.wide is not None
        if value not in parent.wide.created:
            child = self._create((*parent.prefix, value), parent.log_g + log_edge, parent)
            parent.wide.add(child, log_edge)
        return parent.wide.created[value]

    def _create(self, prefix: Prefix, log_g: float, parent: Node | None) -> Node:
        barred = log_g == -math.inf and self._tree.bars(prefix)
        leaf = self._tree.is_leaf(prefix)
        node = Node(prefix, log_g, 0.0, leaf, barred)
        estimates = self._estimates
        if estimates.heuristic is not None and not leaf:
            if estimates.deferring:
                estimates.defer(node, parent.log_e if parent else 0.0)
            else:
                estimates.estimate(node)
        self.nodes.append(node)
        if self._hook is not None:
            log_h = estimates.for_the_trace(prefix) if node.deferred else node.log_h
            self._hook(Created(prefix, log_g, log_h))
        return node
