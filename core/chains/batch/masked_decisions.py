"""The best label set for the Hamming loss or for F1, among all that fit a mask.

Both are a sum over the labels; F1 is so once the number of labels that are on is fixed. If several
nodes of a level have the same rules left to meet, only the one with the best sum need go on.
"""

import numpy as np

from core.chains.batch.distribution import WeightedLeaves, best_f1_by_count, f1_gains
from core.chains.batch.evidence import extended
from core.chains.batch.masks import RowMasks
from core.chains.coding import Floats, Indices, Marks
from core.rules.mask import BARRED, Mask

MOST_KEPT = 4_096  # nodes of a level; only very tangled rules leave more than that to tell apart


def best_masked_for_hamming(leaves: WeightedLeaves, mask: Mask) -> Indices:
    shares = [each[0] for each in leaves.marginals]
    [best] = _best(mask, shares, [np.zeros(len(each), bool) for each in shares], 0)
    return np.asarray(best)


def best_masked_for_f1(leaves: WeightedLeaves, mask: Mask, positive: list[int]) -> Indices:
    [values] = leaves.values
    [weights] = leaves.weights
    on = values == positive
    counted = [
        np.arange(each.shape[1]) == at for each, at in zip(leaves.marginals, positive, strict=True)
    ]
    gains = f1_gains(on, weights)
    bounds = best_f1_by_count(on, weights, gains)
    gains = np.column_stack([np.zeros(len(positive)), gains])  # column k is for k labels on

    def expected(leaf: Indices) -> float:
        own = leaf == positive
        return float(gains[own, own.sum()].sum() if own.any() else bounds[0])

    best: Indices = values[weights.argmax()]
    for count in np.argsort(-bounds).tolist():
        if bounds[count] <= expected(best):
            break
        worths = [gain * own for gain, own in zip(gains[:, count], counted, strict=True)]
        best = max([best, *_best(mask, worths, counted, count)], key=expected)
    return best


def _best(mask: Mask, worths: list[Floats], counted: list[Marks], count: int) -> Indices:
    """The leaf of the greatest worth that fits and has `count` counted values: one row, or none."""
    masks = RowMasks.of(mask)
    depth = len(worths)
    prefixes: Indices = np.zeros((1, 0), np.int16)
    states = masks.starts
    totals = np.zeros(1)
    counts = np.zeros(1, np.intp)
    for level, (worth, adds) in enumerate(zip(worths, counted, strict=True)):
        after = masks.after(np.zeros(len(states), np.intp), states, level)
        lacking = count - counts[:, None] - adds
        parents, values = np.nonzero((after != BARRED) & (lacking >= 0) & (lacking < depth - level))
        states = after[parents, values]
        counts = counts[parents] + adds[values]
        totals = totals[parents] + worth[values]
        order = np.argsort(-totals, kind="stable")
        _, firsts = np.unique((states * (depth + 1) + counts)[order], return_index=True)
        kept = order[np.sort(firsts)[:MOST_KEPT]]
        prefixes = extended(prefixes, parents[kept], values[kept])
        states, counts, totals = states[kept], counts[kept], totals[kept]
    return prefixes[:1]
