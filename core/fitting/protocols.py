"""How a study splits, fits and times: as the paper does, or quickly."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from core.errors import InputError
from core.fitting.bases import Base, CalibrationFolds
from core.saved_parts import SavedPart

if TYPE_CHECKING:
    from core.chains.coding import Indices

REPEATS = 5


@dataclass(frozen=True)
class Protocol:
    about: str
    folds: int
    tuned: bool

    def timed_rows(self, labels: int) -> int | None:
        """How many of a fold's rows every method searches; None for all."""
        return None if self.tuned else max(8, min(200, 2_000 // labels))


PROTOCOLS = {
    "quick": Protocol("5 folds; scaled features and untuned models", 5, False),
    "paper": Protocol("10 folds; each link tuned on Brier loss", 10, True),
}


class ShuffledHalves(CalibrationFolds):
    """Five shuffles into two stratified halves."""

    saved_as = "shuffled halves"

    def __init__(self, seed: int) -> None:
        super().__init__(2)
        self.seed = seed

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 2 * REPEATS

    def split(self, X: Any, y: Any, groups: Any = None) -> "Iterator[tuple[Indices, Indices]]":
        chance = np.random.default_rng([self.seed, 3])
        for _ in range(REPEATS):
            shuffled = chance.permutation(len(y))
            for training, test in super().split(X, np.asarray(y)[shuffled]):
                yield shuffled[training], shuffled[test]


class MinusBrierLoss(SavedPart):
    """A scorer. scikit-learn's own refuses a half that lacks a class."""

    saved_as = "minus Brier loss"

    def __call__(self, model: Any, X: Any, y: Any) -> float:
        truth = np.asarray(y)[:, None] == model.classes_
        return -float(np.square(model.predict_proba(X) - truth).sum(axis=1).mean())


minus_brier_loss = MinusBrierLoss()


def fit_version(base: str, protocol: str) -> int:
    """Raise it when the same settings come to give another fit, so that no old piece is reused."""
    return 2 if (base, protocol) == ("svm", "paper") else 1


def under_protocol(name: str, base: Base, protocol: str, two_valued: bool) -> Base:
    """The base model of that name, tuned if the protocol says so."""
    if not PROTOCOLS[protocol].tuned:
        return base
    if name not in ("logistic", "svm"):
        raise InputError(f"The paper's protocol tunes logistic and svm, but not {name}.")

    def make(seed: int) -> Any:
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import GridSearchCV

        if name == "svm":
            values = np.logspace(-2, 1, 4)
            model, grid = base.make(seed), {"estimator__C": values, "estimator__gamma": values}
        else:
            # liblinear is the paper's solver, but takes no more than two classes.
            solver = "liblinear" if two_valued else "lbfgs"
            model = LogisticRegression(solver=solver, max_iter=1000, random_state=seed)
            grid = {"C": np.logspace(-3, 3, 7)}
        return GridSearchCV(
            model, grid, scoring=minus_brier_loss, cv=ShuffledHalves(seed), error_score="raise"
        )

    if name == "svm":
        # On unscaled features the kernel is all but 0, for every gamma of the paper's grid.
        return Base(
            base.title, make, scaling="0 to 1", own=base.own, threads_from=base.threads_from
        )
    # liblinear has one generator of random numbers for the whole process, so it gets no threads.
    return Base(base.title, make, scaling="none", own=base.own)
