"""Naive Bayes. Each input adds its own term to a score, so labels act as in a linear link.

The edges and the bound are therefore those of `AdditiveLink`.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import naive_bayes

from core.chains.coding import Floats, Indices, Matrix, dense
from core.chains.link import not_finite
from core.chains.models.base import FeatureParts, KnownModel, LinkInputs
from core.chains.models.linear import AdditiveLink, LinearModel
from core.chains.models.scalers import Scaler, scaled
from core.errors import InputError

Columns = slice | Indices


@dataclass(frozen=True)
class NaiveBayes(KnownModel):
    """A model whose terms are not linear in the inputs. The other two are read as linear models."""

    model: Any
    scalers: tuple[Scaler, ...] = ()

    @classmethod
    def read(cls, model: Any) -> KnownModel | None:
        kind = type(model)
        if kind is naive_bayes.GaussianNB:
            return _Gaussian(model)
        if kind is naive_bayes.BernoulliNB:
            return _Bernoulli(model)
        if kind is naive_bayes.CategoricalNB:
            return _Categorical(model)
        if kind is naive_bayes.MultinomialNB:
            priors = model.class_log_prior_
        elif kind is naive_bayes.ComplementNB:
            priors = np.zeros(len(model.classes_))  # it leaves the classes' frequencies out
        else:
            return None
        return LinearModel(_log_odds(model.feature_log_prob_.T), _log_odds(priors))

    def behind(self, scaler: Scaler) -> "NaiveBayes":
        return replace(self, scalers=(scaler, *self.scalers))

    def link(self, inputs: LinkInputs, first_column: int) -> "BayesLink":
        return BayesLink(self, inputs, first_column)

    def feature_part(self, features: Matrix) -> Floats:
        """(rows, scores), of features that are finite."""
        columns = slice(features.shape[1])
        if self.scalers:
            features = scaled(dense(features), self.scalers, columns)
        return _log_odds(self._sums(features, columns) + self._constants())

    def label_weights(self, inputs: LinkInputs) -> Floats:
        """[slot, score]: what each value of each earlier label adds.

        A value that a class never had can add -1e9. With one weight for both of two values, the
        other value's digits would be lost to that.
        """
        parents, cells = inputs.coding.contents(inputs.seen)
        columns = inputs.n_features + np.arange(len(inputs.seen))
        cells = scaled(cells, self.scalers, columns)
        classes = range(len(self.model.classes_))
        terms = np.stack([self._terms(cells, columns, each) for each in classes], axis=2)
        # [label, value, class], with as many values as the label that has most.
        added = np.zeros((inputs.n_labels, len(cells), len(classes)))
        np.add.at(added, parents, terms.swapaxes(0, 1))
        arities = np.array(inputs.coding.arities)[: inputs.n_labels]
        exists = np.arange(len(cells)) < arities[:, None]
        return _log_odds(added[exists])

    @abstractmethod
    def _constants(self) -> Floats:
        """Each class's score before any input."""

    @abstractmethod
    def _terms(self, cells: Floats, columns: Columns, class_index: int) -> Floats:
        """What each of the `cells`, which are in these columns, adds to one class's score."""

    def _sums(self, cells: Matrix, columns: Columns) -> Floats:
        """(rows, classes) sums of the terms."""
        cells = dense(cells)
        classes = range(len(self.model.classes_))
        return np.stack([self._terms(cells, columns, each).sum(axis=1) for each in classes], axis=1)


class _Gaussian(NaiveBayes):
    def _constants(self) -> Floats:
        spreads = [np.log(2 * np.pi * variances).sum() for variances in self.model.var_]
        constants: Floats = np.log(self.model.class_prior_) - np.array(spreads) / 2
        return constants

    def _terms(self, cells: Floats, columns: Columns, class_index: int) -> Floats:
        terms: Floats = np.square(cells - self.model.theta_[class_index, columns])
        terms /= -2 * self.model.var_[class_index, columns]
        return terms


class _Bernoulli(NaiveBayes):
    def _log_off(self) -> Floats:
        logs: Floats = np.log(1 - np.exp(self.model.feature_log_prob_))
        return logs

    def _constants(self) -> Floats:
        constants: Floats = self.model.class_log_prior_ + self._log_off().sum(axis=1)
        return constants

    def _binarised(self, cells: Matrix) -> Matrix:
        """Sparse rows stay sparse, unless the threshold turns their zeros on."""
        threshold = self.model.binarize
        if threshold is None:
            return cells
        if threshold < 0:
            cells = dense(cells)
        return cells > threshold

    def _weights(self, columns: Columns) -> Floats:
        weights: Floats = (self.model.feature_log_prob_ - self._log_off())[:, columns]
        return weights

    def _terms(self, cells: Floats, columns: Columns, class_index: int) -> Floats:
        terms: Floats = self._binarised(cells) * self._weights(columns)[class_index]
        return terms

    def _sums(self, cells: Matrix, columns: Columns) -> Floats:
        if not sparse.issparse(cells):
            cells = dense(cells)
        return np.asarray(self._binarised(cells) @ self._weights(columns).T)


class _Categorical(NaiveBayes):
    def made_up_features(self, noise: Floats) -> Floats:
        return np.zeros_like(noise)  # the one category that every feature has

    def _constants(self) -> Floats:
        return np.asarray(self.model.class_log_prior_)

    def _terms(self, cells: Floats, columns: Columns, class_index: int) -> Floats:
        tables = self.model.feature_log_prob_
        terms = np.empty(cells.shape)
        for at, column in enumerate(np.arange(len(tables))[columns]):
            table = tables[column][class_index]
            categories = np.trunc(cells[:, at])
            unknown = (categories < 0) | (categories >= len(table))
            if unknown.any():
                raise InputError(
                    f"Feature {column} is {categories[unknown][0]:g}, and CategoricalNB was fitted "
                    f"to the categories 0 to {len(table) - 1}."
                )
            terms[:, at] = table[categories.astype(np.intp)]
        return terms


class BayesLink(AdditiveLink):
    def __init__(self, model: NaiveBayes, inputs: LinkInputs, first_column: int) -> None:
        weights = model.label_weights(inputs)
        super().__init__(weights, inputs.coding.one_hot, inputs.n_labels, first_column)
        self.model = model

    @classmethod
    def feature_parts(cls, links: Sequence[Self]) -> list[FeatureParts]:
        return [_BayesParts(links)]


class _BayesParts(FeatureParts):
    def __init__(self, links: Sequence[BayesLink]) -> None:
        self._links = links

    def fill(self, features: Matrix, scores: Floats) -> None:
        # A threshold would hide a NaN, which other models pass on to their scores.
        cells = features.data if sparse.issparse(features) else features
        if not np.isfinite(cells).all():
            raise not_finite()
        for link in self._links:
            scores[:, link.columns] = link.model.feature_part(features)


def _log_odds(scores: Floats) -> Floats:
    """The last axis has a score for each class. Those of two classes become one."""
    scores = np.asarray(scores, np.float64)
    return np.diff(scores) if scores.shape[-1] == 2 else scores
