"""Data frames of any library. Inside the estimators they are pandas', with their columns' names."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.pipeline import Pipeline

from core.errors import InputError


def as_pandas(given: Any) -> Any:
    """A frame or a column of polars, Arrow and the like as pandas'; anything else as it is."""
    # Narwhals would pass an array through as well, but only after trying every library.
    if isinstance(given, pd.DataFrame | pd.Series | np.ndarray):
        return given
    if isinstance(given, pa.RecordBatch | pa.Array):  # the two that narwhals does not take
        return given.to_pandas()
    wrapped = nw.from_native(given, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        raise InputError("This is a lazy frame, which has no rows yet. Collect it first.")
    return wrapped.to_pandas() if isinstance(wrapped, nw.DataFrame | nw.Series) else given


def for_transformers(X: Any) -> Any:
    """A frame of polars stays as it is: scikit-learn takes it, and a user's step may expect it."""
    return X if nw.dependencies.is_polars_dataframe(X) else as_pandas(X)


def in_order(X: Any, names: list[str]) -> Any:
    """A frame of pandas or polars that has just these columns, in their order."""
    given = list(getattr(X, "columns", names))
    return X[names] if given != names and set(given) == set(names) else X


def checked_frame(X: pd.DataFrame) -> pd.DataFrame:
    """Check a frame that the links get as it is, as `check_array` checks an array."""
    if not len(X):
        raise InputError("X has no rows.")
    return X.astype({name: np.float64 for name, kind in X.dtypes.items() if kind == np.float32})


def categories_of(X: Any) -> dict[Any, list[Any]]:
    """The categories of each categorical column, if X is a pandas frame."""
    kinds = X.dtypes.items() if isinstance(X, pd.DataFrame) else ()
    return {n: list(kind.categories) for n, kind in kinds if isinstance(kind, pd.CategoricalDtype)}


def with_categories(X: pd.DataFrame, trained: Mapping[Any, list[Any]]) -> pd.DataFrame:
    """X with its categories numbered as in training, and any new ones after them.

    A single row has lost its columns' types, and polars numbers categories as it meets them.
    """
    X = X.copy(deep=False)
    for name, known in trained.items():
        cells = X[name].astype(object)
        X[name] = pd.Categorical(cells, list(dict.fromkeys([*known, *cells.dropna()])))
    return X


def wants_frame(estimator: Any, X: Any) -> bool:
    """Whether links should get X as the DataFrame that it is. Arrays are several times faster."""
    if not isinstance(X, pd.DataFrame) or not all(isinstance(name, str) for name in X.columns):
        return False
    parts = [estimator, *estimator.get_params().values()]
    return (
        not all(map(pd.api.types.is_numeric_dtype, X.dtypes))
        or any(isinstance(part, Pipeline) for part in parts)
        or not set(X.columns).isdisjoint(_words_in(parts))
    )


def _words_in(setting: Any) -> Iterator[str]:
    """Whatever in a model's settings could be a column's name."""
    if isinstance(setting, str):
        yield setting
        yield from re.split(r"""[,:"']""", setting)  # as in LightGBM's "name:shop,soil"
    elif isinstance(setting, Mapping):
        yield from _words_in(list(setting.items()))
    elif isinstance(setting, np.ndarray | pd.Index | pd.Series):
        yield from _words_in(setting.tolist())
    elif isinstance(setting, list | tuple | set | frozenset):
        for part in setting:
            yield from _words_in(part)
