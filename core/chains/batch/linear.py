"""The exact answer for many rows under two-valued linear links.

Every row first gets its greedy leaf. Rows for which that is not plainly the best go through the
other searches in turn, until one of them proves an answer.
"""

import numpy as np

from core.chains.batch.block_search import BlockSearch
from core.chains.batch.dominance_search import DominanceSearch, long_turn
from core.chains.batch.flip_search import Allowed, FlipSearch
from core.chains.batch.found import FoundLeaves
from core.chains.coding import Floats, Indices
from core.chains.linear_chain import LinearChain
from core.progress import Progress, part

# A row skips `FlipSearch` if its greedy leaf, and that leaf's average edge, are below these. The
# other searches cost a millisecond to start, which is half of what all 483 rows of yeast take. Near
# the limits they save little even on noisy data, so the limits are set low.
UNSURE_LEAF = 0.01
UNSURE_EDGE = 0.94
# `DominanceSearch` first takes only the rows in which it settles this share of the labels at once.
WORTH_SETTLING = 0.2


def best_linear_leaves(
    chain: LinearChain,
    row_scores: Floats,
    max_nodes: int,
    progress: Progress,
    allowed: Allowed | None = None,
) -> FoundLeaves:
    """Each row's most probable leaf.

    With `allowed`, only the leaves that it accepts count. A row in which none was found gets the
    probability 0.
    """
    base = chain.base(row_scores)
    depth = len(base)
    values, scores = chain.greedy_leaves(base)
    log_greedy = -np.log1p(np.exp(-np.abs(scores))).sum(axis=0)
    # A leaf that has over half of all the probability is the best.
    found = FoundLeaves(values.T.astype(np.uint8), log_greedy, log_greedy > np.log(0.5))
    if allowed is not None:
        found.proven &= allowed(found.best)

    sure = log_greedy > min(depth * np.log(UNSURE_EDGE), np.log(UNSURE_LEAF))
    rows: Indices = np.flatnonzero(sure & ~found.proven)
    if len(rows) and chain.has_finite_odds(row_scores):
        nodes = max_nodes if allowed is None else max_nodes // 10  # it cannot cut a barred branch
        flips = FlipSearch(chain, found.only(rows), scores[:, rows], nodes, allowed)
        found.update(rows, flips.solve())

    # The dominance search costs most for each node. So it gets a short turn first, and a long one
    # last.
    rows = found.unproven()
    if len(rows):
        short = DominanceSearch(chain, base[:, rows], found.only(rows), max_nodes // 10)
        found.update(rows, short.solve(WORTH_SETTLING))
    rows = found.unproven()
    if len(rows):
        blocks = BlockSearch(chain, base[:, rows], found.only(rows), max_nodes)
        found.update(rows, blocks.solve(part(progress, 0, 2)))
    rows = found.unproven()
    if len(rows):
        long = DominanceSearch(chain, base[:, rows], found.only(rows), long_turn(max_nodes, depth))
        found.update(rows, long.solve(0, part(progress, 1, 2)))

    if allowed is not None:  # those three seek the best of all leaves, which may not be allowed
        barred = ~allowed(found.best)
        found.log_best[barred] = -np.inf
        found.proven[barred] = False
    return found
