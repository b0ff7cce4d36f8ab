"""A chain's links: each gives P(next value | row, prefix).

The links that are computed from a model's parameters are in `models/`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from core.chains.coding import Coding, Floats, Indices, Matrix, take
from core.errors import InputError
from core.searching.prefixes import Prefix
from core.searching.tree import LogEdges

# Feature cells handed to a model at a time, which bounds the memory of a wide level.
CELLS_PER_CALL = 2_000_000


@dataclass(frozen=True)
class Rows:
    """Rows that are ready for the links."""

    features: Matrix
    scores: Floats
    """The part of each link's scores that depends only on the features. A link has some columns."""

    def only(self, rows: Indices | list[int]) -> "Rows":
        return Rows(take(self.features, rows), self.scores[rows])


class Link(ABC):
    edges_from_ranges_up_to: ClassVar[int] = 0
    """For up to so many nodes of one row, the link's `ExactRanges` give its edges more quickly."""

    @abstractmethod
    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        """(n, values) logarithms, for row `which[i]` under `prefixes[i]`."""

    def log_edges(self, row: Rows, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        """The same for a single row, in the form that a search uses."""
        which = np.zeros(len(prefixes), np.intp)
        logs = self.log_probabilities(row, which, np.array(prefixes, dtype=np.intp))
        return list(map(tuple, logs.tolist()))


class ConstantLink(Link):
    """A label that had one value in the training rows."""

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return np.zeros((len(which), 1))


class PredictProbaLink(Link):
    """Any classifier, asked through `predict_proba`. It is given the label columns `seen`."""

    def __init__(self, model: Any, coding: Coding, seen: Indices) -> None:
        self._model = model
        self._coding = coding
        self._seen = seen

    def probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        inputs = self._coding.augment(take(rows.features, which), prefixes, self._seen)
        return np.asarray(self._model.predict_proba(inputs), dtype=np.float64)

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        cells = rows.features.shape[1] + prefixes.shape[1]
        probabilities = in_blocks(self.probabilities, cells, rows, which, prefixes)
        if np.isnan(probabilities).any():
            raise InputError(
                f"{type(self._model).__name__} gave NaN as a probability, "
                f"in link {prefixes.shape[1] + 1} of the chain."
            )
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(probabilities.clip(0, 1))
        return logs


def in_blocks(
    work: Callable[[Rows, Indices, Indices], Floats],
    cells_each: int,
    rows: Rows,
    which: Indices,
    prefixes: Indices,
) -> Floats:
    """`work(rows, which, prefixes)`, in bounded memory."""
    size = max(1, CELLS_PER_CALL // cells_each)
    if len(which) <= size:
        return work(rows, which, prefixes)
    blocks = (slice(start, start + size) for start in range(0, len(which), size))
    return np.concatenate([work(rows, which[block], prefixes[block]) for block in blocks])


def not_finite() -> InputError:
    return InputError(
        "The features contain NaN or infinity, which this model cannot take. "
        "Fill them in with preprocessor=SimpleImputer()."
    )
