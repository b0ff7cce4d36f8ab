"""A prefix as a vector of 0s and 1s, which has one slot for each value of each label."""

from collections.abc import Sequence
from itertools import accumulate
from operator import getitem

import numpy as np

from core.chains.coding import Floats
from core.searching.prefixes import Prefix


class Slots:
    """Label k has the slots from `starts[k]` up to `starts[k + 1]`."""

    def __init__(self, arities: Sequence[int]) -> None:
        self.arities, self.starts = arities, list(accumulate(arities, initial=0))
        lines = {arity: [line.tobytes() for line in np.eye(arity)] for arity in set(arities)}
        self._lines = [lines[arity] for arity in arities]

    def taken(self, prefix: Prefix) -> Floats:
        """Over the slots of the prefix's labels, 1 for each value that it has."""
        # Joining bytes is several times quicker than indexing an array by a tuple.
        return np.frombuffer(b"".join(map(getitem, self._lines, prefix)))


def from_each_on(parts: Floats) -> Floats:
    """For each place along the first axis, the sum from there to the end."""
    return parts[::-1].cumsum(axis=0)[::-1]
