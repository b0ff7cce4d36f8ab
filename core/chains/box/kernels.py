"""RBF machines. An open label multiplies each support vector's kernel by a middle value ± a swing.

Multiplied out, that is a polynomial in the open labels. Its terms of first and second order are
summed over the vectors, where most of them cancel; all the rest are bounded without cancelling.
"""

from collections.abc import Sequence

import numpy as np

from core.chains.box.spans import Ends, Spans
from core.chains.coding import Floats
from core.chains.links.kernels import RadialLink
from core.chains.links.link import Rows
from core.chains.slots import Slots
from core.searching.prefixes import Prefix

MOST_PAIRED = 32  # terms; the pairs of more cost too much, and are bounded with the rest


class RadialSpans(Spans):
    most_links = 16

    def __init__(self, links: Sequence[RadialLink], levels: Sequence[int], slots: Slots) -> None:
        self._slots, labels = slots, levels[-1]
        self._columns = [link.columns for link in links]
        self._intercepts = np.array([link.intercept for link in links])
        groups = max(columns.stop - columns.start for columns in self._columns)
        # Two values are one term, which is -1 or 1. More have a term each, which is 0 or 1.
        counts = [arity if arity > 2 else arity - 1 for arity in slots.arities[:labels]]
        self._starts, owners = np.cumsum([0, *counts]), np.repeat(np.arange(labels), counts)
        self._pairs = (owners[:, None] < owners).astype(float)
        self._logs = np.zeros((len(links), slots.starts[labels], groups))
        self._swings = np.zeros((len(links), len(owners), groups))
        """[link, term, group], as shares of the middle value."""
        middles, reaches = np.ones((labels, len(links))), np.zeros((labels, len(links)))
        for at, (link, level) in enumerate(zip(links, levels, strict=True)):
            for label in range(level):
                factors = np.exp(logs := link.log_factors(label))
                middles[label, at] = middle = (factors.max() + factors.min()) / 2
                reaches[label, at] = factors.max() / middle - 1
                start, (values, size) = slots.starts[label], logs.shape
                self._logs[at, start : start + values, :size] = logs
                terms = slice(*self._starts[label : label + 2])
                swings = factors / middle - 1
                self._swings[at, terms, :size] = (
                    swings if values > 2 else np.diff(swings, axis=0) / 2
                )
        self._middles, self._rests = _products(middles, reaches)

    def of_row(self, row: Rows) -> Ends:
        parts = np.zeros((len(self._columns), self._logs.shape[2]))
        for line, columns in zip(parts, self._columns, strict=True):
            line[: columns.stop - columns.start] = row.scores[0, columns]

        def ends(prefix: Prefix, first: int) -> tuple[Floats, Floats]:
            taken, level = self._slots.taken(prefix), len(prefix)
            weights = np.exp(taken @ self._logs[first:, : len(taken)])
            weights *= parts[first:]
            start = self._starts[level]
            swings = self._swings[first:, start:]
            reach = np.abs(swings @ weights[:, :, None]).sum(axis=(1, 2))
            if paired := swings.shape[1] <= MOST_PAIRED:
                pairs = np.abs((swings * weights[:, None]) @ swings.mT)
                reach += (pairs * self._pairs[start:, start:]).sum(axis=(1, 2))
            reach += np.abs(weights).sum(axis=1) * self._rests[level, int(paired), first:]
            middle = self._middles[level, first:]
            centre = weights.sum(axis=1) * middle + self._intercepts[first:]
            return centre - reach * middle, centre + reach * middle

        return ends


def _products(middles: Floats, reaches: Floats) -> tuple[Floats, Floats]:
    """For the labels from each k on: the product of their middles; and what the product of their
    (1 + reach) holds beyond its first order, and beyond its second."""
    labels, links = middles.shape
    products, rests = np.ones((labels + 1, links)), np.zeros((labels + 1, 2, links))
    beyond_one = np.zeros(links)
    for label in reversed(range(labels)):
        products[label] = products[label + 1] * middles[label]
        # One more factor raises each order by one, besides keeping it.
        rests[label] = rests[label + 1] + reaches[label] * [beyond_one, rests[label + 1, 0]]
        beyond_one = beyond_one + reaches[label] * (1 + beyond_one)
    return products, rests
