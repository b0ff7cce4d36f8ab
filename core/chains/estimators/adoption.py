"""Checking that a fitted `ClassifierChain` of scikit-learn can serve as a probability tree."""

import warnings
from typing import Any

from sklearn.exceptions import NotFittedError
from sklearn.multioutput import ClassifierChain
from sklearn.utils.validation import check_is_fitted

from core.errors import InputError


def check_adoptable(chain: Any) -> None:
    if not isinstance(chain, ClassifierChain):
        raise InputError(f"from_sklearn takes a ClassifierChain, not a {type(chain).__name__}.")
    try:
        check_is_fitted(chain)
    except NotFittedError:
        raise InputError(
            "from_sklearn takes a fitted ClassifierChain; fit this one first."
        ) from None
    if chain.cv is not None:
        warnings.warn(
            f"This chain was fitted with cv={chain.cv!r}, so its links learnt from predicted "
            "labels. They are not P(label | features, true earlier labels), and their product is "
            "no joint probability. Fit it with cv=None.",
            stacklevel=3,
        )
    elif getattr(chain.estimator, "probability", None) is True:
        warnings.warn(
            "An SVM's predict does not always take its likeliest class, so greedy search may "
            "differ from this chain's own predict.",
            stacklevel=3,
        )
    elif chain.chain_method_ != "predict":
        warnings.warn(
            f"This chain predicts by passing on {chain.chain_method_}, not labels. Its links are "
            "sound, but greedy search will differ from its own predict.",
            stacklevel=3,
        )
