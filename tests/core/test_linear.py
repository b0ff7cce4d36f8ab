"""`tree.linear` and `LinearTree`, against the links' own `predict_proba` and brute force."""

import math
import pickle
import random
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from core import (
    AStar,
    LinearTree,
    ProbabilisticClassifierChain,
    TableTree,
    audit,
    h_box,
    h_l,
    search,
)
from core.errors import InputError
from tests.oracle import PAPER, Oracle
from tests.weights import from_weights

LINEAR = {
    "logistic": LogisticRegression(),
    "scaled": make_pipeline(StandardScaler(), LogisticRegression()),
    "discriminant": LinearDiscriminantAnalysis(),
    "svm": CalibratedClassifierCV(LinearSVC(), cv=2, ensemble=False),
    "gaussian": GaussianNB(),
    "bernoulli": BernoulliNB(),
}


def made_up(labels=4):
    chance = np.random.default_rng(0)
    X = chance.normal(size=(150, 3))
    scores = X @ chance.normal(size=(3, labels)) + 2 * chance.normal(size=(150, 1))
    return X, (scores + 2 * chance.normal(size=scores.shape) > 0).astype(int)


def tree_of(X, Y, model=LINEAR["logistic"], **options):
    return ProbabilisticClassifierChain(model, **options).fit(X, Y).tree(X[0])


def chance_of_one(linear, prefix):
    level = len(prefix)
    return expit(linear.scores[level] + np.array(linear.weights)[level, :level] @ prefix)


def seen_by_a_heuristic(tree):
    seen = []
    search(tree, AStar(lambda view, prefix: seen.append(view.linear) or 1.0))
    return seen[0]


def random_tree(seed, depth):
    chance = random.Random(seed)
    scores = [chance.choice([chance.gauss(0, 2)] * 5 + [-math.inf]) for _ in range(depth)]
    weights = [[chance.choice([0, chance.gauss(0, 2)]) for _ in range(j)] for j in range(depth)]
    return scores, weights


@pytest.mark.parametrize("model", LINEAR)
@pytest.mark.parametrize("options", [{}, {"order": [2, 0, 3, 1]}, {"structure": "tree:marginal"}])
def test_the_weights_give_what_the_links_predict(model, options):
    X, Y = made_up()
    chain = ProbabilisticClassifierChain(LINEAR[model], **options).fit(X, Y)
    tree = chain.tree(X[7])
    assert seen_by_a_heuristic(tree) == tree.linear
    order = list(chain.order_)
    for level, estimator in enumerate(chain.estimators_):
        parents = sorted(order.index(column) for column in chain.parents_[order[level]])
        for prefix in product((0, 1), repeat=level):
            [[_, one]] = estimator.predict_proba([[*X[7], *(prefix[k] for k in parents)]])
            assert chance_of_one(tree.linear, prefix) == pytest.approx(one, rel=1e-9)
    assert not np.triu(tree.linear.weights).any()
    numbers = [*tree.linear.scores, *sum(tree.linear.weights, ())]
    assert {type(number) for number in numbers} == {float}
    assert hash(tree.linear) == hash(pickle.loads(pickle.dumps(tree)).linear)


@pytest.mark.parametrize("value", [0, 1])
def test_a_constant_label_has_one_child(value):
    X, Y = made_up()
    Y[:, 1] = value
    tree = tree_of(X, Y)
    assert tree.linear.scores[1] == -math.inf
    copy = LinearTree(*tree.linear)
    assert copy.linear == tree.linear
    for prefix, edges in Oracle(4, tree.probabilities).edges.items():
        assert copy.probabilities(prefix) == pytest.approx(edges)
        assert from_weights(tree, prefix) == pytest.approx(h_l(tree, prefix, "all"))
    with pytest.raises(InputError, match="no node 01"):
        copy.probabilities((0, 1))


def assert_has_none(tree, why):
    assert seen_by_a_heuristic(tree) is None
    with pytest.raises(InputError, match=f"tree.linear.*`linear` is None, because .*{why}"):
        audit(tree, from_weights)


def test_a_tree_without_weights_says_why():
    X, Y = made_up()
    chain = ProbabilisticClassifierChain(LogisticRegression()).fit(X, Y)
    assert_has_none(chain.tree(X[0], given={2: 1}), "known labels or rules")
    assert_has_none(TableTree(PAPER), "only a LinearTree")
    assert_has_none(tree_of(X, Y, DecisionTreeClassifier()), "known to be linear")
    assert_has_none(tree_of(X, Y, CalibratedClassifierCV(LinearSVC(), cv=2)), "an average")
    assert_has_none(tree_of(X, np.c_[Y, Y.sum(axis=1)]), "'label 5' has more than two values")
    assert_has_none(tree_of(X, np.c_[Y, Y[:, 0] & Y[:, 1]], GaussianNB()), "lose digits")


