"""Translating between rows of Y and leaves, which hold value indices in chain order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.chains.coding import Floats, Indices
from core.chains.estimators.targets import known_indices, label_table, plain_labels
from core.errors import InputError
from core.rules.vocabulary import constant_is_on


@dataclass(frozen=True)
class LabelValues:
    """`classes` and `names` are in Y's column order, and `order` has each level's column."""

    classes: list[NDArray[Any]]
    names: list[str] | None
    order: Indices
    one_column: bool

    def of_leaves(self, leaves: Indices) -> NDArray[Any]:
        """Leaves, as rows of Y."""
        by_column = leaves[:, np.argsort(self.order)].T
        columns = [values[index] for values, index in zip(self.classes, by_column, strict=True)]
        if self.one_column:
            return np.asarray(columns[0])
        kinds = {column.dtype.kind for column in columns}
        alike = len(kinds) == 1 or kinds <= set("biuf")
        return np.stack(columns, axis=1, dtype=None if alike else object)

    def with_gaps(self, leaves: Indices, rows: list[int]) -> NDArray[Any]:
        """Leaves as rows of Y, with NaN in these `rows`, or None if the values are not numbers."""
        labels = self.of_leaves(leaves)
        if rows:
            labels = labels.astype(np.float64 if labels.dtype.kind in "iuf" else object)
            labels[rows] = None
        return labels

    def as_leaves(self, Y: Any) -> Indices:
        """Rows of Y as leaves, with -1 for a value that training did not have."""
        table = label_table(self._in_column_order(plain_labels(Y)))
        if table.shape[1] != len(self.classes):
            raise InputError(f"There are {len(self.classes)} labels, and Y has {table.shape[1]}.")
        levels = []
        for column in self.order.tolist():
            name = self.names[column] if self.names else column
            levels.append(known_indices(name, table.iloc[:, column], self.classes[column]))
        return np.column_stack(levels)

    def _in_column_order(self, Y: Any) -> Any:
        """A frame's columns are matched by name, unless it has none of the labels' names."""
        if not isinstance(Y, pd.DataFrame) or not self.names:
            return Y
        given = list(map(str, Y.columns))
        if given == self.names or set(given).isdisjoint(self.names):
            return Y
        if set(given) != set(self.names):
            raise InputError(f"The labels are {self.names!r:.200}, and Y has {given!r:.200}.")
        return Y.set_axis(given, axis=1)[self.names]

    def likeliest(self, shares: list[Floats]) -> NDArray[Any]:
        """Each label's likeliest value, given each level's (rows, values) probabilities."""
        return self.of_leaves(np.stack([each.argmax(axis=1) for each in shares], axis=1))

    @property
    def positive(self) -> list[int] | None:
        """For each level, the index of the value that is on; None if a label has classes."""
        values = [self.classes[column].tolist() for column in self.order]
        if max(map(len, values)) > 2:
            return None
        return [0 if len(each) == 1 and constant_is_on(each[0], values) else 1 for each in values]
