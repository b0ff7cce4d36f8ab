"""Fitting a chain of one of the base models to rows of a data set."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from operator import methodcaller
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, MinMaxScaler, StandardScaler

from core.chains.estimators.chain import ProbabilisticClassifierChain, fit_chain
from core.chains.estimators.label_model import LabelModel
from core.chains.estimators.words import MOST_DENSE_WORDS, Words
from core.data.dataset import Dataset
from core.data.limits import within
from core.errors import InputError
from core.fitting.bases import Base
from core.fitting.fit_cache import NO_CACHE, FitCache
from core.fitting.threads import links_in_threads
from core.progress import Progress, silent

M = TypeVar("M", bound=LabelModel)

FEWEST_ROWS = 3
# The bases' penalties suit standardised columns. On a text's vector of length 1 they are too
# strong, and every probability comes out too timid; at this length they are about calibrated.
TEXT_LENGTH = 3
_INTERRUPTED = "Training interrupted by user"


class Fit(NamedTuple, Generic[M]):
    model: M
    seconds: float
    """How long the fit took when it was first made."""


def trainable(data: Dataset) -> NDArray[np.intp]:
    """The rows with all their labels, if there are enough to learn from."""
    if len(data.labelled) < FEWEST_ROWS:
        raise InputError(
            f"{data.name} cannot be trained on: {len(data.labelled)} of its {len(data.Y):,} rows "
            f"have all their labels, and it takes {FEWEST_ROWS}. It can still be predicted for."
        )
    return data.labelled


def all_two_valued(Y: NDArray[Any]) -> bool:
    return all(len(pd.unique(column)) <= 2 for column in Y.T)


def train(
    data: Dataset,
    Y: NDArray[Any],
    rows: Any,
    base: Base,
    seed: int,
    progress: Progress = silent,
    fits: FitCache = NO_CACHE,
    **design: Any,
) -> ProbabilisticClassifierChain:
    """Imputing and scaling are learnt from `rows` alone. `Y` may be the labels with noise."""
    chain = new_chain(data, base, seed, **design)
    X, labels = data.X[rows], label_frame(data, Y, rows)
    fit = fit_model(chain, data, base, X, labels, progress, fits)
    progress(1, "Fitted")
    return fit.model


def fit_model(
    model: M, data: Dataset, base: Base, X: Any, Y: Any, progress: Progress, fits: FitCache
) -> Fit[M]:
    """If `fits` has the same fit already, that is returned and `model` itself stays unfitted."""
    return fits.cached(lambda: _new_fit(model, data, base, X, Y, progress), base, [model, X, Y])


def _new_fit(model: M, data: Dataset, base: Base, X: Any, Y: Any, progress: Progress) -> Fit[M]:
    start = perf_counter()
    with fitting(data, base):
        if isinstance(model, ProbabilisticClassifierChain):
            fit_chain(model, X, Y, progress)
        else:
            model.fit(X, Y)
    return Fit(model, perf_counter() - start)


def new_chain(data: Dataset, base: Base, seed: int, **design: Any) -> ProbabilisticClassifierChain:
    steps = _with_words(data, base) if data.text_columns else _preprocessor(data.X, base)
    return ProbabilisticClassifierChain(
        base.make(seed), preprocessor=steps, random_state=seed, **design
    )


def label_frame(data: Dataset, Y: NDArray[Any], rows: Any) -> pd.DataFrame:
    labels = pd.DataFrame(Y[rows], columns=data.label_names)
    # Whole numbers are stored as floats if other rows lack labels, so turn them back.
    floats = labels.infer_objects().select_dtypes(float).columns
    return labels.astype(dict.fromkeys(floats, np.int64))


@contextmanager
def fitting(data: Dataset, base: Base) -> Iterator[None]:
    with warnings.catch_warnings(), links_in_threads(base, data):
        # The bases stop early on purpose, and rare classes are routine.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        # A neural network swallows Ctrl-C, and would be kept half trained.
        warnings.filterwarnings("error", _INTERRUPTED)
        try:
            yield
        except UserWarning as warning:
            if str(warning).startswith(_INTERRUPTED):
                raise KeyboardInterrupt from None
            raise
        except InputError:
            raise
        except ValueError as error:
            raise InputError(f"{base.title} cannot be fitted to {data.name}: {error}") from error


def _with_words(data: Dataset, base: Base) -> Words:
    if not base.takes_sparse:
        columns = data.X.shape[1] + MOST_DENSE_WORDS * len(data.text_columns)
        within("cells", len(data.X) * columns, f"Made dense for {base.title}, the data")
    length = TEXT_LENGTH if base.scaling == "standard" else 1
    return Words(data.text_columns, _preprocessor(data.X, base), length, not base.takes_sparse)


def _preprocessor(X: Any, base: Base) -> Any:
    # Always an imputer: rows to come may have gaps where these have none.
    steps = [SimpleImputer(keep_empty_features=True)]
    if base.scaling != "none":
        scaler = MinMaxScaler() if base.scaling == "0 to 1" else StandardScaler()
        steps.append(MaxAbsScaler() if sparse.issparse(X) else scaler)  # centring fills in zeros
    if sparse.issparse(X) and not base.takes_sparse:
        within("cells", X.shape[0] * X.shape[1], f"Made dense for {base.title}, the data")
        # Two steps of the libraries' own, because a saved chain must not name a function of ours.
        steps.append(FunctionTransformer(sparse.csr_array))
        steps.append(FunctionTransformer(methodcaller("toarray")))
    return make_pipeline(*steps)
