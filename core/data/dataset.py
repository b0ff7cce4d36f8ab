"""A multi-label or multi-target data set in memory."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Dataset:
    """X is (n_rows, n_features) floats, with nominal features one-hot; Y is (n_rows, n_labels)."""

    name: str
    X: NDArray[Any]
    Y: NDArray[Any]
    feature_names: list[str]
    label_names: list[str]
