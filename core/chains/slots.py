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
        self.arities = arities
        self.starts = list(accumulate(arities, initial=0))
        one_hot = {arity: [line.tobytes() for line in np.eye(arity)] for arity in set(arities)}
        self._one_hot = [one_hot[arity] for arity in arities]

    def of_label(self, label: int) -> slice:
        return slice(self.starts[label], self.starts[label + 1])

    def taken(self, prefix: Prefix) -> Floats:
        """Over the slots of the prefix's labels, 1 for each value that it has."""
        # Joining bytes is several times quicker than indexing an array by a tuple.
        return np.frombuffer(b"".join(map(getitem, self._one_hot, prefix)))


def suffix_sums(parts: Floats) -> Floats:
    """For each place along the first axis, the sum from there to the end."""
    return parts[::-1].cumsum(axis=0)[::-1]
