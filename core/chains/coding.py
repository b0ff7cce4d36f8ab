"""How earlier labels enter a link as extra features."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Marks = NDArray[np.bool_]
Matrix = Any
"""Rows of features: a numpy array, a sparse matrix in CSR form, or a DataFrame."""


class Coding:
    """The columns that stand for labels in a link's input. `labels` has their names and values.

    A two-valued label has one column of 0 or 1, a label with more values has a column for each, and
    a constant label has none. With `one_hot`, every label has a column for each value. With
    `as_numbers`, it has one column that holds the value itself, as in scikit-learn's own chain.
    The columns' `names` differ from those that are `taken` by the features.
    """

    def __init__(
        self,
        labels: Sequence[tuple[str, Sequence[Any]]],
        *,
        as_numbers: bool = False,
        one_hot: bool = False,
        taken: Sequence[str] = (),
    ) -> None:
        self.arities = tuple(len(values) for _, values in labels)
        parents = []
        names = []
        rows = []
        for parent, (name, values) in enumerate(labels):
            arity = len(values)
            if as_numbers:
                columns = {name: np.array(values, dtype=np.float64)}
            elif arity <= 2 and not one_hot:
                columns = {name: np.array([0.0, 1.0])} if arity == 2 else {}
            else:
                columns = {f"{name}={v}": row for v, row in zip(values, np.eye(arity), strict=True)}
            parents += [parent] * len(columns)
            names += list(columns)
            rows += [np.pad(row, (0, max(self.arities) - arity)) for row in columns.values()]
        self.names = _column_names(names, taken)
        self._parent = np.array(parents, dtype=np.intp)
        # [column, value]: what that column holds when its parent has that value.
        self._table = np.array(rows).reshape(len(rows), max(self.arities))

    def width(self, level: int) -> int:
        """How many columns the first `level` labels take."""
        return int(np.searchsorted(self._parent, level))

    def encode(self, prefixes: Indices, seen: Indices | None = None) -> Floats:
        """(n, level) value indices as the columns `seen`; by default, all (n, width) of them."""
        if seen is None:
            seen = np.arange(self.width(prefixes.shape[1]))
        values = prefixes[:, self._parent[seen]]
        if self._holds_indices:  # several times quicker than looking them up
            return values.astype(np.float64)
        columns: Floats = self._table[seen, values]
        return columns

    @cached_property
    def _holds_indices(self) -> bool:
        return bool((self._table == np.arange(self._table.shape[1])).all())

    def columns(self, parents: Indices) -> Indices:
        """The columns that stand for the labels of these levels."""
        return np.flatnonzero(np.isin(self._parent, parents))

    def contents(self, columns: Indices) -> tuple[Indices, Floats]:
        """Each column's label; and [value, column], the cell when that label has this value."""
        return self._parent[columns], self._table[columns].T

    @cached_property
    def one_hot(self) -> "Coding":
        """The same labels with a column for each value, which is called a slot."""
        labels = [(f"y{level}", range(arity)) for level, arity in enumerate(self.arities)]
        return Coding(labels, one_hot=True)

    def by_slot(self, weights: Floats) -> Floats:
        """(columns, scores) weights of the first columns, as what each slot adds to each score."""
        parents, held = self.contents(np.arange(len(weights)))
        values, columns = np.nonzero(held)
        slots = np.cumsum((0, *self.arities))[parents[columns]] + values
        added = np.zeros((sum(self.arities), weights.shape[1]))
        np.add.at(added, slots, held[values, columns, None] * weights[columns])
        return added

    def augment(self, features: Matrix, prefixes: Indices, seen: Indices) -> Matrix:
        """What a link is given: each row's features, then the columns `seen` of its prefix."""
        coded = self.encode(prefixes, seen)
        if isinstance(features, pd.DataFrame):
            parents = pd.DataFrame(coded, columns=[self.names[column] for column in seen])
            return pd.concat([features.reset_index(drop=True), parents], axis=1)
        if sparse.issparse(features):
            return sparse.hstack([features, sparse.csr_array(coded)], format="csr")
        return np.hstack([features, coded])

    def by_value(self, weights: Floats, level: int) -> list[list[float]]:
        """Column weights as, for each parent, what each of its values adds to a score."""
        added = np.zeros((level, self._table.shape[1]))
        np.add.at(
            added, self._parent[: len(weights)], weights[:, None] * self._table[: len(weights)]
        )
        return [row[:arity] for row, arity in zip(added.tolist(), self.arities, strict=False)]


def _column_names(wanted: list[str], taken: Sequence[str]) -> list[str]:
    """Names that every model takes.

    LightGBM and XGBoost refuse some signs, and to LightGBM a space is an underscore.
    """
    used = {name.replace(" ", "_") for name in taken}
    names = []
    for name in wanted:
        name = re.sub(r'[][{}<",:\x00-\x1f]', "_", name)
        while name.replace(" ", "_") in used:
            name = f"label {name}"
        used.add(name.replace(" ", "_"))
        names.append(name)
    return names


def dense(matrix: Matrix) -> Floats:
    if isinstance(matrix, pd.DataFrame):
        return matrix.to_numpy(np.float64, na_value=np.nan)
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=np.float64)


def take(features: Matrix, rows: Any) -> Matrix:
    """Rows by their positions, from any kind of matrix."""
    return features.iloc[rows] if isinstance(features, pd.DataFrame) else features[rows]
