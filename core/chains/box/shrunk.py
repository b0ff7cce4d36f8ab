"""Trees with one row's features put in: a few leaves each, and the values that rule them out.

Below a prefix, a tree gives at least its lowest and at most its highest leaf that is not ruled out.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.chains.coding import Floats, Indices
from core.chains.links.trees import TreeLink
from core.chains.slots import Slots
from core.searching.prefixes import Prefix

Bits = NDArray[np.uint64]
"""A bit for each slot, along the last axis."""


class Sums:
    """How the trees of some links, end to end, add up to their scores. A link has `each` sums."""

    def __init__(self, links: Sequence[TreeLink]) -> None:
        sums = [trees for link in links for trees in link.trees.sums]
        self.each, self.first_trees = len(sums) // len(links), np.cumsum([0, *map(len, sums)])
        self.factors = np.array([link.trees.factor for link in links]).repeat(self.each)
        self.offsets = np.array([link.trees.offsets for link in links])


class ShrunkTrees:
    """Tree t has the leaves from `first_leaves[t]` up to the next tree's."""

    def __init__(
        self, sums: Sums, slots: Slots, first_leaves: Indices, values: Floats, ruled_out: Bits
    ) -> None:
        self._sums, self._slots, self._first_leaves = sums, slots, first_leaves
        self._values, self._ruled_out = values, ruled_out.T.copy()
        self._first_of_sums: list[int] = first_leaves[sums.first_trees].tolist()
        # Both ends at once: the highest of the negated leaves is the lowest, negated.
        self._signed = np.vstack([-values.T, values.T])

    def _bits(self, prefixes: Sequence[Prefix]) -> Bits:
        taken = np.zeros((len(prefixes), 64 * len(self._ruled_out)), bool)
        for line, prefix in zip(taken, prefixes, strict=True):
            line[: self._slots.starts[len(prefix)]] = self._slots.taken(prefix)
        return np.packbits(taken, axis=1).view(np.uint64)

    def __call__(self, prefix: Prefix, first: int) -> tuple[Floats, Floats]:
        """The lowest and highest scores of the links from `first` on."""
        sums, at = self._sums, first * self._sums.each
        tree, start = sums.first_trees[at], self._first_of_sums[at]
        clashes = self._ruled_out[:, start:] & self._bits([prefix]).T
        leaves = np.where(clashes.any(axis=0), -np.inf, self._signed[:, start:])
        tops = np.maximum.reduceat(leaves, self._first_leaves[tree:-1] - start, axis=1)
        totals = np.add.reduceat(tops, sums.first_trees[at:-1] - tree, axis=1) * sums.factors[at:]
        # A negative calibration slope swaps the ends.
        half, offsets = len(totals) // 2, sums.offsets[first:].ravel()
        one, other = -totals[:half].T.ravel(), totals[half:].T.ravel()
        return np.minimum(one, other) + offsets, np.maximum(one, other) + offsets

    def scores(self, link: int, prefixes: Sequence[Prefix]) -> Floats:
        """On the link's own level, where just one leaf of each tree is left."""
        sums, bits, totals = self._sums, self._bits(prefixes)[:, :, None], []
        for at in range(link * sums.each, (link + 1) * sums.each):
            leaves = slice(*self._first_of_sums[at : at + 2])
            reached = ~(self._ruled_out[:, leaves] & bits).any(axis=1)
            totals.append(reached @ self._values[leaves] * sums.factors[at])
        scores: Floats = np.concatenate(totals, axis=1) + sums.offsets[link]
        return scores
