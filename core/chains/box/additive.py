"""Linear models and naive Bayes: each open label adds its least or its most, exactly."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.chains.box.spans import Ends, Spans, additive_parts
from core.chains.coding import Floats
from core.chains.links.link import Rows, SoftmaxLink
from core.chains.slots import Slots, from_each_on
from core.searching.prefixes import Prefix


class AdditiveSpans(Spans):
    def __init__(self, links: Sequence[SoftmaxLink], levels: Sequence[int], slots: Slots) -> None:
        self._slots, [self._width] = slots, links[0].widths
        self._columns, self._added = additive_parts(links, levels[-1], slots)
        ends = np.zeros((levels[-1] + 1, 2, len(self._columns)))
        for label, (start, stop) in enumerate(pairwise(slots.starts[: levels[-1] + 1])):
            ends[label] = self._added[start:stop].min(axis=0), self._added[start:stop].max(axis=0)
        # [k, end, score]: what the labels from k on can add.
        self._open = from_each_on(ends)

    def of_row(self, row: Rows) -> Ends:
        lowest, highest = (self._open + row.scores[0, self._columns]).swapaxes(0, 1)
        added, width, taken_by = self._added, self._width, self._slots.taken

        def ends(prefix: Prefix, first: int) -> tuple[Floats, Floats]:
            taken, level, start = taken_by(prefix), len(prefix), first * width
            chosen = taken @ added[: len(taken), start:]
            return chosen + lowest[level, start:], chosen + highest[level, start:]

        return ends
