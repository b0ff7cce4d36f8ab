"""Models that are read from their parameters, against their own `predict_proba` at every node."""

import math
import pickle
from dataclasses import replace
from itertools import product
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import ClassifierChain
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from core import DependencyNetwork, h_l
from core import ProbabilisticClassifierChain as Chain
from core.chains import checking
from core.chains.models import rbf, trees
from core.chains.models.linear import LinearModel
from core.errors import InputError
from core.searching.shortcuts import Interval
from tests.needs import need_scikit_learn
from tests.test_releases import pinned

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

CHANCE = np.random.default_rng(0)
X = CHANCE.integers(0, 40, size=(90, 3)) / 10  # tenths, which float32 rounds
TWO = (X[:, [0, 1, 2, 0, 1]] + CHANCE.normal(size=(90, 5)) > 2).astype(int)
TWO[:, 3] ^= TWO[:, 0]
TWO[:, 4] ^= TWO[:, 1] & TWO[:, 2]
THREE = np.column_stack([TWO[:, 0], 3 * TWO[:, 0] + 2 * TWO[:, 1] ** (1 - TWO[:, 0]), TWO[:, 2:4]])
THREE = np.column_stack([THREE, TWO[:, 3] + TWO[:, 4]]) + 1


def calibrated(model, ensemble=False):
    return CalibratedClassifierCV(model, cv=2, ensemble=ensemble)


def network(*layers, **options):
    return MLPClassifier(layers, solver="lbfgs", max_iter=15, alpha=0.3, random_state=0, **options)


FOREST = RandomForestClassifier(4, random_state=0)
HISTOGRAM = HistGradientBoostingClassifier(max_iter=4, min_samples_leaf=4)
BOOSTING = GradientBoostingClassifier(n_estimators=4, random_state=0)
ANY_LABELS = {
    "logistic": LogisticRegression(),
    "tree": DecisionTreeClassifier(random_state=0),
    "extra tree": ExtraTreeClassifier(max_leaf_nodes=12, random_state=0),
    "forest": FOREST,
    "extra trees": ExtraTreesClassifier(3, min_samples_leaf=2, random_state=0),
    "boosting": BOOSTING,
    "histogram": HISTOGRAM,
    "scaled histogram": make_pipeline(StandardScaler(), MinMaxScaler(), HISTOGRAM),
    "searched": GridSearchCV(make_pipeline(MaxAbsScaler(), FOREST), {}, cv=2),
    "network": network(6),
    "deep network": make_pipeline(StandardScaler(), network(5, 4, 3)),
    "no hidden layer": network(),
    "gaussian": GaussianNB(),
    "multinomial": MultinomialNB(),
    "complement": ComplementNB(norm=True),
    "bernoulli": BernoulliNB(binarize=0.5),
    "scaled bernoulli": make_pipeline(StandardScaler(), BernoulliNB()),
    "categorical": CategoricalNB(),
}
TWO_VALUES = {
    "exponential": GradientBoostingClassifier(loss="exponential", n_estimators=3, init="zero"),
    "svm": calibrated(SVC(gamma=0.5)),
    "averaged svm": calibrated(make_pipeline(StandardScaler(), SVC()), ensemble=True),
    "averaged logistic": calibrated(LogisticRegression(), ensemble=True),
    "calibrated forest": calibrated(FOREST),
    "averaged boosting": calibrated(BOOSTING, ensemble=True),
}
MODELS = ANY_LABELS | TWO_VALUES


class Subclass(DecisionTreeClassifier):
    pass


def asked_edges(chain, row, adopted=False):
    """By prefix, from the fitted models, on inputs that are put together here."""
    values, edges = [chain.classes_[label] for label in chain.order_], {}

    def coded(level, value):
        if adopted:
            return [values[level][value]]
        arity = len(values[level])
        return np.eye(arity)[value, arity <= 2 :]

    for level, model in enumerate(chain.estimators_):
        prefixes = list(product(*(range(len(each)) for each in values[:level])))
        parents = [
            n for n in range(level) if chain.order_[n] in chain.parents_[chain.order_[level]]
        ]
        inputs = np.array([np.hstack([row, *(coded(n, p[n]) for n in parents)]) for p in prefixes])
        if hasattr(model, "feature_names_in_"):
            inputs = pd.DataFrame(inputs, columns=model.feature_names_in_)
        found = np.ones((len(inputs), 1)) if model is None else model.predict_proba(inputs)
        edges |= zip(prefixes, found, strict=True)
    return edges


