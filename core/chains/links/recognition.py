"""A fitted model's score, from its parameters. Only exact types count: a subclass may differ."""

from typing import Any

import numpy as np
from sklearn import linear_model, model_selection, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from core.chains.coding import dense
from core.chains.links.bayes import Bayes, read_bayes
from core.chains.links.networks import Network, read_network
from core.chains.links.scalers import Scaler
from core.chains.links.scores import Linear, Radial
from core.chains.links.trees import Trees, read_trees

_LOGISTIC = (
    linear_model.LogisticRegression,
    linear_model.LogisticRegressionCV,
    LinearDiscriminantAnalysis,
)
_LINEAR = (*_LOGISTIC, linear_model.SGDClassifier, linear_model.RidgeClassifier, svm.LinearSVC)
_SEARCHES = (model_selection.GridSearchCV, model_selection.RandomizedSearchCV)
# Folding a centre into the intercept loses digits; past so many spreads from 0, too many.
LARGEST_SHIFT = 1e5

Score = Linear | Radial | Trees | Network | Bayes


def scores_of(model: Any) -> list[Score] | None:
    """Scores that give `predict_proba`, or whose probabilities average to it. None if unknown."""
    model, scalers = _unwrapped(model)
    two = len(getattr(model, "classes_", ())) == 2
    if type(model) is CalibratedClassifierCV and two and model.method == "sigmoid":
        scores = [_calibrated(part) for part in model.calibrated_classifiers_]
    elif type(model) in _LOGISTIC or (
        type(model) is linear_model.SGDClassifier and two and model.loss == "log_loss"
    ):
        scores = [_decision(model)]
    elif (trees := read_trees(model)) is not None:
        # The exponential loss learns half the log odds.
        halved = getattr(model, "loss", None) == "exponential"
        scores = [trees.calibrated(2, 0) if halved else trees]
    else:
        scores = [read_network(model) or read_bayes(model)]
    known = [_behind(score, scalers) for score in scores if score is not None]
    return known if len(known) == len(scores) else None


def _calibrated(part: Any) -> Score | None:
    model, scalers = _unwrapped(part.estimator)
    if len(getattr(model, "classes_", ())) != 2 or (score := _decision(model)) is None:
        return None
    [sigmoid] = part.calibrators
    return _behind(score.calibrated(-float(sigmoid.a_), -float(sigmoid.b_)), scalers)


def _decision(model: Any) -> Linear | Radial | Trees | None:
    """What a calibrator is given."""
    kernel = model.kernel if type(model) in (svm.SVC, svm.NuSVC) else None
    if type(model) in _LINEAR or kernel == "linear":
        weights = np.atleast_2d(dense(model.coef_)).T
        return Linear(weights, np.broadcast_to(model.intercept_, weights.shape[1]).astype(float))
    if kernel == "rbf":
        width = model.support_vectors_.shape[1]
        weights, intercept = dense(model.dual_coef_).ravel(), float(model.intercept_[0])
        scaling = np.ones(width), np.zeros(width)
        return Radial(model.support_vectors_, weights, intercept, float(model._gamma), *scaling)
    return read_trees(model)


def _unwrapped(model: Any) -> tuple[Any, list[Scaler]]:
    """The model inside searches and pipelines of scalers; and those scalers, outermost first."""
    scalers: list[Scaler] = []
    while True:
        if type(model) in _SEARCHES and hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        elif type(model) is FrozenEstimator:
            model = model.estimator
        elif type(model) is Pipeline:
            steps = [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
            found = list(filter(None, map(Scaler.of, steps)))
            if len(found) < len(steps) or any(abs(s.shift).max() > LARGEST_SHIFT for s in found):
                return model, scalers
            model, scalers = model[-1], scalers + found
        else:
            return model, scalers


def _behind(score: Score, scalers: list[Scaler]) -> Score:
    for scaler in reversed(scalers):
        score = score.behind(scaler)
    return score
