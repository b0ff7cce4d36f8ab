"""Naive Bayes. Each input adds its own term to a score, so labels act as in a linear link."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import naive_bayes

from core.chains.coding import Coding, Floats, Indices, Matrix, dense
from core.chains.links.scalers import Scaler, scaled
from core.chains.links.scores import Linear
from core.errors import InputError

Columns = slice | Indices


@dataclass(frozen=True)
class Bayes(ABC):
    """A model whose terms are not linear in the inputs."""

    model: Any
    scalers: tuple[Scaler, ...] = ()

    def behind(self, scaler: Scaler) -> "Bayes":
        return replace(self, scalers=(scaler, *self.scalers))

    @abstractmethod
    def _constants(self) -> Floats:
        """Each class's score before any input."""

    @abstractmethod
    def _terms(self, inputs: Floats, columns: Columns, value: int) -> Floats:
        """What each cell of `inputs`, which are these columns, adds to one class's score."""

    def _sums(self, inputs: Matrix, columns: Columns) -> Floats:
        inputs, values = dense(inputs), range(len(self.model.classes_))
        return np.stack([self._terms(inputs, columns, v).sum(axis=1) for v in values], axis=1)

    def feature_part(self, features: Matrix) -> Floats:
        """(rows, scores), of features that are finite."""
        columns = slice(features.shape[1])
        inputs = scaled(dense(features), self.scalers, columns) if self.scalers else features
        return _log_odds(self._sums(inputs, columns) + self._constants())

    def label_weights(self, coding: Coding, seen: Indices, n_features: int, labels: int) -> Floats:
        """For the first `labels` in `coding.one_hot`.

        A label that a class never had can add -1e9. With a weight for each value, the other
        value's digits are not lost to that.
        """
        (parents, held), columns = coding.contents(seen), n_features + np.arange(len(seen))
        inputs, count = scaled(held, self.scalers, columns), len(self.model.classes_)
        terms = np.stack([self._terms(inputs, columns, v) for v in range(count)], axis=2)
        added = np.zeros((labels, len(held), count))
        np.add.at(added, parents, terms.swapaxes(0, 1))
        return _log_odds(added[np.arange(len(held)) < np.array(coding.arities)[:labels, None]])


class _Gaussian(Bayes):
    def _constants(self) -> Floats:
        spreads = [np.log(2 * np.pi * variances).sum() for variances in self.model.var_]
        constants: Floats = np.log(self.model.class_prior_) - np.array(spreads) / 2
        return constants

    def _terms(self, inputs: Floats, columns: Columns, value: int) -> Floats:
        terms: Floats = np.square(inputs - self.model.theta_[value, columns])
        terms /= -2 * self.model.var_[value, columns]
        return terms


class _Bernoulli(Bayes):
    def _log_off(self) -> Floats:
        logs: Floats = np.log(1 - np.exp(self.model.feature_log_prob_))
        return logs

    def _constants(self) -> Floats:
        constants: Floats = self.model.class_log_prior_ + self._log_off().sum(axis=1)
        return constants

    def _on(self, inputs: Matrix) -> Matrix:
        if (threshold := self.model.binarize) is None:
            return inputs
        return (dense(inputs) if threshold < 0 else inputs) > threshold

    def _weights(self, columns: Columns) -> Floats:
        weights: Floats = (self.model.feature_log_prob_ - self._log_off())[:, columns]
        return weights

    def _terms(self, inputs: Floats, columns: Columns, value: int) -> Floats:
        terms: Floats = self._on(inputs) * self._weights(columns)[value]
        return terms

    def _sums(self, inputs: Matrix, columns: Columns) -> Floats:
        # Sparse rows stay sparse.
        on = self._on(inputs if sparse.issparse(inputs) else dense(inputs))
        return np.asarray(on @ self._weights(columns).T)


class Categorical(Bayes):
    def _constants(self) -> Floats:
        return np.asarray(self.model.class_log_prior_)

    def _terms(self, inputs: Floats, columns: Columns, value: int) -> Floats:
        tables, terms = self.model.feature_log_prob_, np.empty(inputs.shape)
        for at, column in enumerate(np.arange(len(tables))[columns]):
            table, cells = tables[column][value], np.trunc(inputs[:, at])
            if (unknown := (cells < 0) | (cells >= len(table))).any():
                raise InputError(
                    f"Feature {column} is {cells[unknown][0]:g}, and CategoricalNB was fitted to "
                    f"the categories 0 to {len(table) - 1}."
                )
            terms[:, at] = table[cells.astype(np.intp)]
        return terms


_KINDS: dict[type, type[_Gaussian | _Bernoulli | Categorical]] = {
    naive_bayes.GaussianNB: _Gaussian,
    naive_bayes.BernoulliNB: _Bernoulli,
    naive_bayes.CategoricalNB: Categorical,
}


def read_bayes(model: Any) -> Bayes | Linear | None:
    if (kind := type(model)) in _KINDS:
        return _KINDS[kind](model)
    if kind not in (naive_bayes.MultinomialNB, naive_bayes.ComplementNB):
        return None
    # The complement model leaves the classes' frequencies out.
    priors = model.class_log_prior_ * (kind is naive_bayes.MultinomialNB)
    return Linear(_log_odds(model.feature_log_prob_.T), _log_odds(priors))


def _log_odds(scores: Floats) -> Floats:
    """The last axis has a score for each class. Those of two classes become one."""
    scores = np.asarray(scores, np.float64)
    return np.diff(scores) if scores.shape[-1] == 2 else scores
