"""The base models on offer, sized so that a chain of them fits in seconds.

Each imports scikit-learn only when it is made, since the app lists them before its first tree.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from core.saved_parts import SavedPart

if TYPE_CHECKING:
    from core.chains.coding import Indices


class CalibrationFolds(SavedPart):
    """Stratified folds that also train on a class too rare to spare a row of."""

    saved_as = "calibration folds"

    def __init__(self, folds: int) -> None:
        self.folds = folds

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.folds

    def split(self, X: Any, y: Any, groups: Any = None) -> "Iterator[tuple[Indices, Indices]]":
        _, classes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        fold = np.empty(len(classes), int)
        fold[np.argsort(classes, kind="stable")] = np.arange(len(classes)) % self.folds
        for held_out in range(self.folds):
            test = fold == held_out
            yield np.flatnonzero(~test | (sizes[classes] < self.folds)), np.flatnonzero(test)


@dataclass(frozen=True)
class Base:
    """`make` takes the seed."""

    title: str
    make: Callable[[int], Any]
    takes_sparse: bool = True
    scaling: Literal["standard", "0 to 1", "none"] = "standard"
    own: bool = False
    """Whether it is the user's own, and not one of `BASES`."""
    threads_from: int | None = None
    """From which size of fit, in cells of X times labels, its links are fitted in threads. None if
    two fits at once might share something, such as a generator of random numbers."""


def _logistic(seed: int) -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(max_iter=1000)


def _svm(seed: int) -> Any:
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.svm import SVC

    return CalibratedClassifierCV(SVC(), cv=CalibrationFolds(3), ensemble=False)


def _forest(seed: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(30, min_samples_leaf=2, random_state=seed)


def _boosting(seed: int) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_iter=40,
        max_depth=4,
        min_samples_leaf=3,
        l2_regularization=1,
        early_stopping=False,
        random_state=seed,
    )


def _bayes(seed: int) -> Any:
    from sklearn.naive_bayes import GaussianNB

    # The default smoothing lets one nearly constant feature decide every label.
    return GaussianNB(var_smoothing=0.01)


def _neural(seed: int) -> Any:
    from sklearn.neural_network import MLPClassifier

    return MLPClassifier((32,), alpha=1, learning_rate_init=0.01, max_iter=100, random_state=seed)


# Quick fits spend their time in Python, where threads only get in each other's way.
QUICK_MODEL = 5_000_000
SLOW_MODEL = 20_000

BASES = {
    "logistic": Base("Logistic regression", _logistic, threads_from=QUICK_MODEL),
    "svm": Base("RBF SVM", _svm, threads_from=SLOW_MODEL),
    "forest": Base("Random forest", _forest, threads_from=SLOW_MODEL),
    "boosting": Base("Gradient boosting", _boosting, takes_sparse=False, threads_from=SLOW_MODEL),
    "bayes": Base("Naive Bayes", _bayes, takes_sparse=False, threads_from=QUICK_MODEL),
    "neural": Base("Neural network", _neural, threads_from=SLOW_MODEL),
}


def own_base(name: str, estimator: Any) -> Base:
    """A plug-in's classifier. Gaps in its features are filled, but any scaling is left to it."""
    from sklearn.base import clone
    from sklearn.utils import get_tags

    def make(seed: int) -> Any:
        unseeded = (n for n, value in estimator.get_params().items() if value is None)
        seeds = {n: seed for n in unseeded if n.rpartition("__")[2] == "random_state"}
        return clone(estimator).set_params(**seeds)

    return Base(name, make, get_tags(estimator).input_tags.sparse, "none", own=True)
