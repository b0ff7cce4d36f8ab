"""Linear models: the features and each earlier label add their own parts to the scores.

So their ranges are exact: each label that is still open adds the least or the most that it can.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import getitem
from typing import Any, Self, TypeGuard

import numpy as np
from sklearn import linear_model, svm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core.chains.coding import Coding, Floats, Indices, Matrix, dense
from core.chains.link import Link, Rows
from core.chains.models.base import (
    FeatureParts,
    KnownModel,
    LinkInputs,
    Ranges,
    ScoredLink,
    ScoreRanges,
    all_columns,
)
from core.chains.models.heads import Sigmoid, odds_head
from core.chains.models.scalers import Scaler
from core.chains.slots import Slots, suffix_sums
from core.searching.linear import sigmoid_edges
from core.searching.prefixes import Prefix
from core.searching.tree import LogEdges

_LOGISTIC = (
    linear_model.LogisticRegression,
    linear_model.LogisticRegressionCV,
    LinearDiscriminantAnalysis,
)
_LINEAR = (*_LOGISTIC, linear_model.SGDClassifier, linear_model.RidgeClassifier, svm.LinearSVC)


@dataclass(frozen=True)
class LinearModel(KnownModel):
    """Scores of `inputs @ weights + intercepts`: one for two values, else one for each value."""

    weights: Floats
    intercepts: Floats

    @classmethod
    def read(cls, model: Any) -> "LinearModel | None":
        if type(model) is linear_model.SGDClassifier:
            logistic = model.loss == "log_loss" and len(model.classes_) == 2
        else:
            logistic = type(model) in _LOGISTIC
        return cls._decision_of(model) if logistic else None

    @classmethod
    def read_calibrated(cls, model: Any, slope: float, offset: float) -> "LinearModel | None":
        linear_svm = type(model) in (svm.SVC, svm.NuSVC) and model.kernel == "linear"
        if type(model) not in _LINEAR and not linear_svm:
            return None
        decision = cls._decision_of(model)
        return cls(slope * decision.weights, slope * decision.intercepts + offset)

    @classmethod
    def _decision_of(cls, model: Any) -> "LinearModel":
        weights = np.atleast_2d(dense(model.coef_)).T
        intercepts = np.broadcast_to(model.intercept_, weights.shape[1]).astype(float)
        return cls(weights, intercepts)

    def behind(self, scaler: Scaler) -> "LinearModel":
        weights = self.weights * scaler.scale[:, None]
        return LinearModel(weights, self.intercepts + scaler.shift @ self.weights)

    def link(self, inputs: LinkInputs, first_column: int) -> "LinearLink":
        return LinearLink(self, inputs, first_column)


class AdditiveLink(ScoredLink):
    """A link whose scores are its columns of `Rows.scores`, plus a part for each earlier label.

    `label_weights` has a line for each column that the `coding` gives the first `n_labels` labels.
    """

    def __init__(
        self, label_weights: Floats, coding: Coding, n_labels: int, first_column: int
    ) -> None:
        width = label_weights.shape[1]
        self.head = odds_head(width)
        self.widths = (width,)
        self.columns = slice(first_column, first_column + width)
        self._label_weights = label_weights
        self._coding = coding
        self._n_labels = n_labels

    def by_slot(self) -> Floats:
        """[slot, score]: what each value of each label adds to each score."""
        return self._coding.by_slot(self._label_weights)

    @cached_property
    def added(self) -> list[list[float]]:
        """[label][value]: what each value of each earlier label adds to the first score."""
        return self._coding.by_value(self._label_weights[:, 0], self._n_labels)

    @cached_property
    def _weighted_columns(self) -> Indices:
        """In a long, thin chain, these are a few among hundreds."""
        return np.flatnonzero(self._label_weights.any(axis=1))

    def scores(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        seen = self._weighted_columns
        label_part = self._coding.encode(prefixes, seen) @ self._label_weights[seen]
        return rows.scores[which, self.columns] + label_part

    def log_edges(self, row: Rows, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        if self.head is not Sigmoid:
            return super().log_edges(row, prefixes)
        # A search asks for a prefix or two at a time, where plain Python beats numpy tenfold.
        feature_part = row.scores.item(self.columns.start)
        added = self.added
        return [sigmoid_edges(sum(map(getitem, added, p), feature_part)) for p in prefixes]

    @classmethod
    def ranges(cls, links: Sequence[Self], levels: Sequence[int], slots: Slots) -> ScoreRanges:
        return _AdditiveRanges(links, levels[-1], slots)


class LinearLink(AdditiveLink):
    """An additive link that is linear in the features too."""

    def __init__(self, model: LinearModel, inputs: LinkInputs, first_column: int) -> None:
        label_weights = inputs.over_all_labels(model.weights[inputs.n_features :])
        super().__init__(label_weights, inputs.coding, inputs.n_labels, first_column)
        self.feature_weights = model.weights[: inputs.n_features]
        self.intercepts = model.intercepts

    @classmethod
    def feature_parts(cls, links: Sequence[Self]) -> list[FeatureParts]:
        return [_LinearParts(links)]


def has_linear_odds(link: Link) -> TypeGuard[AdditiveLink]:
    """Whether the link has two values, and each earlier label adds its part to their log odds."""
    return isinstance(link, AdditiveLink) and link.head is Sigmoid


def slot_weights(links: Sequence[AdditiveLink], n_labels: int, slots: Slots) -> Floats:
    """[slot, score]: what the first labels' values add to these links' scores, end to end."""
    return np.hstack([link.by_slot()[: slots.starts[n_labels]] for link in links])


class _LinearParts(FeatureParts):
    """One matrix product serves all the links."""

    def __init__(self, links: Sequence[LinearLink]) -> None:
        self._columns = all_columns(links)
        self._weights = np.hstack([link.feature_weights for link in links])
        self._intercepts = np.concatenate([link.intercepts for link in links])

    def fill(self, features: Matrix, scores: Floats) -> None:
        scores[:, self._columns] = features @ self._weights + self._intercepts


class _AdditiveRanges(ScoreRanges):
    def __init__(self, links: Sequence[AdditiveLink], n_labels: int, slots: Slots) -> None:
        self._slots = slots
        [self._width] = links[0].widths
        self._columns = all_columns(links)
        self._weights = slot_weights(links, n_labels, slots)
        least = np.zeros((n_labels + 1, len(self._columns)))
        most = np.zeros_like(least)
        for label in range(n_labels):
            own = self._weights[slots.of_label(label)]
            least[label] = own.min(axis=0)
            most[label] = own.max(axis=0)
        # [k, score]: what the labels from k on can add together.
        self._least = suffix_sums(least)
        self._most = suffix_sums(most)

    def of_row(self, row: Rows) -> Ranges:
        feature_parts = row.scores[0, self._columns]
        lowest = self._least + feature_parts
        highest = self._most + feature_parts

        def ranges(prefix: Prefix, links: slice) -> tuple[Floats, Floats]:
            level = len(prefix)
            scores = slice(links.start * self._width, links.stop * self._width)
            taken = self._slots.taken(prefix)
            decided = taken @ self._weights[: len(taken), scores]
            return decided + lowest[level, scores], decided + highest[level, scores]

        return ranges
