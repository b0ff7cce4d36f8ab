"""ReLU networks. Each unit is a centre, plus terms that may each be scaled by -1 to 1.

The open labels are the first terms. A ReLU whose sign is open lies in a band around a straight
line, and the band's half width is one more term. Terms that cancel in a later layer stay cancelled,
which plain intervals would miss.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.chains.box.spans import Ends, Spans, additive_parts
from core.chains.coding import Floats
from core.chains.links.link import Rows
from core.chains.links.networks import NetworkLink
from core.chains.slots import Slots, from_each_on
from core.searching.prefixes import Prefix

_TINY = np.finfo(float).tiny


class NetworkSpans(Spans):
    most_links = 32

    def __init__(self, links: Sequence[NetworkLink], levels: Sequence[int], slots: Slots) -> None:
        self._slots, self._units, labels = slots, links[0].widths[0], levels[-1]
        self._columns, self._added = additive_parts([link.first for link in links], labels, slots)
        centres, reaches = np.zeros((2, labels + 1, len(self._columns)))
        terms = [self._added[:0]]
        for label, (start, stop) in enumerate(pairwise(slots.starts[: labels + 1])):
            # Each value but the first is a term: that it is taken, or that it is not.
            terms.append(halves := (self._added[start + 1 : stop] - self._added[start]) / 2)
            centres[label] = self._added[start] + halves.sum(axis=0)
            reaches[label] = np.abs(halves).sum(axis=0)
        # [k]: of the labels from k on.
        self._centres = from_each_on(centres)
        self._reaches = from_each_on(reaches).reshape(labels + 1, len(links), 1, self._units)
        # [link, term, unit]
        self._terms = np.vstack(terms).reshape(-1, len(links), self._units).swapaxes(0, 1).copy()
        self._layers = [
            (
                np.array([one.weights for one in layer]),
                np.array([[one.intercepts] for one in layer]),
            )
            for layer in zip(*(link.later for link in links), strict=True)
        ]

    def of_row(self, row: Rows) -> Ends:
        centres, units = self._centres + row.scores[0, self._columns], self._units

        def ends(prefix: Prefix, first: int) -> tuple[Floats, Floats]:
            taken, level, start = self._slots.taken(prefix), len(prefix), first * units
            centre = taken @ self._added[: len(taken), start:] + centres[level, start:]
            centre, reach = centre.reshape(-1, 1, units), self._reaches[level, first:]
            terms = self._terms[first:, len(taken) - level :]
            for weights, intercepts in self._layers:
                weights = weights[first:]
                above, below = np.maximum(reach + centre, 0.0), np.maximum(reach - centre, 0.0)
                slope = above / (above + below + _TINY)
                band = slope * below * 0.5
                centre = (slope * centre + band) @ weights + intercepts[first:]
                terms = np.concatenate([terms @ (slope.mT * weights), band.mT * weights], axis=1)
                reach = np.add.reduce(np.abs(terms), axis=1, keepdims=True)
            return (centre - reach).ravel(), (centre + reach).ravel()

        return ends
