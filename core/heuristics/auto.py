"""h_auto: h_flip, h_box or the smaller of the two, whichever suits the tree at hand."""

from dataclasses import dataclass

from core.heuristics.bounds import Bound
from core.heuristics.box import Box, unbounded_levels
from core.heuristics.departures import Departures, paths_of
from core.search.cache import CachedTree
from core.search.events import Reason
from core.search.prefixes import Prefix

BOX = Box()


@dataclass(frozen=True)
class Smaller(Departures):
    """The smaller of h_flip^d and h_box."""

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        return self._with_source(tree, prefix)[0]

    def reasons(self, tree: CachedTree, prefix: Prefix) -> tuple[Reason, ...]:
        boxed = self._with_source(tree, prefix)[1]
        return BOX.reasons(tree, prefix) if boxed else super().reasons(tree, prefix)

    def _with_source(self, tree: CachedTree, prefix: Prefix) -> tuple[float, bool]:
        paths, d = paths_of(tree), self._limit(tree)
        path = paths.through(tree, prefix)
        if paths.log_h(tree, prefix, 1) <= (
            own := path.sums[-1] - path.sums[len(prefix) - path.start]
        ):
            return own, False  # greedy's path is the best, so nothing can be tighter
        box = BOX.log_h(tree, prefix)
        flip = paths.log_h(tree, prefix, d, enough=box)
        return min(box, flip), box <= flip


@dataclass(frozen=True)
class Auto(Box):
    """It chooses once for each tree, so a node's value does not depend on the search's course."""

    symbol = "h_auto"

    @property
    def name(self) -> str:
        return "auto"

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        return (tree.notes.get(Auto) or _choose(tree)).log_h(tree, prefix)

    def reasons(self, tree: CachedTree, prefix: Prefix) -> tuple[Reason, ...]:
        return (tree.notes.get(Auto) or _choose(tree)).reasons(tree, prefix)


def _choose(tree: CachedTree) -> Bound:
    paths, unbounded = paths_of(tree), unbounded_levels(tree)
    chosen: Bound
    if unbounded:
        chosen = Departures(1) if unbounded == tree.depth else Smaller(1)
    elif not paths.quick:
        chosen = BOX
    else:
        chosen = _for_linear_links(tree)
    tree.notes[Auto] = chosen
    return chosen


def _for_linear_links(tree: CachedTree) -> Bound:
    return Smaller(2)
