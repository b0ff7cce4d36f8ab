"""The exact answer for many rows under two-valued linear links.

Every row first gets its greedy leaf. Rows that this does not settle go through the other searches
in turn, until one of them proves an answer.
"""

from collections.abc import Callable

import numpy as np

from core.chains.batch.answers import Answers
from core.chains.batch.blocks import Blocks
from core.chains.batch.flips import Fit, Flips
from core.chains.batch.settling import Settling, long_turn
from core.chains.coding import Floats
from core.chains.linear_chain import LinearChain
from core.progress import Progress, part
from core.searching.nodes import ROUNDING

# Measured on noisy and clean data: below both of these, h_box pays.
UNSURE_EDGE, UNSURE_LEAF = 0.94, 0.03
WORTH_SETTLING = 0.2  # the share of the labels that is settled at once


def best_linear_leaves(
    chain: LinearChain,
    row_scores: Floats,
    max_nodes: int,
    progress: Progress,
    fit: Fit | None = None,
) -> Answers:
    """Each row's most probable leaf.

    With `fit`, only leaves that it accepts count, and a row where none was found gets probability
    0.
    """
    base = chain.base(row_scores)
    scores, ones = base.copy(), np.zeros(base.shape)
    for level, weights in enumerate(chain.weights):
        scores[level] += weights[:level] @ ones[:level]
        np.greater(scores[level], ROUNDING, out=ones[level])
    log_greedy = -np.log1p(np.exp(-np.abs(scores))).sum(axis=0)
    # Above one half, no other leaf has that much left.
    found = Answers(ones.T.astype(np.uint8), log_greedy, log_greedy > np.log(0.5))
    if fit is not None:
        found.proven &= fit(found.best)
    sure = log_greedy > min(len(base) * np.log(UNSURE_EDGE), np.log(UNSURE_LEAF))
    if len(rows := np.flatnonzero(sure & ~found.proven)) and chain.has_finite_odds(row_scores):
        nodes = max_nodes if fit is None else max_nodes // 10  # it cannot cut a barred branch
        found.update(rows, Flips(chain, found.only(rows), scores[:, rows], nodes, fit).solve())
    # Settling costs most for each node. So it gets a short turn first, and a long one last.
    last = long_turn(max_nodes, len(base))
    turns: list[Callable[[Floats, Answers], Answers]] = [
        lambda own, known: Settling(chain, own, known, max_nodes // 10).solve(WORTH_SETTLING),
        lambda own, known: Blocks(chain, own, known, max_nodes).solve(part(progress, 0, 2)),
        lambda own, known: Settling(chain, own, known, last).solve(0, part(progress, 1, 2)),
    ]
    for turn in turns:
        if len(rows := np.flatnonzero(~found.proven)):
            found.update(rows, turn(base[:, rows], found.only(rows)))
    if fit is not None:  # those turns seek the best of all leaves, which settles it if that fits
        unfit = ~fit(found.best)
        found.log_best[unfit], found.proven[unfit] = -np.inf, False
    return found
