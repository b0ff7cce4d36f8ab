"""A chain's links: each gives P(next value | row, prefix), by the quickest exact route."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import getitem
from typing import Any

import numpy as np

from core.chains.coding import Coding, Floats, Indices, Matrix, take
from core.chains.links.heads import Head, Sigmoid, Softmax
from core.errors import InputError
from core.searching.prefixes import Prefix
from core.searching.tree import LogEdges

# Feature cells handed to a model at a time, which bounds the memory of a wide level.
CELLS_PER_CALL = 2_000_000


@dataclass(frozen=True)
class Rows:
    """Rows ready for the links: their features, and what the quick links have made of those."""

    features: Matrix
    scores: Floats

    def only(self, rows: Indices | list[int]) -> "Rows":
        return Rows(take(self.features, rows), self.scores[rows])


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

    def probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        given = self._coding.augment(take(rows.features, which), prefixes, self._seen)
        return np.asarray(self._model.predict_proba(given), dtype=np.float64)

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


class ScoredLink(Link):
    """A model that is read from its parameters: some scores, of which its `head` makes edges."""

    head: type[Head]

    @property
    @abstractmethod
    def widths(self) -> tuple[int, ...]:
        """The sizes of any hidden layers, and last the number of scores."""

    @abstractmethod
    def scores(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        """(n, scores), for row `which[i]` under `prefixes[i]`."""

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return self.head.logs(self.scores(rows, which, prefixes))


class SoftmaxLink(ScoredLink):
    """One score per value, to which each label adds its part: `columns` of `Rows.scores` first."""

    head: type[Head] = Softmax

    def __init__(self, columns: slice, label_weights: Floats, coding: Coding) -> None:
        self.columns, self.label_weights, self._coding = columns, label_weights, coding

    @property
    def widths(self) -> tuple[int, ...]:
        return (self.label_weights.shape[1],)

    def by_slot(self) -> Floats:
        """What each value of each label adds to each score."""
        return self._coding.by_slot(self.label_weights)

    def scores(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return rows.scores[which, self.columns] + self._coding.encode(prefixes) @ self.label_weights


class SigmoidLink(SoftmaxLink):
    """The two-valued case: a single score, and so monotone in it."""

    head = Sigmoid

    def __init__(self, columns: slice, label_weights: Floats, coding: Coding, level: int) -> None:
        super().__init__(columns, label_weights, coding)
        self._level = level

    @cached_property
    def added(self) -> list[list[float]]:
        """For each parent, what each of its values adds to the score."""
        return self._coding.by_value(self.label_weights[:, 0], self._level)

    def log_edges(self, row: Rows, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        # A search asks for a prefix or two at a time, where plain Python beats numpy tenfold.
        start, added = row.scores.item(self.columns.start), self.added
        return [two_edges(sum(map(getitem, added, prefix), start)) for prefix in prefixes]


class AveragedLink(Link):
    """The mean of several calibrated models. It is not monotone in any one score."""

    def __init__(self, parts: Sequence[ScoredLink]) -> None:
        self._parts = parts

    @property
    def parts(self) -> Sequence[ScoredLink]:
        return self._parts

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        logs = [part.log_probabilities(rows, which, prefixes) for part in self._parts]
        mean: Floats = np.minimum(np.logaddexp.reduce(logs) - math.log(len(logs)), 0)
        return mean


def parts_of(link: Link) -> Sequence[ScoredLink]:
    """The models that were read for a link. It gives their mean."""
    if isinstance(link, AveragedLink):
        return link.parts
    return [link] if isinstance(link, ScoredLink) else []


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


def two_edges(score: float) -> LogEdges:
    """From the score itself: the logarithm of a rounded probability would reach -inf."""
    likelier = -math.log1p(math.exp(-abs(score)))
    return (likelier - score, likelier) if score > 0 else (likelier, likelier + score)
