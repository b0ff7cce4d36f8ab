"""Finding the known model inside a fitted estimator's searches, scalers and calibration."""

from typing import Any

from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline

from core.chains.models import linear, naive_bayes, networks, rbf, trees
from core.chains.models.base import KnownModel
from core.chains.models.scalers import Scaler

KINDS: tuple[type[KnownModel], ...] = (
    linear.LinearModel,
    naive_bayes.NaiveBayes,
    networks.Network,
    rbf.RbfMachine,
    trees.TreeModel,
)

# Folding a scaler into an intercept loses digits. Past a shift of this size, it loses too many.
LARGEST_SHIFT = 1e5


def recognise(estimator: Any) -> list[KnownModel] | None:
    """The models whose mean probabilities are its `predict_proba`. None if one is not known."""
    model, scalers = _unwrapped(estimator)
    if type(model) is CalibratedClassifierCV and model.method == "sigmoid":
        if len(model.classes_) != 2:
            return None
        parts = [_read_calibrated(part) for part in model.calibrated_classifiers_]
    else:
        parts = [_read(model)]
    known = [_behind(part, scalers) for part in parts if part is not None]
    return known if len(known) == len(parts) else None


def _read(model: Any) -> KnownModel | None:
    for kind in KINDS:
        if known := kind.read(model):
            return known
    return None


def _read_calibrated(part: Any) -> KnownModel | None:
    model, scalers = _unwrapped(part.estimator)
    if len(getattr(model, "classes_", ())) != 2:
        return None
    [sigmoid] = part.calibrators
    for kind in KINDS:
        if known := kind.read_calibrated(model, -float(sigmoid.a_), -float(sigmoid.b_)):
            return _behind(known, scalers)
    return None


def _unwrapped(model: Any) -> tuple[Any, list[Scaler]]:
    """The model inside searches and pipelines of scalers; and those scalers, outermost first."""
    scalers: list[Scaler] = []
    while True:
        if type(model) in (GridSearchCV, RandomizedSearchCV) and hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        elif type(model) is FrozenEstimator:
            model = model.estimator
        elif type(model) is Pipeline:
            found = _scalers_of(model)
            if found is None:
                return model, scalers
            scalers += found
            model = model[-1]
        else:
            return model, scalers


def _scalers_of(pipeline: Any) -> list[Scaler] | None:
    """All steps but the last. None if one of them cannot be folded into the model."""
    scalers = []
    for _, step in pipeline.steps[:-1]:
        if step in (None, "passthrough"):
            continue
        scaler = Scaler.of(step)
        if scaler is None or abs(scaler.shift).max() > LARGEST_SHIFT:
            return None
        scalers.append(scaler)
    return scalers


def _behind(model: KnownModel, scalers: list[Scaler]) -> KnownModel:
    for scaler in reversed(scalers):
        model = model.behind(scaler)
    return model
