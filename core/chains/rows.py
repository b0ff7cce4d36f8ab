"""The forms in which rows of features arrive."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from core.errors import InputError


def check_takes_columns(estimator: Any, X: Any) -> None:
    """Earlier labels reach a link as more columns, which a vectoriser of texts would not take."""
    first = estimator
    while isinstance(first, Pipeline):
        first = first[0]
    vectoriser = hasattr(first, "__sklearn_tags__") and not get_tags(first).input_tags.two_d_array
    listed = isinstance(X, list | tuple) or getattr(X, "ndim", None) == 1
    if vectoriser or (listed and isinstance(next(iter(X), None), str)):
        raise InputError(
            "The base model must take columns of numbers, not texts, as each link is also given "
            "the earlier labels. Pass the vectoriser as preprocessor=TfidfVectorizer(), and the "
            "classifier alone as the estimator."
        )


def as_one_row(row: Any, fitted: Any) -> Any:
    """`X[i]`, `X[i:i + 1]` or `X.iloc[i]`, as an X of the form that `fitted` was trained on."""
    if not hasattr(fitted, "n_features_in_"):  # documents, which have no columns
        return row if isinstance(row, list | tuple | np.ndarray | pd.Series) else [row]
    names = getattr(fitted, "feature_names_in_", None)
    if isinstance(row, Mapping | pd.Series):
        frame = pd.Series(row).to_frame().T.infer_objects()
        return frame if names is not None else frame.set_axis(range(len(row)), axis=1)
    if isinstance(row, pd.DataFrame) or sparse.issparse(row):
        return row.reshape(1, -1) if row.ndim == 1 else row
    cells = np.atleast_2d(row if isinstance(row, np.ndarray) else np.array(row, dtype=object))
    if names is None or cells.shape[1:] != names.shape:
        return cells
    return pd.DataFrame(cells, columns=names).infer_objects()
