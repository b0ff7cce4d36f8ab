"""Several chains in different orders, and the ways to make one answer of theirs."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from core.chains.chain import ProbabilisticClassifierChain
from core.chains.coding import Floats
from core.chains.inputs import Seed, seed_of
from core.chains.label_model import LabelModel
from core.errors import InputError, check_choice, check_count

COMBINATIONS = ("vote", "best", "most-probable", "weighted")


def _model(chain: ProbabilisticClassifierChain) -> object:
    """The same for two chains whose links see the same labels."""
    return frozenset((label, frozenset(parents)) for label, parents in chain.parents_.items())


class ChainEnsemble(LabelModel):
    """Copies of `chain`, in random orders or in the best orders that its search tried.

    Parameters
    ----------
    chain : ProbabilisticClassifierChain
        With `order="search"`, the members are the search's population; otherwise their orders are
        random, and their scores equal.
    n_chains : int
    combine : "vote", "best", "most-probable" or "weighted"
        A vote on each label; the chain of the best score; for each row, the chain whose answer is
        most probable; or a vote weighted by score.
    random_state : int, RandomState or None
    """

    def __init__(
        self, chain: Any, *, n_chains: int = 10, combine: str = "vote", random_state: Seed = 0
    ) -> None:
        self.chain = chain
        self.n_chains = n_chains
        self.combine = combine
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        if not isinstance(self.chain, ProbabilisticClassifierChain):
            raise InputError(f"chain is a ProbabilisticClassifierChain, not {self.chain!r:.60}.")
        self.chain._check_parameters()
        check_count("n_chains", self.n_chains, 1)
        check_choice("combine", self.combine, COMBINATIONS)
        seeds = np.random.default_rng(seed_of(self.random_state)).integers(
            2**31, size=self.n_chains
        )
        searched = isinstance(self.chain.order, str) and self.chain.order == "search"
        order = "search" if searched else "random"
        first = self._member(order, seeds[0]).fit(X, y)
        if searched:
            self.chains_, self.scores_ = self._population(first, X, y)
        else:
            self.chains_ = [first, *(self._member(order, seed).fit(X, y) for seed in seeds[1:])]
            self.scores_ = np.ones(self.n_chains)
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(first, name):
                setattr(self, name, getattr(first, name))
        columns = np.arange(len(first._classes))
        self._take_labels(
            first._classes, columns, first._chain_labels.names, one_column=first._one_column
        )
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        return self._likeliest(self._shares(X))

    def _population(self, first: Any, X: Any, y: Any) -> tuple[list[Any], Floats]:
        """The best that the search tried. Orders that give the same model count once."""
        tried = {trial.order: trial.score for trial in first.order_trials_}
        best, *others = sorted(tried, key=lambda order: -tried[order])
        found = {_model(first): (first, tried[best])}
        for order in () if isinstance(first.structure, Mapping) else others:
            if len(found) < self.n_chains:
                # The same seed, so that a structure comes out as it was scored.
                chain = self._member(order, first.random_state).fit(X, y)
                found.setdefault(_model(chain), (chain, tried[order]))
        chains, scores = zip(*found.values(), strict=True)
        return list(chains), np.array(scores)

    def _member(self, order: Any, seed: Any) -> Any:
        return clone(self.chain).set_params(order=order, random_state=int(seed))

    def _input_tags(self) -> Any:
        return get_tags(self.chain).input_tags

    def _shares(self, X: Any) -> list[Floats]:
        check_is_fitted(self, "chains_")
        check_choice("combine", self.combine, COMBINATIONS)
        asked = self.chains_[: 1 if self.combine == "best" else None]
        found = [chain._infer_or_warn(X) for chain in asked]
        logs = np.array([each.log_probability for each in found])
        weights = np.ones(logs.shape)
        if self.combine == "most-probable":
            weights = np.eye(len(found))[logs.argmax(axis=0)].T
        elif self.combine == "weighted" and self.scores_.any():
            weights *= self.scores_[:, None]
        votes = np.array([self._indices(each.labels) for each in found])
        return [
            np.stack([(weights * (votes[..., at] == v)).sum(axis=0) for v in range(len(values))], 1)
            / weights.sum(axis=0)[:, None]
            for at, values in enumerate(self._classes)
        ]
