"""Why a label set is not the answer: its rank, and the edge on which it fell behind the best."""

import math
from dataclasses import dataclass
from itertools import accumulate

from core.annotation.optimum import Optimum
from core.chains.batch.distribution import ranked_leaves
from core.searching.nodes import ROUNDING, Node, exceeds
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

MOST_RANKED = 2_000


@dataclass(frozen=True)
class Standing:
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
    def of(cls, tree: BaseTree, leaf: Prefix, best: Optimum) -> "Standing":
        sums = list(accumulate(tree.log_path(leaf)))
        lost = next(
            (n for n, log_g in enumerate(sums) if exceeds(best.log_probability, log_g)), None
        )
        pairs = enumerate(zip(leaf, best.prefix, strict=False))
        parts = next((level for level, (own, other) in pairs if own != other), None)
        better, counted = list[Node](), lost is None and best.proven
        if sums[-1] > -math.inf and not counted:
            floor = sums[-1] + ROUNDING
            better, counted = ranked_leaves(tree, MOST_RANKED, tree.budget.nodes, floor)
        count, counted = max(len(better), lost is not None), counted and len(better) < MOST_RANKED
        return cls(sums[-1], count, counted, parts, lost, None if lost is None else sums[lost])
