"""A data set's labels in figures."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.data.dataset import Dataset


@dataclass(frozen=True)
class Summary:
    """A two-valued label is *on* as `Dataset.pairs` says. Another is on unless at its commonest.

    `on` has the labelled rows only. `positives` counts the 1s of the 0/1 labels, in all rows.
    """

    on: NDArray[np.bool_]
    positives: int
    label_sets: int
    missing_features: int
    missing_cells: int
    """Those among the features and those among the labels."""

    @classmethod
    def of(cls, data: Dataset) -> "Summary":
        on = np.zeros((len(data.labelled), data.Y.shape[1]), bool)
        codes = []
        for label, column in enumerate(data.Y[data.labelled].T):
            index, _ = pd.factorize(column)
            if label in data.pairs:
                on[:, label] = column == data.pairs[label][1]
            else:
                commonest = np.bincount(index, minlength=1).argmax()
                on[:, label] = index != commonest
            codes.append(index.astype(np.int8))
        binary = [label for label, pair in data.pairs.items() if pair == [0, 1]]
        positives = sum(int((data.Y[:, label] == 1).sum()) for label in binary)
        label_sets = len({row.tobytes() for row in np.stack(codes, axis=1)})
        missing_features = _missing_features(data)
        missing_labels = int(pd.isna(data.Y).sum())
        return cls(on, positives, label_sets, missing_features, missing_features + missing_labels)

    @property
    def cardinality(self) -> float:
        """How many labels are on in a labelled row, on average; 0 without any such row."""
        return float(self.on.sum() / max(1, len(self.on)))

    def together(self, labels: list[int]) -> NDArray[Any]:
        """For each two of `labels`, the rows in which both are on."""
        chosen = self.on[:, labels].astype(np.float64)
        counts: NDArray[Any] = (chosen.T @ chosen).astype(int)
        return counts


def _missing_features(data: Dataset) -> int:
    # A missing nominal is NaN in its first column, whatever the others hold.
    cells = data.numbers[:, [columns.start for columns in data.feature_columns]]
    return int(np.isnan(cells if isinstance(cells, np.ndarray) else cells.data).sum())
