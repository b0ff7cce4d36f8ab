"""A search's nodes, the order in which they compete, and the children of a wide node."""

import math
from collections.abc import Callable, Iterable, Sequence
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
    children: "Sequence[Node] | None" = None
    visited: bool = False
    pruned: bool = False
    deferred: bool = False
    """Whether `log_h` is only provisional, until the heuristic is asked."""
    wide: "WideChildren | None" = None
    meets: "Node | None" = None
    """The node of the same state into which it was merged."""

    @property
    def log_e(self) -> float:
        """The logarithm of e = g · h."""
        return self.log_g + self.log_h


@dataclass(slots=True, eq=False, kw_only=True)
class StandIn(Node):
    """A node that only stands for the uncreated children of a wide `parent`."""

    parent: Node


Ranking = Callable[[Node], tuple[object, ...]]


def best_first(node: Node) -> tuple[float, bool, int, Prefix]:
    """A sort key: the highest e first; ties go to the deeper node, then to the smaller prefix."""
    return -round(node.log_g + node.log_h, DECIMALS), node.barred, -len(node.prefix), node.prefix


def best_answer(ends: Iterable[Node]) -> Node:
    """The best of some paths' ends. Any leaf beats a graph's dead end."""
    return min(ends, key=lambda node: (not node.leaf, best_first(node)))


def best_of(nodes: Sequence[Node]) -> Node:
    """The first of these by `best_first`. Rounding is slow, so it ranks only the near ties."""
    floor = max(node.log_g + node.log_h for node in nodes) - 2 * ROUNDING
    close = (node for node in nodes if node.log_g + node.log_h >= floor)
    return min(close, key=best_first)


def ranking(weight: float, *, deepest_first: bool) -> Ranking:
    """A sort key like `best_first`, but by g · h^weight. A stack sorts by depth before that."""

    def rank(node: Node) -> tuple[object, ...]:
        depth = len(node.prefix)
        log_e = node.log_g + weight * node.log_h
        by_depth = -depth if deepest_first else 0
        return by_depth, -round(log_e, DECIMALS), node.barred, -depth, node.prefix

    return rank if deepest_first or weight != 1 else best_first


def exceeds(log_a: float, log_b: float) -> bool:
    """Whether the logarithm `log_a` is larger than `log_b` by more than rounding."""
    return round(log_a, DECIMALS) > round(log_b, DECIMALS)


def tolerance(log_value: float) -> float:
    """How far rounding may have moved a sum of logarithms. It grows only for very high costs."""
    return 1e-9 if log_value == -math.inf else max(1e-9, 1e-14 * abs(log_value))


class WideChildren:
    """The children of a node that has too many to create at once, such as a language model's.

    They are created one by one, the likeliest first. Until then, one stand-in represents them all.
    """

    def __init__(self, tree: BaseTree, parent: Node, count: int) -> None:
        self._tree = tree
        self._parent = parent
        self._count = count
        self.created: dict[int, Node] = {}
        self.in_order: list[Node] = []
        """The same nodes, in the order of their creation."""
        self.pruned: str | None = None
        """Why the uncreated children were pruned, if they were."""
        self._upcoming: list[tuple[int, float]] = []
        """The next few values with their log edges, the likeliest last."""
        self._mass = 0.0
        """The sum of the edges to the uncreated children. The first `event` works it out."""
        self._mass_when_summed = 1.0

    def add(self, child: Node, log_edge: float) -> None:
        self.created[child.prefix[-1]] = child
        self.in_order.append(child)
        self._mass -= math.exp(log_edge)

    def stand_in(self) -> StandIn | None:
        """A node for the likeliest uncreated child. Its h is 1, so no other one can beat it."""
        parent = self._parent
        if len(self.created) == self._count:
            return None
        value, edge = self._likeliest_uncreated()
        if edge == -math.inf and self._tree.outline.conditions:
            if self.created:
                return None  # the rest are ruled out, and must not fill a beam
            # Every edge is 0, so the best child is one that at least keeps to the rules.
            value = min(range(self._count), key=lambda v: self._tree.bars((*parent.prefix, v)))
        return StandIn(
            (*parent.prefix, value),
            parent.log_g + edge,
            barred=parent.barred,
            pruned=self.pruned is not None,
            parent=parent,
        )

    def event(self) -> Others:
        """The event that tells how many children are uncreated, and how probable they are."""
        parent = self._parent
        best = self.stand_in()
        if self._mass < 1e-6 * self._mass_when_summed:  # subtracting has lost too many digits
            [edges] = self._tree.log_edges([parent.prefix])
            self._mass = self._mass_when_summed = mass(edges, self.created)
        return Others(
            parent.prefix,
            count=self._count - len(self.created),
            log_mass=parent.log_g + log(self._mass),
            log_best=best.log_g if best else -math.inf,
            pruned=self.pruned,
        )

    def _likeliest_uncreated(self) -> tuple[int, float]:
        while self._upcoming and self._upcoming[-1][0] in self.created:
            self._upcoming.pop()
        if not self._upcoming:
            # Ranking reads every edge, so each round ranks several times as many as the last.
            [edges] = self._tree.log_edges([self._parent.prefix])
            values = likeliest(edges, 7 * len(self.created) + 16, without=self.created)
            self._upcoming = [(value, edges[value]) for value in reversed(values)]
        return self._upcoming[-1]
