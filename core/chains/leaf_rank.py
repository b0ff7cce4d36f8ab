"""Why a label set is not the answer: its rank, and the edge on which it fell behind the best."""

import math
from dataclasses import dataclass
from itertools import accumulate

from core.annotation.optimum import Optimum
from core.chains.batch.distribution import ranked_leaves
from core.searching.nodes import ROUNDING, exceeds
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

MOST_RANKED = 2_000


@dataclass(frozen=True)
class LeafRank:
    log_g: float
    beaten_by: int
    """How many label sets are more probable; or, unless all were `counted`, at least how many."""
    counted: bool
    parts_at: int | None
    """The level on which it leaves the best leaf's path."""
    lost_at: int | None
    """The level of the edge that takes its g below the best leaf's, so that it cannot win."""
    log_g_then: float | None

    @classmethod
    def of(cls, tree: BaseTree, leaf: Prefix, best: Optimum) -> "LeafRank":
        log_gs = list(accumulate(tree.log_path(leaf)))
        log_g = log_gs[-1]
        behind = (level for level, own in enumerate(log_gs) if exceeds(best.log_probability, own))
        lost_at = next(behind, None)
        pairs = enumerate(zip(leaf, best.prefix, strict=False))
        parts_at = next((level for level, (own, other) in pairs if own != other), None)

        beaten_by = 0
        counted = lost_at is None and best.proven
        if log_g > -math.inf and not counted:
            better, finished = ranked_leaves(tree, MOST_RANKED, tree.budget.nodes, log_g + ROUNDING)
            beaten_by = len(better)
            counted = finished and beaten_by < MOST_RANKED
        if lost_at is None:
            return cls(log_g, beaten_by, counted, parts_at, None, None)
        return cls(log_g, max(beaten_by, 1), counted, parts_at, lost_at, log_gs[lost_at])
