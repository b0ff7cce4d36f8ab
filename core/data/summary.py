"""A data set's labels in figures."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.data.dataset import Dataset


@dataclass(frozen=True)
class Summary:
    """A label is *on* where it is 1; one with classes, where it is not at its commonest class."""

    on: NDArray[np.bool_]
    two_valued: list[bool]
    label_sets: int
    missing_cells: int

    @classmethod
    def of(cls, data: Dataset) -> "Summary":
        on, two_valued, codes = np.zeros(data.Y.shape, bool), [], []
        for label, column in enumerate(data.Y.T):
            index, values = pd.factorize(column)
            two_valued.append(set(values.tolist()) <= {0, 1})
            usual = np.bincount(index[index >= 0], minlength=1).argmax()
            on[:, label] = column == 1 if two_valued[-1] else (index != usual) & (index >= 0)
            codes.append(index[data.labelled].astype(np.int8))
        label_sets = len({row.tobytes() for row in np.stack(codes, axis=1)})
        missing = _missing_features(data) + int(pd.isna(data.Y).sum())
        return cls(on, two_valued, label_sets, missing)

    @property
    def positives(self) -> int:
        """The cells that are 1, over the two-valued labels."""
        return int(self.on[:, self.two_valued].sum())

    @property
    def cardinality(self) -> float:
        """How many labels are on in a row, on average."""
        return float(self.on.sum(axis=1).mean())

    def together(self, labels: list[int]) -> NDArray[Any]:
        """For each two of `labels`, the rows in which both are on."""
        chosen = self.on[:, labels].astype(np.float64)
        counts: NDArray[Any] = (chosen.T @ chosen).astype(int)
        return counts


def _missing_features(data: Dataset) -> int:
    # A missing nominal is NaN in all of its columns, and counts once.
    firsts = np.cumsum([0, *(len(feature.names) for feature in data.features[:-1])])
    cells = data.X[:, firsts]
    return int(np.isnan(cells if isinstance(cells, np.ndarray) else cells.data).sum())
