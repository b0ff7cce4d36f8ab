"""h_auto: h_flip, h_box or the smaller of the two, whichever suits the tree at hand."""

import math
from dataclasses import dataclass

from core.heuristics.bounds import Bound
from core.heuristics.box import Box, unbounded_levels
from core.heuristics.departures import Departures, paths_of
from core.searching.cache import CachedTree
from core.searching.events import Reason
from core.searching.prefixes import Prefix

BOX = Box()
LOG_SURE = math.log(0.03)
"""If the greedy leaf is this probable, few others compete, and h_flip alone is quickest."""


@dataclass(frozen=True)
class Smaller(Departures):
    """The smaller of h_flip^d and h_box."""

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        return self._both(tree, prefix)[0]

    def reasons(self, tree: CachedTree, prefix: Prefix) -> tuple[Reason, ...]:
        boxed = self._both(tree, prefix)[1]
        return BOX.reasons(tree, prefix) if boxed else super().reasons(tree, prefix)

    def _both(self, tree: CachedTree, prefix: Prefix) -> tuple[float, bool]:
        """The smaller one, and whether that is h_box."""
        paths = paths_of(tree)
        log_greedy = paths.through(tree, prefix).log_below(len(prefix))
        if paths.log_h(tree, prefix, 1) <= log_greedy:
            return log_greedy, False  # greedy's path is the best, so nothing can be tighter
        box = BOX.log_h(tree, prefix)
        flip = paths.log_h(tree, prefix, self._limit(tree), enough=box)
        return min(box, flip), box <= flip


@dataclass(frozen=True)
class Auto(Box):
    """h_auto. It chooses one bound for each tree, so a node's h never depends on the search."""

    symbol = "h_auto"

    @property
    def name(self) -> str:
        return "auto"

    def defers(self, tree: CachedTree) -> bool:
        # For a linear chain that needs h_box, putting estimates off saves nothing: they are cheap,
        # and nearly every node reaches the front of the queue anyway.
        cheap = (tree.notes.get(Auto) or _choose(tree)) is BOX and paths_of(tree).quick
        return super().defers(tree) and not cheap

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        return (tree.notes.get(Auto) or _choose(tree)).log_h(tree, prefix)

    def reasons(self, tree: CachedTree, prefix: Prefix) -> tuple[Reason, ...]:
        return (tree.notes.get(Auto) or _choose(tree)).reasons(tree, prefix)


_FLIP_1, _FLIP_2, _SMALLER_1, _SMALLER_2 = Departures(1), Departures(2), Smaller(1), Smaller(2)


def _choose(tree: CachedTree) -> Bound:
    """Choose the bound for this tree, and remember it for the rest of the search."""
    paths = paths_of(tree)
    chosen: Bound
    if paths.quick is None:  # a path costs a call to each link, so the fewer the better
        chosen = {0: BOX, tree.depth: _FLIP_1}.get(unbounded_levels(tree), _SMALLER_1)
    elif paths.through(tree, ()).log_below(0) >= LOG_SURE:
        chosen = _FLIP_2
    elif BOX.log_h(tree, ()) <= paths.log_h(tree, (), 1):
        chosen = BOX
    else:
        chosen = _SMALLER_2
    tree.notes[Auto] = chosen
    return chosen
