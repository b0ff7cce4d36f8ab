"""How earlier labels enter a link as extra features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Matrix = Any
"""Rows of features: a numpy array, or a sparse matrix in CSR form."""


class Coding:
    """One 0/1 column for a two-valued label, one per value for more, none for a constant."""

    def __init__(self, arities: Sequence[int]) -> None:
        self.arities = tuple(arities)
        columns = [
            (parent, value)
            for parent, arity in enumerate(arities)
            for value in range(0 if arity > 2 else 1, arity)
        ]
        self._parent, self._value = np.array(columns, dtype=np.intp).reshape(-1, 2).T

    def width(self, level: int) -> int:
        """How many columns the first `level` labels take."""
        return int(np.searchsorted(self._parent, level))

    def encode(self, prefixes: Indices) -> Floats:
        """(n, level) value indices as (n, width) columns."""
        width = self.width(prefixes.shape[1])
        columns: Floats = (prefixes[:, self._parent[:width]] == self._value[:width]).astype(float)
        return columns

    def augment(self, features: Matrix, prefixes: Indices) -> Matrix:
        """What a link is given: each row's features, then its prefix."""
        if sparse.issparse(features):
            return sparse.hstack([features, sparse.csr_array(self.encode(prefixes))], format="csr")
        return np.hstack([features, self.encode(prefixes)])

    def by_value(self, weights: Floats, level: int) -> list[list[float]]:
        """Column weights as, for each parent, what each of its values adds to a score."""
        added = [[0.0] * arity for arity in self.arities[:level]]
        for parent, value, weight in zip(self._parent, self._value, weights.tolist(), strict=False):
            added[parent][value] = weight
        return added
