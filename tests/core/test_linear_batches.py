"""The three searches of many rows under linear links, each against every leaf."""

import itertools

import numpy as np
import pytest
from scipy.special import log_expit
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain

from core import ProbabilisticClassifierChain as Chain
from core.chains.batch.block_search import BlockSearch
from core.chains.batch.dominance_search import DominanceSearch
from core.chains.batch.found import FoundLeaves
from core.chains.estimators.chain import infer_rows
from core.chains.estimators.label_model import rows_of
from core.progress import silent


def made(labels, strength, seed=0, spread=1.0):
    """A chain whose features are its links' own scores, and whose label weights are drawn."""
    chance = np.random.default_rng(seed)
    weights = np.tril(chance.normal(size=(labels, labels)) * strength, -1)
    theirs = ClassifierChain(LogisticRegression())
    theirs.estimators_, theirs.order_, theirs.n_features_in_ = [], np.arange(labels), labels
    theirs.chain_method_ = "predict"
    for level, own in enumerate(weights):
        link = LogisticRegression()
        link.coef_ = np.concatenate([np.eye(labels)[level], own[:level]])[None]
        link.classes_, link.intercept_ = np.arange(2), np.zeros(1)
        link.n_features_in_ = labels + level
        theirs.estimators_.append(link)
    return Chain.from_sklearn(theirs), chance.normal(size=(12, labels)) * spread, weights


def log_g(leaves, row, weights):
    return log_expit((2.0 * leaves - 1) * (row + leaves @ weights.T)).sum(axis=-1)


@pytest.mark.parametrize(
    ("labels", "strength", "spread"),
    [(3, 1, 1), (8, 0.1, 1), (9, 2, 1), (13, 0.05, 0.3), (13, 0.4, 2), (13, 500, 900), (12, 0, 0)],
)
def test_each_search_finds_the_best_of_all_leaves(labels, strength, spread):
    chain, X, weights = made(labels, strength, labels, spread)
    leaves = np.array(list(itertools.product((0, 1), repeat=labels)))
    best = np.array([log_g(leaves, row, weights).max() for row in X])
    linear = rows_of(chain, X).compiled.linear

    def poor():
        first = np.zeros(X.shape, np.uint8)
        return linear, X.T, FoundLeaves(first, log_g(first, X, weights), np.zeros(12, bool)), 10**6

    blocks, settled = BlockSearch(*poor()).solve(silent), DominanceSearch(*poor()).solve()
    assert blocks.proven.all()
    assert settled.proven.all()
    for found in blocks, settled, rows_of(chain, X).best_leaves(10**6):
        assert found.log_best == pytest.approx(log_g(found.best, X, weights))
        assert found.log_best[found.proven] == pytest.approx(best[found.proven])


def test_a_hundred_weakly_dependent_labels_are_proven_within_a_small_budget():
    chain, X, weights = made(100, 0.03, spread=2)
    found = chain.set_params(max_nodes=5_000).infer(X)
    assert found.proven_optimal.all()
    for leaf, row, own in zip(found.labels, X, found.log_probability, strict=True):
        assert own == pytest.approx(log_g(leaf, row, weights))
        assert own >= log_g(leaf ^ np.eye(100, dtype=int), row, weights).max()


def test_unsure_labels_that_settle_nothing_at_once_are_still_proven_by_h_box():
    chain, X, _ = made(30, 0.08, seed=1, spread=0.3)
    assert chain.infer(X[:2]).proven_optimal.all()


def test_a_hundred_labels_that_all_tie_are_proven():
    chain, X, _ = made(100, 0, spread=0)
    assert chain.infer(X).proven_optimal.all()


def test_rows_that_cannot_be_proven_report_progress_and_beat_greedy():
    chain, X, _ = made(60, 0.3)
    shares = []
    found = infer_rows(chain.set_params(max_nodes=300), X, lambda share, _: shares.append(share))
    greedy = chain.set_params(method="greedy").infer(X)
    assert not found.proven_optimal.any()
    assert (found.log_probability >= greedy.log_probability - 1e-9).all()
    assert (found.log_probability > greedy.log_probability + 0.1).any()
    assert len(set(shares)) > 1
    assert shares == sorted(shares)
