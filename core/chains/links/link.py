"""A chain's links: each gives P(next value | row, prefix), by the quickest exact route."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import getitem
from typing import Any

import numpy as np
from scipy.special import log_softmax

from core.chains.coding import Coding, Floats, Indices, Matrix, take
from core.errors import InputError
from core.search.prefixes import Prefix
from core.search.tree import LogEdges

# Feature cells handed to a model at a time, which bounds the memory of a wide level.
CELLS_PER_CALL = 2_000_000
_SIGNS = np.array([-1.0, 1.0])


@dataclass(frozen=True)
class Rows:
    """Rows ready for the links: their features, and what the quick links have made of those."""

    features: Matrix
    scores: Floats


class Link(ABC):
    @abstractmethod
    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        """(n, values) logarithms, for row `which[i]` under `prefixes[i]`."""

    def log_edges(self, row: Rows, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        """The same for a single row, in the form that a search uses."""
        which, table = np.zeros(len(prefixes), np.intp), np.array(prefixes, dtype=np.intp)
        return list(map(tuple, self.log_probabilities(row, which, table).tolist()))


class ConstantLink(Link):
    """A label that had one value in the training rows."""

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return np.zeros((len(which), 1))


class ModelLink(Link):
    """Any classifier, asked through `predict_proba`."""

    def __init__(self, model: Any, coding: Coding, seen: Indices) -> None:
        self._model, self._coding, self._seen = model, coding, seen

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        size = max(1, CELLS_PER_CALL // (rows.features.shape[1] + prefixes.shape[1]))
        blocks = []
        for start in range(0, len(which), size):
            block = slice(start, start + size)
            given = self._coding.augment(
                take(rows.features, which[block]), prefixes[block], self._seen
            )
            blocks.append(self._model.predict_proba(given))
        probabilities = np.concatenate(blocks, dtype=np.float64)
        if np.isnan(probabilities).any():
            raise InputError(
                f"{type(self._model).__name__} gave NaN as a probability, "
                f"in link {prefixes.shape[1] + 1} of the chain."
            )
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(probabilities.clip(0, 1))
        return logs


class SoftmaxLink(Link):
    """A linear model with one score per value: `columns` of `Rows.scores`, plus the prefix's."""

    def __init__(self, columns: slice, label_weights: Floats, coding: Coding) -> None:
        self.columns, self.label_weights, self._coding = columns, label_weights, coding

    def _scores(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return rows.scores[which, self.columns] + self._coding.encode(prefixes) @ self.label_weights

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        logs: Floats = log_softmax(self._scores(rows, which, prefixes), axis=1)
        return logs


class SigmoidLink(SoftmaxLink):
    """The two-valued case: a single score, and so monotone in it."""

    def __init__(self, columns: slice, label_weights: Floats, coding: Coding, level: int) -> None:
        super().__init__(columns, label_weights, coding)
        self._level = level

    @cached_property
    def added(self) -> list[list[float]]:
        """For each parent, what each of its values adds to the score."""
        return self._coding.by_value(self.label_weights[:, 0], self._level)

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return log_sigmoids(self._scores(rows, which, prefixes)[:, 0])

    def log_edges(self, row: Rows, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        # A search asks for a prefix or two at a time, where plain Python beats numpy tenfold.
        start, added = row.scores.item(self.columns.start), self.added
        return [_log_sigmoids(sum(map(getitem, added, prefix), start)) for prefix in prefixes]


class AveragedLink(Link):
    """The mean of several calibrated models. It is not monotone in any one score."""

    def __init__(self, parts: Sequence[Link]) -> None:
        self._parts = parts

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        logs = [part.log_probabilities(rows, which, prefixes) for part in self._parts]
        mean: Floats = np.minimum(np.logaddexp.reduce(logs) - math.log(len(logs)), 0)
        return mean


def log_sigmoids(scores: Floats) -> Floats:
    """(n, 2) logarithms of P(0) and P(1)."""
    logs: Floats = np.minimum(scores[:, None] * _SIGNS, 0)
    logs -= np.log1p(np.exp(-np.abs(scores)))[:, None]
    return logs


def _log_sigmoids(score: float) -> LogEdges:
    """From the score itself: the logarithm of a rounded probability would reach -inf."""
    likelier = -math.log1p(math.exp(-abs(score)))
    return (likelier - score, likelier) if score > 0 else (likelier, likelier + score)