def assert_read(chain, rows, adopted=False, form=np.asarray, digits=1e-9):
    for row in rows:
        tree, edges = chain.tree(form(row[None])), asked_edges(chain, row.astype(float), adopted)
        assert all(tree.bounded)
        for prefix, wanted in edges.items():
            assert np.abs(tree.probabilities(prefix) - wanted).max() < digits
        assert_bounded(tree)
        # The route for many rows at once.
        leaf = tuple(arity - 1 for arity in tree.arities)
        joint = math.prod(edges[leaf[:level]][value] for level, value in enumerate(leaf))
        found = chain.label_set_proba(form(row[None]), [tree.labels(leaf)])
        assert found == pytest.approx([joint], abs=digits)


def assert_bounded(tree):
    nodes = [p for level in range(tree.depth) for p in product(*map(range, tree.arities[:level]))]
    edges = {node: tree.log_edges([node])[0] for node in nodes}
    for prefix in nodes:
        intervals = tree.intervals(prefix)
        assert tree.log_box(prefix) == pytest.approx(sum(i.log_high for i in intervals), abs=1e-12)
        own_level = tree._bounds.log_box(prefix, stop=len(prefix) + 1)
        assert own_level == pytest.approx(max(edges[prefix]), abs=1e-12)
        assert intervals[0].log_low == pytest.approx(intervals[0].log_high, abs=1e-12)
        for level, (value, low, high) in zip(
            range(len(prefix), tree.depth), intervals, strict=True
        ):
            below = [e for p, e in edges.items() if len(p) == level and p[: len(prefix)] == prefix]
            assert max(map(max, below)) - 1e-12 <= high <= 0
            assert low * (1 + 1e-12) <= min(e[value] for e in below) + 1e-12


@pytest.mark.parametrize("name", MODELS)
def test_edges_are_the_models_own_and_lie_in_their_intervals(name):
    assert_read(Chain(MODELS[name]).fit(X, TWO), [X[0], X[1] * 0.77])


@pytest.mark.parametrize("name", ANY_LABELS)
def test_labels_of_three_values_in_a_chain_and_in_an_adopted_one(name):
    assert_read(Chain(MODELS[name]).fit(X, THREE), X[:1])
    theirs = ClassifierChain(MODELS[name], order=[1, 0, 4, 2, 3]).fit(X, THREE)
    assert_read(Chain.from_sklearn(theirs), X[1:2], adopted=True)


@pytest.mark.parametrize("paired", [0, 32])
def test_an_svm_below_labels_of_three_values(paired, monkeypatch):
    monkeypatch.setattr(rbf, "MOST_PAIRED", paired)
    Y, model = THREE[:, [1, 4, 0, 2, 3]], calibrated(SVC(gamma=0.2))
    adopted = Chain.from_sklearn(ClassifierChain(model).fit(X, Y))
    for chain in (Chain(model).fit(X, Y), adopted):
        tree = chain.tree(X[0])
        assert tree.bounded == (False, False, True, True, True)
        assert tree.intervals(())[:2] == [Interval(0, -math.inf, 0.0)] * 2
        for prefix in [(), (1,), (2, 0), (0, 1, 1)]:
            edges = asked_edges(chain, X[0], chain is adopted)
            for level, (value, low, high) in enumerate(tree.intervals(prefix), len(prefix)):
                below = np.log(
                    [e for p, e in edges.items() if (len(p), p[: len(prefix)]) == (level, prefix)]
                )
                assert low - 1e-9 <= below[:, value].min() <= below.max() <= high + 1e-9


@pytest.mark.parametrize("name", ["forest", "histogram", "network", "gaussian", "svm"])
def test_few_parents_a_constant_label_and_float32(name):
    Y, single = TWO * [1, 0, 1, 1, 1], X.astype(np.float32)
    chain = Chain(MODELS[name], structure={3: [0], 4: [1, 2]}).fit(single, Y)
    assert_read(chain, single[:1])
    assert chain.tree(X[0]).intervals((0,))[0] == Interval(0, 0.0, 0.0)
    theirs = ClassifierChain(MODELS[name]).fit(single, TWO.astype(np.float32))
    for level, link in enumerate(theirs.estimators_):
        link.fit(np.hstack([single, TWO[:, :level]], dtype=np.float32), TWO[:, level])
    assert_read(Chain.from_sklearn(theirs), single[:1], adopted=True, digits=1e-6)


