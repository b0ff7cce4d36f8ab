"""The undirected member of the family: a conditional dependency network, with Gibbs sampling."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from core.chains.batch.distribution import drawn
from core.chains.batch.level_search import search_levels
from core.chains.coding import Floats
from core.chains.compiled import CompiledChain
from core.chains.estimators.dependence import mutual_information, strongest
from core.chains.estimators.label_model import LabelModel, labels_of, rows_of
from core.chains.estimators.parameters import Seed, seed_of
from core.chains.estimators.structures import Structure
from core.chains.link import Rows
from core.errors import check_count
from core.progress import silent


class DependencyNetwork(LabelModel):
    """One classifier per label, each given the features and all the other labels, or some of them.

    The labels have no order, so there is no tree to search. It predicts by Gibbs sampling, which
    draws each label again and again, given the current values of the others.

    Parameters
    ----------
    estimator : classifier with `predict_proba`
        Cloned for each link.
    n_neighbours : int, optional
        Each label is joined to so many others, those of the most mutual information; a join holds
        both ways. By default, to all.
    preprocessor : transformer, optional
        For imputing or scaling. It is fitted once, on the training rows.
    n_sweeps, burn_in : int
        A sweep draws each label once. Marginals are means over `n_sweeps`, after `burn_in` more.
    random_state : int, RandomState or None
        For the draws.
    n_jobs : int, optional
        How many links are fitted at once, as in scikit-learn. -1 uses all cores.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> network = DependencyNetwork(LogisticRegression()).fit([[-3], [3]], [[0, 1], [1, 0]])
    >>> network.predict([[4]]).tolist()
    [[1, 0]]
    """

    __module__ = "core"  # the name that a pickle gives it

    def __init__(
        self,
        estimator: Any,
        *,
        n_neighbours: int | None = None,
        preprocessor: Any = None,
        n_sweeps: int = 300,
        burn_in: int = 50,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_neighbours = n_neighbours
        self.preprocessor = preprocessor
        self.n_sweeps = n_sweeps
        self.burn_in = burn_in
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to the features `X` and the labels `y`, which has a column of classes for each label.

        `sample_weight` has a weight for each row. A weight of 2 counts as that row twice.
        """
        self._check_parameters()
        training = self._read(X, y, sample_weight)
        labels = list(range(len(training.classes)))
        count = len(labels)
        if self.n_neighbours is not None:
            count = check_count("n_neighbours", self.n_neighbours, 0)
        weights = mutual_information(training.values, training.weights)
        near = [strongest(weights[n], [m for m in labels if m != n], count) for n in labels]
        self.neighbours_ = {
            n: tuple(m for m in labels if m in near[n] or n in near[m]) for n in labels
        }
        # The first fit is of links that see no label, which give the sampling its start.
        self._fit_links(training, dict.fromkeys(labels, ()), silent)
        self._start_estimators = self.estimators_
        self._start_readable = self._readable
        self._start_compiled = self._compiled
        self._fit_links(training, self.neighbours_, silent, undirected=True)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest value of each label, for each row of `X`."""
        return labels_of(self).likeliest(self._marginals(X))

    @cached_property
    def _compiled(self) -> CompiledChain:
        return self._rebuild(self.estimators_, self._readable, self.neighbours_, undirected=True)

    @cached_property
    def _start_compiled(self) -> CompiledChain:
        """Links that see no label. The sampling starts from their predictions."""
        no_parents: Structure = dict.fromkeys(self.neighbours_, ())
        return self._rebuild(self._start_estimators, self._start_readable, no_parents)

    def _check_parameters(self) -> None:
        check_count("n_sweeps", self.n_sweeps, 1)
        check_count("burn_in", self.burn_in, 0)

    def _marginals(self, X: Any) -> list[Floats]:
        check_is_fitted(self, "_readable")
        self._check_parameters()
        blocks = []
        for rows in rows_of(self, X).blocks():
            for means in running_marginals(self, rows):
                last = means
            blocks.append(last)
        return list(map(np.concatenate, zip(*blocks, strict=True)))


def running_marginals(network: DependencyNetwork, rows: Rows) -> Iterator[list[Floats]]:
    """The marginals so far, after each sweep that counts.

    It averages the probabilities that the draws were made from, which vary less than the draws.
    All rows get the same random numbers, so none depends on the others.
    """
    chance = np.random.default_rng([seed_of(network.random_state), 6])
    links = network._compiled.links
    which = np.arange(len(rows.scores))
    # Very sure links would keep it at a bad start, so it starts from each label's own prediction.
    start = search_levels(
        network._start_compiled.links, network._start_compiled.prepare(rows.features), 1
    )
    state = start.best.astype(np.intp)
    sums = [np.zeros((len(which), arity)) for arity in network._compiled.coding.arities]
    for done in range(1 - network.burn_in, network.n_sweeps + 1):
        for label, link in enumerate(links):
            logs = link.log_probabilities(rows, which, state)
            state[:, label] = drawn(logs, chance.random())
            if done > 0:  # the burn-in does not count
                sums[label] += np.exp(logs)
        if done > 0:
            yield [total / done for total in sums]
