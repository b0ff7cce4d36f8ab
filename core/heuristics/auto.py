"""h_auto: h_flip, h_box or the smaller of the two, whichever suits the tree at hand."""

import math
from dataclasses import dataclass

from core.heuristics.bounds import Bound
from core.heuristics.box import BoxBound, unbounded_levels
from core.heuristics.departures import Departures, paths_of
from core.searching.cache import CachedTree
from core.searching.events import Reason
from core.searching.prefixes import Prefix

_BOX = BoxBound()
LOG_SURE = math.log(0.03)
"""If the greedy leaf is this probable, few others compete, and h_flip alone is quickest."""


@dataclass(frozen=True)
class FlipOrBox(Departures):
    """The smaller of h_flip^d and h_box."""

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        log_h, _ = self._smaller(tree, prefix)
        return log_h

    def reasons(self, tree: CachedTree, prefix: Prefix) -> tuple[Reason, ...]:
        _, is_box = self._smaller(tree, prefix)
        return _BOX.reasons(tree, prefix) if is_box else super().reasons(tree, prefix)

    def _smaller(self, tree: CachedTree, prefix: Prefix) -> tuple[float, bool]:
        """The smaller one, and whether that is h_box."""
        paths = paths_of(tree)
        log_greedy = paths.through(tree, prefix).log_below(len(prefix))
        if paths.log_h(tree, prefix, 1) <= log_greedy:
            return log_greedy, False  # greedy's path is the best, so nothing can be tighter
        box = _BOX.log_h(tree, prefix)
        flip = paths.log_h(tree, prefix, self._limit(tree), enough=box)
        return min(box, flip), box <= flip


@dataclass(frozen=True)
class Auto(BoxBound):
    """h_auto. It chooses one bound for each tree, so a node's h never depends on the search."""

    symbol = "h_auto"

    @property
    def name(self) -> str:
        return "auto"

    def defers(self, tree: CachedTree) -> bool:
        # For a linear chain that needs h_box, putting estimates off saves nothing: they are cheap,
        # and nearly every node reaches the front of the queue anyway.
        cheap = _chosen(tree) is _BOX and paths_of(tree).shortcut is not None
        return super().defers(tree) and not cheap

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        return _chosen(tree).log_h(tree, prefix)

    def reasons(self, tree: CachedTree, prefix: Prefix) -> tuple[Reason, ...]:
        return _chosen(tree).reasons(tree, prefix)


def _chosen(tree: CachedTree) -> Bound:
    """The bound for this tree, which is remembered for the rest of the search."""
    bound: Bound | None = tree.notes.get(Auto)
    if bound is None:
        bound = tree.notes[Auto] = _choose(tree)
    return bound


def _choose(tree: CachedTree) -> Bound:
    paths = paths_of(tree)
    if paths.shortcut is None:  # a path costs a call to each link, so the fewer paths the better
        unbounded = unbounded_levels(tree)
        if unbounded == tree.depth:
            return Departures(1)
        return FlipOrBox(1) if unbounded else _BOX
    if paths.through(tree, ()).log_below(0) >= LOG_SURE:
        return Departures(2)
    if _BOX.log_h(tree, ()) <= paths.log_h(tree, (), 1):
        return _BOX
    return FlipOrBox(2)
