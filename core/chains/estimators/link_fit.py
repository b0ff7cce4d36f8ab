"""Fitting the links. Each is given the true earlier labels, so none has to wait for another."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed

from core.chains.coding import Indices, Matrix
from core.errors import InputError
from core.progress import Progress

_BY_VALUE = ("class_weight", "sampling_strategy")


def fit_links(
    fit: Callable[[int], Any], count: int, n_jobs: int | None, progress: Progress
) -> list[Any]:
    """`fit` of each level. Only the caller's thread calls `progress`, which may raise to stop."""
    progress(0, f"Fitting link 1 of {count}")
    jobs = Parallel(n_jobs, return_as="generator")(delayed(fit)(level) for level in range(count))
    links = []
    for link in jobs:
        links.append(link)
        try:
            if len(links) < count:
                progress(len(links) / count, f"Fitting link {len(links) + 1} of {count}")
        except BaseException as stop:
            jobs.throw(stop)  # joblib then drops the other jobs, and raises it again
    return links


def fitted_link(
    estimator: Any, given: Matrix, classes: NDArray[Any], indices: Indices, **weights: Any
) -> Any:
    """A clone fitted to the label's own values, as settings such as `class_weight` name those.

    Some models, such as XGBoost's, take only classes that are numbered from 0, and have no tag that
    says so. If the values are refused, their indices are tried. Those sort alike, so the columns of
    `predict_proba` mean the same.
    """
    try:
        link = clone(estimator).fit(given, classes[indices], **weights)
    except (TypeError, ValueError):
        if classes.tolist() == list(range(len(classes))) or _refers_to_values(estimator):
            raise
        link = clone(estimator).fit(given, indices.astype(np.int64), **weights)
    count = len(getattr(link, "classes_", classes))
    if count != len(classes):
        raise InputError(
            f"A label has the values {classes.tolist()!r:.80}, and its link has learnt {count}. "
            "A sampler may have dropped all the rows of one."
        )
    return link


def _refers_to_values(estimator: Any) -> bool:
    settings = estimator.get_params().items()
    return any(name.endswith(_BY_VALUE) and isinstance(own, Mapping) for name, own in settings)
