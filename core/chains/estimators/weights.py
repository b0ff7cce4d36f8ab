"""Handing the rows' weights to a model, wherever in it they belong."""

from inspect import Parameter, signature
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from core.chains.coding import Floats
from core.errors import InputError

WEIGHT = "sample_weight"


def checked_weights(given: Any, n_rows: int) -> Floats:
    try:
        weights = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"sample_weight is a number for each row, not {given!r:.60}.") from None
    if weights.shape not in ((), (n_rows,)):
        raise InputError(f"X has {n_rows} rows, and sample_weight has the shape {weights.shape}.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("sample_weight has a weight that is negative, infinite or NaN.")
    if not weights.any():
        raise InputError("sample_weight is zero for every row, so there is nothing to fit.")
    return np.full(n_rows, weights)


def weight_arguments(model: Any, weights: Floats | None) -> dict[str, Floats]:
    """The keyword arguments of `model.fit` that hand the weights to each part that takes any."""
    if weights is None:
        return {}
    keywords = _keywords(model)
    if keywords and get_config()["enable_metadata_routing"]:
        return {WEIGHT: weights}
    return dict.fromkeys(keywords, weights)


def check_weighable(classifier: Any) -> None:
    while isinstance(classifier, Pipeline):
        classifier = classifier[-1]
    if not _keywords(classifier):
        raise InputError(
            f"{type(classifier).__name__} takes no sample_weight. Choose another base model, or "
            "repeat the rows."
        )


def _keywords(model: Any) -> list[str]:
    if model is None or isinstance(model, str):  # a pipeline's step that is switched off
        return []
    if has_fit_parameter(model, WEIGHT) or isinstance(model, VotingClassifier | StackingClassifier):
        return [WEIGHT]
    if isinstance(model, Pipeline):
        return [f"{name}__{keyword}" for name, step in model.steps for keyword in _keywords(step)]
    # A grid search hands its keywords on to the model inside.
    kinds = [parameter.kind for parameter in signature(model.fit).parameters.values()]
    return _keywords(getattr(model, "estimator", None)) if Parameter.VAR_KEYWORD in kinds else []
