"""A warning for links whose pipeline drops the columns of the earlier labels."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline

from core.chains.coding import Coding, Indices, Matrix, take
from core.chains.estimators.frames import as_pandas


def warn_of_blind_links(
    models: Sequence[Any], coding: Coding, features: Matrix, seen: Sequence[Indices]
) -> None:
    blind = [
        level + 1
        for level, model in enumerate(models)
        if not _sees_parents(model, coding, features, seen[level])
    ]
    if blind:
        warnings.warn(
            f"Link {', '.join(map(str, blind))} of the chain never sees its parent labels: the "
            "pipeline drops the columns that follow X's. Give its ColumnTransformer "
            "remainder='passthrough', or pass it as the chain's preprocessor.",
            stacklevel=5,
        )


def _sees_parents(model: Any, coding: Coding, features: Matrix, seen: Indices) -> bool:
    """False if a pipeline's steps give the same output whatever the earlier labels are."""
    while not isinstance(model, Pipeline):
        calibrated = getattr(model, "calibrated_classifiers_", None)
        model = calibrated[0].estimator if calibrated else getattr(model, "best_estimator_", None)
        if model is None:
            return True
    if len(model) < 2 or not len(seen):
        return True
    # One prefix for each label, in which only that is changed, and one with none changed.
    depth = len(coding.arities)
    prefixes = np.eye(depth + 1, depth, dtype=np.intp) * (np.array(coding.arities) > 1)
    made = coding.augment(take(features, np.zeros(len(prefixes), np.intp)), prefixes, seen)
    for _, step in model.steps[:-1]:
        # A sampler of imbalanced-learn acts only in a fit.
        if step not in (None, "passthrough") and not hasattr(step, "fit_resample"):
            made = step.transform(made)
    table = pd.DataFrame(made.toarray() if sparse.issparse(made) else as_pandas(made))
    return len(table.drop_duplicates()) > 1
