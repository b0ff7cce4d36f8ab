"""All the links of a fitted chain, with the linear ones read from their weights."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, SGDClassifier

from core.chains.coding import Coding, Floats, Matrix
from core.chains.extremes import Extremes
from core.chains.links import ConstantLink, Link, ModelLink, Rows, SigmoidLink, SoftmaxLink
from core.errors import InputError


class Cascade:
    """`models[j]` predicts label j from the features and the labels before it; None if constant."""

    def __init__(self, models: Sequence[Any], coding: Coding, n_features: int) -> None:
        self.coding = coding
        self.links: list[Link] = []
        weights, intercepts, column = [np.empty((n_features, 0))], [np.empty(0)], 0
        for level, model in enumerate(models):
            if model is None:
                self.links.append(ConstantLink())
            elif not _is_linear(model):
                self.links.append(ModelLink(model, coding))
            else:
                both = np.asarray(model.coef_, dtype=np.float64).T
                count = both.shape[1]
                weights.append(both[:n_features])
                intercepts.append(np.broadcast_to(model.intercept_, count))
                parts = slice(column, column + count), both[n_features:], coding
                self.links.append(SigmoidLink(*parts, level) if count == 1 else SoftmaxLink(*parts))
                column += count
        self._weights: Floats = np.hstack(weights)
        self._intercepts: Floats = np.concatenate(intercepts)

    @cached_property
    def extremes(self) -> Extremes:
        return Extremes(self.links, self.coding)

    def prepare(self, features: Matrix) -> Rows:
        """One matrix product gives every linear link's score for the features."""
        if not len(self._intercepts):
            return Rows(features, np.empty((features.shape[0], 0)))
        with np.errstate(invalid="ignore", over="ignore"):
            scores = np.asarray(features @ self._weights + self._intercepts, dtype=np.float64)
        if not np.isfinite(scores).all():
            raise InputError(
                "The features contain NaN or infinity, which a linear model cannot take. "
                "Fill them in with preprocessor=SimpleImputer()."
            )
        return Rows(features, scores)


def _is_linear(model: Any) -> bool:
    """Whether `predict_proba` is the sigmoid or softmax of `coef_`. A subclass may differ."""
    if type(model) is SGDClassifier:
        return bool(model.loss == "log_loss" and len(model.classes_) == 2)
    return type(model) in (LogisticRegression, LogisticRegressionCV, LinearDiscriminantAnalysis)