def test_a_feature_on_a_threshold_goes_the_way_of_its_float32():
    chain = Chain(FOREST).fit(X, TWO)
    root = chain.estimators_[0].estimators_[0].tree_.threshold[0]
    assert_read(chain, root + np.outer([-1e-9, 0, 1e-9], np.ones(3)))


@pytest.mark.parametrize("name", ["forest", "boosting", "network", "bernoulli", "multinomial"])
def test_sparse_features(name):
    thin = X * (X > 2)
    chain = Chain(MODELS[name]).fit(sparse.csr_array(thin), TWO)
    assert_read(chain, thin[:1], form=sparse.csr_array)
    with pytest.raises(InputError, match="NaN"):
        chain.predict(sparse.csr_array([[np.nan, 0, 1]]))


@pytest.mark.parametrize("name", ["scaled histogram", "deep network", "scaled bernoulli"])
def test_a_frame_that_reaches_the_links(name):
    def frame(cells):
        return pd.DataFrame(cells, columns=list("abc"))

    assert_read(Chain(MODELS[name]).fit(frame(X), TWO), X[:1], form=frame)


@pytest.mark.parametrize("name", ["tree", "forest", "extra trees", "histogram", "scaled histogram"])
def test_missing_values_where_the_model_takes_them(name):
    gaps = np.where(np.random.default_rng(1).random(X.shape) < [0.3, 0.3, 0], np.nan, X)
    assert_read(Chain(MODELS[name]).fit(gaps, TWO), np.array([[np.nan, 1, 2], [3, np.nan, np.nan]]))


@pytest.mark.parametrize("name", MODELS)
def test_a_row_is_refused_just_if_the_model_refuses_it(name):
    chain = Chain(MODELS[name]).fit(X, TWO[:, :2])
    for row in ([[np.nan, 1, 1]], [[1, np.inf, 1]], [[1, 1, -np.inf]]):
        try:
            chain.estimators_[0].predict_proba(row)
        except (ValueError, OverflowError):
            with pytest.raises(InputError, match="infinity"):
                chain.predict(row)
        else:
            assert_read(chain, np.array(row))


def test_a_category_that_training_did_not_have_is_named():
    with pytest.raises(InputError, match=r"Feature 1 is 7, .* 0 to 3"):
        Chain(CategoricalNB()).fit(X, TWO).predict([[0, 7, 0]])


@pytest.mark.parametrize("model", [FOREST, HISTOGRAM, SVC(), LogisticRegression()], ids=str)
def test_a_frozen_model_with_a_negative_calibration_slope(model):
    theirs = ClassifierChain(model).fit(X, TWO)
    theirs.estimator = calibrated(model)
    theirs.estimators_ = [
        calibrated(FrozenEstimator(link)).fit(np.hstack([X, TWO[:, :level]]), 1 - TWO[:, level])
        for level, link in enumerate(theirs.estimators_)
    ]
    assert theirs.estimators_[-1].calibrated_classifiers_[0].calibrators[0].a_ > 0
    assert_read(Chain.from_sklearn(theirs), X[:2], adopted=True)


@pytest.mark.parametrize("name", ["logistic", "gaussian", "multinomial"])
def test_additive_links_give_h_l_and_astars_answer(name):
    chain = Chain(MODELS[name]).fit(X, np.column_stack([TWO, TWO[:, 0] & TWO[:, 1]]))
    tree = chain.tree(X[0])
    for prefix in [(), (1,), (1, 0, 1)]:
        assert math.exp(tree.log_box(prefix)) == pytest.approx(h_l(tree, prefix, "all"), rel=1e-12)
    assert chain.infer(X[:1]).probability[0] == pytest.approx(chain.top_k(X[0], 1)[0][1])
    assert_read(chain, X[:1])


@pytest.mark.parametrize(
    "model", [DecisionTreeClassifier(random_state=0), network(3), "svm"], ids=str
)
def test_a_long_chain_is_bounded_along_a_path(model):
    chance = np.random.default_rng(2)
    Y = TWO[:40, chance.integers(5, size=36)] ^ (chance.random((40, 36)) < 0.2)
    tree = Chain(MODELS.get(model, model)).fit(X[:40], Y).tree(X[50])
    leaf = tuple(chance.integers(2, size=36).tolist())
    edges = [tree.log_edges([leaf[:level]])[0] for level in range(36)]
    for level in range(36):
        for (value, low, high), found in zip(
            tree.intervals(leaf[:level]), edges[level:], strict=True
        ):
            assert low - 1e-9 <= found[value] <= max(found) <= high + 1e-9