def test_giving_up_without_weights_says_why_too():
    with pytest.raises(InputError, match=r"gave None.*from 0 up\. This tree's `linear` is None"):
        audit(TableTree(PAPER), lambda tree, prefix: tree.linear and 1.0)


def test_another_error_is_not_blamed_on_the_weights():
    with pytest.raises(InputError, match=r"division by zero$"):
        audit(TableTree(PAPER), lambda tree, prefix: 1 / 0)


class Coins:
    depth = 2

    def __init__(self, linear):
        self.linear = linear

    def probabilities(self, prefix):
        return [0.5, 0.5]


def test_a_users_class_may_have_weights_or_another_use_for_the_name():
    own = SimpleNamespace(scores=[0, 0], weights=np.zeros((2, 2)))
    assert seen_by_a_heuristic(Coins(own)) == ((0, 0), ((0, 0), (0, 0)))
    assert audit(Coins(own), from_weights).admissible
    assert_has_none(Coins(None), "its class gives none")
    assert_has_none(Coins(True), "lacks `scores`")
    assert_has_none(Coins(SimpleNamespace(scores=[0], weights=[[]])), "does not have 2 scores")
    assert_has_none(Coins(SimpleNamespace(scores=[0, 0], weights=3)), "weights is a list")
    table = TableTree(PAPER)
    table.linear = "yes"
    assert seen_by_a_heuristic(table) is None


@pytest.mark.parametrize("seed", range(12))
def test_a_linear_tree_and_its_bounds_match_brute_force(seed):
    scores, weights = random_tree(seed, 6)

    def edges(prefix):
        level = len(prefix)
        one = expit(scores[level] + np.dot(weights[level], prefix))
        return [1.0] if scores[level] == -math.inf else [1 - one, one]

    oracle = Oracle(6, edges)
    tree = LinearTree(scores, weights)
    for prefix, expected in oracle.edges.items():
        assert tree.probabilities(prefix) == pytest.approx(expected)
        assert h_l(tree, prefix, 3) == pytest.approx(oracle.h_l(prefix, 3))
        assert h_box(tree, prefix) == pytest.approx(oracle.h_l(prefix, 6))
    for method in ("astar:h_box", "astar:h_l:all", "astar:auto", "astar:h_flip:2"):
        assert search(tree, method).probability == pytest.approx(oracle.optimum)


@pytest.mark.parametrize("method", ["astar:h_l:3", "astar:h_l:all", "astar:h_box"])
def test_a_linear_tree_costs_what_its_chain_does(method):
    tree = tree_of(*made_up(labels=12))
    own, chains = search(LinearTree(*tree.linear), method), search(tree, method)
    assert (own.prefix, own.nodes) == (chains.prefix, chains.nodes)
    assert own.evaluations == chains.evaluations


def test_large_scores_do_not_overflow():
    tree = LinearTree([1e100, -5000], [[], [1000]])
    assert tree.log_edges([(1,)]) == [(0, -4000)]
    assert search(tree).prefix == (1, 0)


def test_square_and_ragged_weights_are_the_same():
    ragged = LinearTree([1, 2], [[], [3]])
    assert LinearTree(np.array([1, 2]), np.array([[0, 0], [3, 0]])).linear == ragged.linear
    assert repr(ragged) == "LinearTree([1.0, 2.0], [[], [3.0]])"


@pytest.mark.parametrize(
    ("scores", "weights", "message"),
    [
        ([], [], "a number for each label"),
        ("12", [[], [1]], "a number for each label"),
        (np.array(1.0), [[]], "a number for each label"),
        ([1, 2], [[3]], "list of 2 lists"),
        ([1, 2], [0, 3], r"weights\[0\] is a list"),
        ([1, 2, 3], [[], [1], [1]], r"weights\[2\] is a list"),
        ([1, 2], [[0, 3], [0, 0]], r"weights\[0\]\[1\] is 3 and must be 0"),
        ([1, math.nan], [[], [1]], r"scores\[1\] is a number"),
        ([1, math.inf], [[], [1]], r"scores\[1\] is a number"),
        ([1, 2], [[], [10**400]], r"weights\[1\]\[0\] is a number"),
        ([1, 2], [[], ["3"]], r"weights\[1\]\[0\] is a number"),
    ],
)
def test_bad_numbers_are_refused(scores, weights, message):
    with pytest.raises(InputError, match=message):
        LinearTree(scores, weights)
