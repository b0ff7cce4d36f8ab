"""An edge's contributions against scikit-learn's own models, and ranks against enumeration."""

import math

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from core import ProbabilisticClassifierChain as Chain
from core.annotation.optimum import find_optimum
from core.chains.contributions import contributions
from core.chains.leaf_rank import LeafRank
from tests.oracle import random_oracle

NOISE = np.random.default_rng(1)
X = NOISE.normal(size=(120, 3))
SCORES = X @ NOISE.normal(size=(3, 4)) + NOISE.normal(size=(120, 1))
Y = np.c_[SCORES[:, :2] > 0, np.digitize(SCORES[:, 2], [-0.5, 0.5]), SCORES[:, 3] > 0]


@pytest.mark.parametrize("node", [(1,), (0, 0), (1, 1, 0), (1, 0, 2), (1, 1, 2, 1), (0, 1, 1, 0)])
def test_a_linear_link_is_told_by_its_weights(node):
    chain = Chain(LogisticRegression()).fit(X, Y)
    found, link = contributions(chain.tree(X[0]), node), chain.estimators_[len(node) - 1]
    coefficients = link.coef_ if len(link.coef_) > 1 else np.vstack([0 * link.coef_, link.coef_])
    weights = coefficients[node[-1]] - coefficients[found.rival]
    assert found.features == pytest.approx(weights[:3] * X[0])
    parents = [weights[3 + n] * value for n, value in enumerate(node[:-1][:2])]
    parents += [weights[5 + value] - weights[5] for value in node[2:-1]]
    assert list(found.parents.values()) == pytest.approx(parents)
    edges = chain.tree(X[0]).probabilities(node[:-1])
    assert edges[found.rival] == max(p for value, p in enumerate(edges) if value != node[-1])
    total = found.base + found.features.sum() + sum(parents)
    assert total == pytest.approx(math.log(edges[node[-1]] / edges[found.rival]))


def test_naive_bayes_adds_up_too():
    chain = Chain(GaussianNB()).fit(X, Y)
    found = contributions(chain.tree(X[0]), (1, 0))
    off, on = chain.estimators_[1].predict_log_proba([[*X[0], 0], [*X[0], 1]]) @ [1, -1]
    assert (found.base, found.parents[0], found.features) == (
        *map(pytest.approx, (off, on - off)),
        None,
    )


def test_any_other_link_is_told_by_flipping_a_parent():
    chain = Chain(RandomForestClassifier(5, random_state=0)).fit(X, Y)
    found = contributions(chain.tree(X[0]), (1, 0, 2))
    rows = [[*X[0], *parents] for parents in [(1, 0), (0, 0), (1, 1)]]
    own, first, second = chain.estimators_[2].predict_proba(rows)[:, 2]
    assert not found.linear
    assert own != first or own != second
    assert [found.base, *found.parents.values()] == pytest.approx(
        [first, own - first, own - second]
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_rank_and_the_edge_that_lost(seed):
    oracle = random_oracle(seed, depth=4)
    tree = oracle.table_tree()
    for leaf in (leaf for leaf in oracle.leaves if oracle.g[leaf]):
        found = LeafRank.of(tree, leaf, find_optimum(tree, tree.budget))
        assert found.counted
        assert found.beaten_by == sum(oracle.g[other] > oracle.g[leaf] for other in oracle.leaves)
        too_low = (n for n in range(4) if oracle.g[leaf[: n + 1]] < oracle.optimum)
        assert found.lost_at == next(too_low, None)
