"""One row's tree under its known labels and rules, as the ways of summing over it need it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.chains.batch.distribution import Edges
from core.chains.batch.masks import RowMasks
from core.chains.coding import Floats, Indices
from core.rules.mask import BARRED, Mask

NODES_AT_ONCE = 16_384


class Evidence:
    """`parents` has the levels that each link sees. By default, it sees all before it."""

    def __init__(
        self, edges: Edges, row: int, mask: Mask, parents: Sequence[Sequence[int]] | None = None
    ) -> None:
        self._edges = edges
        self._row = row
        self._masks = RowMasks.of(mask)
        self.mask = mask
        self.known = self._masks.known
        self.arities = mask.book.logic.arities
        levels = range(len(self.arities))
        self.parents = parents or [range(level) for level in levels]
        self.free = [n for n in levels if n not in mask.known and self.arities[n] > 1]
        """The levels whose value is open."""
        [ruled] = self._masks.ruled_labels(np.array([mask.start]))
        self.free_from = max([*mask.known, *np.flatnonzero(ruled).tolist()], default=-1) + 1
        """From this level on, nothing is barred."""

    def roots(self, count: int) -> tuple[Indices, Indices]:
        """The prefixes and the states of so many copies of the root."""
        return np.zeros((count, 0), np.int16), np.full(count, self.mask.start)

    def edges(self, prefixes: Indices) -> Floats:
        """(n, values) logarithms of the edges below nodes of one level, barred or not."""
        blocks = np.split(prefixes, range(NODES_AT_ONCE, len(prefixes), NODES_AT_ONCE))
        return np.vstack([self._edges(np.full(len(each), self._row), each) for each in blocks])

    def children(self, prefixes: Indices, states: Indices) -> tuple[Floats, Indices]:
        """The edges below these nodes, with -inf for a barred one; and the children's states."""
        after = self._masks.after(np.zeros(len(states), np.intp), states, prefixes.shape[1])
        return np.where(after == BARRED, -np.inf, self.edges(prefixes)), after

    def totals(self, prefixes: Indices, weights: Floats) -> list[Floats]:
        """For each level of these prefixes, the weight that each of its values has."""
        pairs = zip(prefixes.T, self.arities, strict=False)
        return [np.bincount(values, weights, arity).astype(np.float64) for values, arity in pairs]

    def one_hot(self, values: Indices, level: int) -> NDArray[np.float32]:
        """One label's values, one-hot. A label that is not free gets no column."""
        width = self.arities[level] if level in self.free else 0
        return np.asarray(values[:, None] == np.arange(width), np.float32)


def extended(prefixes: Indices, parents: Indices, values: Indices) -> Indices:
    """The prefixes of some children."""
    return np.column_stack([prefixes.take(parents, axis=0), values.astype(prefixes.dtype)])