@pytest.mark.parametrize("name", ["forest", "boosting", "histogram", "network", "gaussian"])
def test_no_model_is_asked_after_the_fit(name, monkeypatch):
    chain = Chain(MODELS[name]).fit(X, THREE)
    undirected = DependencyNetwork(MODELS[name], n_sweeps=2, burn_in=0).fit(X, THREE)
    wanted = chain.predict_proba(X[:9])
    monkeypatch.setattr(type(MODELS[name]), "predict_proba", None)
    monkeypatch.setattr("core.chains.link.CELLS_PER_CALL", 50)
    assert np.hstack(chain.predict_proba(X[:9])) == pytest.approx(np.hstack(wanted))
    assert chain.infer(X[:9]).proven_optimal.all()
    assert undirected.predict(X[:9]).shape == (9, 5)


@pytest.mark.parametrize(
    "model",
    [
        Subclass(),
        KNeighborsClassifier(),
        network(3, activation="tanh"),
        calibrated(GaussianNB()),
        GradientBoostingClassifier(n_estimators=2, init=LogisticRegression()),
        HistGradientBoostingClassifier(max_iter=2, categorical_features=[0]),
    ],
    ids=lambda model: type(model).__name__,
)
def test_any_other_model_gets_the_bound_one(model):
    tree = Chain(model).fit(X.round(), TWO[:, :2]).tree(X[0].round())
    assert (tree.bounded, tree.log_box(())) == ((False, False), 0)
    assert tree.intervals((1,)) == [Interval(0, -math.inf, 0.0)]


def missing_field(score):
    raise AttributeError


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("forest", lambda score: replace(score, factor=score.factor * 0.999)),
        ("histogram", missing_field),
        ("svm", lambda score: replace(score, gamma=score.gamma * 1.01)),
        ("logistic", lambda score: LinearModel(score.weights[[0, 1, 2, 4, 3]], score.intercepts)),
        ("network", lambda score: replace(score, later=score.later * 2)),
    ],
)
def test_a_link_that_is_misread_is_asked_instead(name, spoil, monkeypatch):
    def misread(model, read=checking.recognise):
        return list(map(spoil, read(model))) if model.n_features_in_ == 5 else read(model)

    monkeypatch.setattr(checking, "recognise", misread)
    adopted = Chain.from_sklearn(ClassifierChain(MODELS[name]).fit(X, TWO))
    for chain in (Chain(MODELS[name]).fit(X, TWO), adopted):
        tree = chain.tree(X[0])
        assert tree.bounded == (True, True, False, True, True)
        for prefix, wanted in asked_edges(chain, X[0]).items():
            assert tree.probabilities(prefix) == pytest.approx(wanted, abs=1e-9)


def test_trees_whose_nodes_are_misread_are_asked_instead(monkeypatch):
    def mirrored(self, tree, read=trees._Histogram.nodes):
        return (nodes := read(self, tree))._replace(left=nodes.right, right=nodes.left)

    monkeypatch.setattr(trees._Histogram, "nodes", mirrored)
    assert not any(Chain(HISTOGRAM).fit(X, TWO).tree(X[0]).bounded)


def test_a_pickle_holds_the_trees_once_and_no_bounds():
    chain = Chain(RandomForestClassifier(10, random_state=0)).fit(X, TWO)
    log_box = chain.tree(X[0]).log_box(())
    (tree := Chain(LogisticRegression()).fit(X, TWO).tree(X[0])).log_box(())
    assert pickle.loads(pickle.dumps(tree)).log_box((1,)) == tree.log_box((1,))
    assert len(saved := pickle.dumps(chain)) < 1.1 * len(pickle.dumps(chain.estimators_))
    assert pickle.loads(saved).tree(X[0]).log_box(()) == log_box


@pytest.mark.parametrize("name", ["linear", "classes", "adopted", "svm", "svm-averaged", "forest"])
def test_a_chain_of_the_first_release_has_bounds(name):
    release = Path(__file__).parents[1] / "fixtures" / "release-1.0.0"
    then = pinned(release, "estimators")
    need_scikit_learn(then["scikit-learn"])
    tree = joblib.load(release / f"{name}.pkl").tree(pd.DataFrame(then["rows"]).iloc[0])
    if all(tree.bounded):
        assert_bounded(tree)
    assert (tree.log_box(()) < 0) == (name != "forest")
