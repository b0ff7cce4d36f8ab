"""A search's nodes, the order in which they compete, and the children of a wide node."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from core.searching.edges import likeliest, mass
from core.searching.events import Others
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, log

# Equal products differ in their last bits; without rounding, that noise would break the ties.
DECIMALS = 11
ROUNDING = 10.0**-DECIMALS


@dataclass(slots=True, eq=False)
class Node:
    """A node that a search has created. Methods read `prefix`, `log_g`, `log_h` and `log_e`."""

    prefix: Prefix
    log_g: float
    log_h: float = 0.0
    leaf: bool = False
    barred: bool = False
    """Whether it breaks a rule or a known label. It then loses to any other node whose g is 0."""
    children: "list[Node] | None" = None
    visited: bool = False
    pruned: bool = False
    deferred: bool = False
    """Whether `log_h` is only a stand-in, until the heuristic is asked."""
    wide: "WideChildren | None" = None
    uncreated_child_of: "Node | None" = None
    """The wide parent, if this node is only the stand-in for its uncreated children."""

    @property
    def log_e(self) -> float:
        """The logarithm of e = g · h."""
        return self.log_g + self.log_h


Ranking = Callable[[Node], tuple[object, ...]]


def best_first(node: Node) -> tuple[float, bool, int, Prefix]:
    """A sort key: the highest e first; ties go to the deeper node, then to the smaller prefix."""
    return -round(node.log_g + node.log_h, DECIMALS), node.barred, -len(node.prefix), node.prefix


def ranking(weight: float, *, deepest_first: bool) -> Ranking:
    """A sort key like `best_first`, but by g · h^weight. A stack sorts by depth before that."""

    def rank(node: Node) -> tuple[object, ...]:
        depth, log_e = len(node.prefix), node.log_g + weight * node.log_h
        return -depth * deepest_first, -round(log_e, DECIMALS), node.barred, -depth, node.prefix

    return rank if deepest_first or weight != 1 else best_first


def exceeds(log_a: float, log_b: float) -> bool:
    """Whether the logarithm `log_a` is larger than `log_b` by more than rounding."""
    return round(log_a, DECIMALS) > round(log_b, DECIMALS)


class WideChildren:
    """The children of a node that has too many to create at once, such as a language model's.

    They are created one by one, the likeliest first. Until then, one stand-in represents them all.
    """

    def __init__(self, tree: BaseTree, parent: Node, count: int) -> None:
        self._tree, self._parent, self._count = tree, parent, count
        self.created: dict[int, Node] = {}
        self.pruned: str | None = None
        self._next: list[tuple[int, float]] = []
        self._mass, self._last_sum = 0.0, 1.0

    def add(self, child: Node, log_edge: float) -> None:
        self.created[child.prefix[-1]] = child
        self._mass -= math.exp(log_edge)

    def stand_in(self) -> Node | None:
        """A node for the likeliest uncreated child. Its h is 1, so no other one can beat it."""
        parent, created = self._parent, self.created
        if len(created) == self._count:
            return None
        while not self._next or self._next[-1][0] in created:
            if self._next:
                self._next.pop()
                continue
            [edges] = self._tree.log_edges([parent.prefix])
            top = likeliest(edges, 7 * len(created) + 16, created)
            self._next = [(value, edges[value]) for value in reversed(top)]
        value, edge = self._next[-1]
        if edge == -math.inf and self._tree.outline.conditions:
            if created:
                return None  # the rest are ruled out, and must not fill a beam
            # Every edge is 0, so the best child is one that at least keeps to the rules.
            value = min(range(self._count), key=lambda v: self._tree.bars((*parent.prefix, v)))
        prefix, pruned = (*parent.prefix, value), self.pruned is not None
        log_g, barred = parent.log_g + edge, parent.barred
        return Node(prefix, log_g, barred=barred, pruned=pruned, uncreated_child_of=parent)

    def event(self) -> Others:
        """The event that tells how many children are uncreated, and how probable they are."""
        parent, best = self._parent, self.stand_in()
        if self._mass < 1e-6 * self._last_sum:  # subtracting has lost too many digits
            [edges] = self._tree.log_edges([parent.prefix])
            self._mass = self._last_sum = mass(edges, self.created)
        log_mass, log_best = parent.log_g + log(self._mass), best.log_g if best else -math.inf
        count = self._count - len(self.created)
        return Others(parent.prefix, count, log_mass, log_best, self.pruned)
