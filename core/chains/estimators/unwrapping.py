"""Chains that were fitted elsewhere: taking one out of its wrappers, and naming its labels."""

from copy import copy
from typing import Any

from sklearn.pipeline import Pipeline

from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.errors import InputError


def unwrapped(saved: Any) -> ProbabilisticClassifierChain:
    """The chain inside a grid search or a pipeline. The earlier steps become its preprocessor."""
    saved = getattr(saved, "best_estimator_", saved)
    chain = saved[-1] if isinstance(saved, Pipeline) else saved
    if not isinstance(chain, ProbabilisticClassifierChain):
        chain = ProbabilisticClassifierChain.from_sklearn(chain)
    if not hasattr(chain, "estimators_"):
        raise InputError("it is not fitted.")
    if isinstance(saved, Pipeline) and len(saved) > 1:
        steps = saved[:-1]
        own = [] if chain.preprocessor_ is None else [("the chain's own", chain.preprocessor_)]
        chain.preprocessor_ = Pipeline([*steps.steps, *own])
        for name in ("n_features_in_", "feature_names_in_"):
            chain.__dict__.pop(name, None)
            if hasattr(steps, name):
                setattr(chain, name, getattr(steps, name))
    return chain


def with_names(
    chain: ProbabilisticClassifierChain, names: list[str]
) -> ProbabilisticClassifierChain:
    """A copy whose trees call the labels so."""
    named = copy(chain)
    named._label_names = names
    named._compiled = chain._compiled  # a copy would build it again
    return named
