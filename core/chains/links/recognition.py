"""A fitted model's score, from its parameters. Only exact types count: a subclass may differ."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import linear_model, model_selection, preprocessing, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from core.chains.coding import Floats, Indices

_LOGISTIC = (
    linear_model.LogisticRegression,
    linear_model.LogisticRegressionCV,
    LinearDiscriminantAnalysis,
)
_LINEAR = (*_LOGISTIC, linear_model.SGDClassifier, linear_model.RidgeClassifier, svm.LinearSVC)
_SEARCHES = (model_selection.GridSearchCV, model_selection.RandomizedSearchCV)
# Folding a centre into the intercept loses digits; past so many spreads from 0, too many.
LARGEST_SHIFT = 1e5


@dataclass(frozen=True)
class Linear:
    """Scores of `inputs @ weights + intercepts`: one for two values, else one per value."""

    weights: Floats
    intercepts: Floats

    def behind(self, scale: Floats, shift: Floats) -> "Linear":
        return Linear(self.weights * scale[:, None], self.intercepts + shift @ self.weights)

    def calibrated(self, slope: float, offset: float) -> "Linear":
        return Linear(slope * self.weights, slope * self.intercepts + offset)

    def among(self, inputs: Indices, count: int) -> "Linear":
        """The same score of `count` inputs, of which it sees only `inputs`."""
        return Linear(_spread(self.weights.T, inputs, count).T, self.intercepts)


@dataclass(frozen=True)
class Radial:
    """A score of Σ weight · exp(−gamma · |inputs · scale + shift − vector|²) + intercept."""

    vectors: Any
    weights: Floats
    intercept: float
    gamma: float
    scale: Floats
    shift: Floats

    def behind(self, scale: Floats, shift: Floats) -> "Radial":
        return replace(self, scale=scale * self.scale, shift=shift * self.scale + self.shift)

    def calibrated(self, slope: float, offset: float) -> "Radial":
        return replace(
            self, weights=slope * self.weights, intercept=slope * self.intercept + offset
        )

    def among(self, inputs: Indices, count: int) -> "Radial":
        scale, shift = (_spread(part[None], inputs, count)[0] for part in (self.scale, self.shift))
        return replace(self, vectors=_spread(self.vectors, inputs, count), scale=scale, shift=shift)


def _spread(matrix: Any, columns: Indices, count: int) -> Any:
    """With its columns moved to these places, and 0 in the others."""
    if len(columns) == count:
        return matrix
    return matrix @ sparse.eye_array(count, format="csr")[columns]


Score = Linear | Radial


def log_odds(model: Any) -> list[Score] | None:
    """Scores whose sigmoid or softmax is `predict_proba`, or averages to it. None if unknown."""
    model, scalings = _unwrapped(model)
    scores: list[Score | None] = [None]
    two = len(getattr(model, "classes_", ())) == 2
    if type(model) is CalibratedClassifierCV and two and model.method == "sigmoid":
        scores = [_calibrated(part) for part in model.calibrated_classifiers_]
    elif type(model) in _LOGISTIC or (
        type(model) is linear_model.SGDClassifier and two and model.loss == "log_loss"
    ):
        scores = [_decision(model)]
    known = [_behind(score, scalings) for score in scores if score is not None]
    return known if len(known) == len(scores) else None


def _calibrated(part: Any) -> Score | None:
    model, scalings = _unwrapped(part.estimator)
    if len(getattr(model, "classes_", ())) != 2 or (score := _decision(model)) is None:
        return None
    [sigmoid] = part.calibrators
    return _behind(score, scalings).calibrated(-float(sigmoid.a_), -float(sigmoid.b_))


def _decision(model: Any) -> Score | None:
    kernel = model.kernel if type(model) in (svm.SVC, svm.NuSVC) else None
    if type(model) in _LINEAR or kernel == "linear":
        weights = np.atleast_2d(_dense(model.coef_)).T
        return Linear(weights, np.broadcast_to(model.intercept_, weights.shape[1]).astype(float))
    if kernel == "rbf":
        width = model.support_vectors_.shape[1]
        weights, intercept = _dense(model.dual_coef_).ravel(), float(model.intercept_[0])
        scaling = np.ones(width), np.zeros(width)
        return Radial(model.support_vectors_, weights, intercept, float(model._gamma), *scaling)
    return None


def _unwrapped(model: Any) -> tuple[Any, list[tuple[Floats, Floats]]]:
    """The model inside searches and pipelines of scalers; and those scalings, outermost first."""
    scalings: list[tuple[Floats, Floats]] = []
    while True:
        if type(model) in _SEARCHES and hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        elif type(model) is FrozenEstimator:
            model = model.estimator
        elif type(model) is Pipeline:
            steps = [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
            found = list(filter(None, map(_scaling, steps)))
            if len(found) < len(steps) or any(abs(s).max() > LARGEST_SHIFT for _, s in found):
                return model, scalings
            model, scalings = model[-1], scalings + found
        else:
            return model, scalings


def _scaling(step: Any) -> tuple[Floats, Floats] | None:
    """As `inputs * scale + shift`."""
    kind = type(step)
    if getattr(step, "clip", False):
        return None
    if kind is preprocessing.MinMaxScaler:
        return step.scale_, step.min_
    if kind is preprocessing.StandardScaler:
        centre, spread = step.mean_ if step.with_mean else None, step.scale_
    elif kind is preprocessing.RobustScaler:
        centre, spread = step.center_, step.scale_
    elif kind is preprocessing.MaxAbsScaler:
        centre, spread = None, step.scale_
    else:
        return None
    scale = np.ones(step.n_features_in_) / (1 if spread is None else spread)
    return scale, -scale * (0 if centre is None else centre)


def _behind(score: Score, scalings: list[tuple[Floats, Floats]]) -> Score:
    for scaling in reversed(scalings):
        score = score.behind(*scaling)
    return score


def _dense(matrix: Any) -> Floats:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=np.float64)
