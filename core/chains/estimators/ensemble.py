"""Several chains in different orders, and the ways to make one answer of theirs."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from core.chains.coding import Floats
from core.chains.estimators.answering import Inference
from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.chains.estimators.label_model import LabelModel, labels_of
from core.chains.estimators.parameters import Seed, seed_of
from core.errors import InputError, check_choice, check_count

COMBINATIONS = ("vote", "best", "most-probable", "weighted")


def _structure_key(chain: ProbabilisticClassifierChain) -> object:
    """A key that is equal for two chains whose links see the same labels."""
    return frozenset((label, frozenset(parents)) for label, parents in chain.parents_.items())


class ChainEnsemble(LabelModel):
    """Copies of `chain`, in random orders or in the best orders that its search tried.

    Parameters
    ----------
    chain : ProbabilisticClassifierChain
        With `order="search"`, the members are the best chains that this search tried. Any other
        `order` is replaced by random ones, and the members' scores are then equal.
    n_chains : int
        How many members there are, at most.
    combine : "vote", "best", "most-probable" or "weighted"
        A vote on each label; the chain of the best score; for each row, the chain whose answer is
        most probable; or a vote weighted by score.
    random_state : int, RandomState or None
        Seeds the members, in place of the chain's own `random_state`.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> ensemble = ChainEnsemble(ProbabilisticClassifierChain(LogisticRegression()), n_chains=3)
    >>> ensemble.fit([[-3], [3]], [[0, 1], [1, 0]]).predict([[4]]).tolist()
    [[1, 0]]
    """

    __module__ = "core"  # the name that a pickle gives it

    def __init__(
        self, chain: Any, *, n_chains: int = 10, combine: str = "vote", random_state: Seed = 0
    ) -> None:
        self.chain = chain
        self.n_chains = n_chains
        self.combine = combine
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to the features `X` and the labels `y`, which has a column of classes for each label.

        `sample_weight` has a weight for each row. A weight of 2 counts as that row twice.
        """
        if not isinstance(self.chain, ProbabilisticClassifierChain):
            raise InputError(f"chain is a ProbabilisticClassifierChain, not {self.chain!r:.60}.")
        self.chain._check_parameters()
        check_count("n_chains", self.n_chains, 1)
        check_choice("combine", self.combine, COMBINATIONS)
        chance = np.random.default_rng(seed_of(self.random_state))
        seeds = chance.integers(2**31, size=self.n_chains)
        searched = isinstance(self.chain.order, str) and self.chain.order == "search"
        order = "search" if searched else "random"
        rows = X, y, sample_weight
        first = self._member(order, seeds[0]).fit(*rows)
        if searched:
            self.chains_, self.scores_ = self._best_tried(first, rows)
        else:
            self.chains_ = [first, *(self._member(order, seed).fit(*rows) for seed in seeds[1:])]
            self.scores_ = np.ones(self.n_chains)
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(first, name):
                setattr(self, name, getattr(first, name))
        columns = np.arange(len(first._classes))
        self._take_labels(first._classes, columns, first._label_names, one_column=first._one_column)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The (n_rows, n_labels) labels of `X`, from the chains' answers as `combine` says."""
        answers = [chain._infer_or_warn(X) for chain in self._voters()]
        weights = self._weights(answers)
        labels = labels_of(self)
        votes = np.array([labels.as_leaves(answer.labels) for answer in answers])
        tallies = []
        for label, values in enumerate(self._classes):
            one_hot = np.eye(len(values))[votes[..., label]]
            tallies.append((weights * one_hot).sum(axis=0))
        return labels.likeliest(tallies)

    def _best_tried(self, first: Any, rows: tuple[Any, ...]) -> tuple[list[Any], Floats]:
        """The best distinct chains that the search for an order tried, and their scores."""
        tried = {trial.order: trial.score for trial in first.order_trials_}
        best, *others = sorted(tried, key=lambda order: -tried[order])
        found = {_structure_key(first): (first, tried[best])}
        if isinstance(first.structure, Mapping):  # every order then gives the same chain
            others = []
        for order in others:
            if len(found) < self.n_chains:
                # The same seed, so that a structure comes out as it was scored.
                chain = self._member(order, first.random_state).fit(*rows)
                found.setdefault(_structure_key(chain), (chain, tried[order]))
        chains, scores = zip(*found.values(), strict=True)
        return list(chains), np.array(scores)

    def _member(self, order: Any, seed: Any) -> Any:
        return clone(self.chain).set_params(order=order, random_state=int(seed))

    def _input_tags(self) -> Any:
        return get_tags(self.chain).input_tags

    def _marginals(self, X: Any) -> list[Floats]:
        """The mean of the chains' marginals, each with the weight of its vote."""
        chains = self._voters()
        needs_answers = self.combine == "most-probable"
        answers = [chain._infer_or_warn(X) for chain in chains] if needs_answers else []
        weights = self._weights(answers)
        by_chain = [(chain._marginals(X), np.argsort(chain.order_)) for chain in chains]
        means = []
        for label in range(len(self._classes)):
            shares = np.array([by_level[levels[label]] for by_level, levels in by_chain])
            means.append((weights * shares).sum(axis=0) / weights.sum(axis=0))
        return means

    def _voters(self) -> list[ProbabilisticClassifierChain]:
        check_is_fitted(self, "chains_")
        check_choice("combine", self.combine, COMBINATIONS)
        return list(self.chains_[:1] if self.combine == "best" else self.chains_)

    def _weights(self, answers: list[Inference]) -> Floats:
        """The votes' weights, by chain, row and value. Only "most-probable" uses `answers`."""
        weights: Floats = np.ones((len(self._voters()), 1))
        if self.combine == "most-probable":
            surest = np.argmax([answer.log_probability for answer in answers], axis=0)
            weights = np.eye(len(answers))[surest].T
        elif self.combine == "weighted" and self.scores_.any():
            weights = self.scores_[:, None]
        return weights[..., None]
