"""Two-valued linear links: greedy's leaf for every row, and then the search that suits the row."""

import numpy as np

from core.chains.batch.answers import Answers
from core.chains.batch.blocks import Blocks
from core.chains.batch.flips import Flips
from core.chains.batch.settling import Settling
from core.chains.coding import Floats
from core.chains.linear_chain import LinearChain
from core.progress import Progress
from core.search.nodes import ROUNDING

# Measured on noisy and clean data: below both of these, h_box pays.
UNSURE_EDGE, UNSURE_LEAF = 0.94, 0.03


def best_linear_leaves(
    chain: LinearChain, row_scores: Floats, max_nodes: int, progress: Progress
) -> Answers:
    base = chain.base(row_scores)
    scores, ones = base.copy(), np.zeros(base.shape)
    for level, weights in enumerate(chain.weights):
        scores[level] += weights[:level] @ ones[:level]
        np.greater(scores[level], ROUNDING, out=ones[level])
    log_greedy = -np.log1p(np.exp(-np.abs(scores))).sum(axis=0)
    # Above one half, no other leaf has that much left.
    found = Answers(ones.T.astype(np.uint8), log_greedy, log_greedy > np.log(0.5))
    sure = log_greedy > min(len(base) * np.log(UNSURE_EDGE), np.log(UNSURE_LEAF))
    if len(rows := np.flatnonzero(sure & ~found.proven)) and chain.has_finite_odds(row_scores):
        found.update(rows, Flips(chain, found.only(rows), scores[:, rows], max_nodes).solve())
    if len(rows := np.flatnonzero(~found.proven)):
        found.update(rows, Settling(chain, base[:, rows], found.only(rows), max_nodes).solve())
    if len(rows := np.flatnonzero(~found.proven)):
        search = Blocks(chain, base[:, rows], found.only(rows), max_nodes)
        found.update(rows, search.solve(progress))
    return found
