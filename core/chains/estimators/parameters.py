"""Checks of the parameters that all the estimators have."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from core.errors import InputError, check_count

Seed = int | np.random.RandomState | None


def check_probabilities(estimator: Any) -> None:
    if not hasattr(estimator, "predict_proba"):
        raise InputError(
            f"{type(estimator).__name__} has no predict_proba, and a chain's edges are "
            "probabilities. Wrap it in CalibratedClassifierCV."
        )


def seed_of(random_state: object) -> int:
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31 - 1))
    return check_count("random_state", random_state, 0)
