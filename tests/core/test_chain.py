"""Chains against their links' own `predict_proba`, and against scikit-learn's chain."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.multioutput import ClassifierChain
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

from core import ProbabilisticClassifierChain as Chain
from core import h_l, h_nl, load_dataset, record, search
from tests.oracle import EXACT, Oracle, of_kind, replayed_counts

MODELS = [
    LogisticRegression(tol=1e-8),
    LinearDiscriminantAnalysis(),
    SGDClassifier(loss="log_loss", alpha=0.1, random_state=0),
    GaussianNB(),
    RandomForestClassifier(2, random_state=0),
]


def make_data(arities, rows=150, seed=0):
    chance = np.random.default_rng(seed)
    X, shared = chance.normal(size=(rows, 4)), chance.normal(size=(rows, 2))
    scores = np.hstack([X, shared]) @ chance.normal(size=(6, len(arities)))
    scores += chance.normal(size=scores.shape)
    ranks = scores.argsort(axis=0).argsort(axis=0)
    return X, ranks * np.array(arities) // rows


def oracle_for(chain, x, arities):
    def edges_below(prefix):
        model, given = chain.estimators_[len(prefix)], list(x)
        for value, arity in zip(prefix, arities, strict=False):
            given += {1: [], 2: [value]}.get(arity, list(np.eye(arity)[value]))
        return [1.0] if model is None else model.predict_proba([given])[0]

    return Oracle(len(arities), edges_below)


@pytest.mark.parametrize("arities", [(2, 2, 2, 2, 2, 2), (3, 2, 1, 4, 2), (2, 1, 2, 2, 2, 2)])
@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_trees_bounds_and_answers_equal_brute_force(model, arities):
    X, Y = make_data(arities)
    chain = Chain(model).fit(X, Y)
    for x, predicted in zip(X[:3], chain.predict(X[:3]), strict=True):
        tree, oracle = chain.tree(x), oracle_for(chain, x, arities)
        for prefix, edges in oracle.edges.items():
            assert tree.probabilities(prefix) == pytest.approx(edges, abs=1e-9)
            if len(prefix) < 3:
                for d in (2, 3, 6):
                    assert h_l(tree, prefix, d) == pytest.approx(oracle.h_l(prefix, d))
                    assert h_nl(tree, prefix, d) == pytest.approx(oracle.h_nl(prefix, d))
        assert oracle.g[tuple(predicted)] == pytest.approx(oracle.optimum)
        for method in EXACT:
            assert search(tree, method).probability == pytest.approx(oracle.optimum)


@pytest.mark.parametrize("order", [[2, 0, 3, 1], (2, 0, 3, 1), np.array([2, 0, 3, 1]), None])
def test_greedy_equals_scikit_learns_chain_in_any_order(order):
    X, Y = make_data((2, 2, 2, 2))
    theirs = ClassifierChain(LogisticRegression(), order=order).fit(X, Y).predict(X)
    chain = Chain(LogisticRegression(), order=order, method="greedy").fit(X, Y)
    assert np.array_equal(chain.predict(X), theirs)
    assert search(chain.tree(X[0]), "greedy").labels == tuple(theirs[0])


def test_predict_equals_astar_on_a_deep_tree():
    data = load_dataset("digit-pixels")
    chain = Chain(LogisticRegression(max_iter=300)).fit(data.X[200:] / 16, data.Y[200:])
    X = data.X[:200] / 16
    assert np.array_equal(chain.predict(X), chain.set_params(method="astar:h_l:all").predict(X))


def test_linear_links_are_read_from_their_weights(monkeypatch):
    X, Y = make_data((2, 3, 2))
    chain = Chain(LogisticRegression()).fit(X, Y)
    monkeypatch.delattr(LogisticRegression, "predict_proba")
    assert search(chain.tree(X[0]), "exhaustive").nodes == 21


def test_a_subclass_is_asked_rather_than_read():
    class Timid(LogisticRegression):
        def predict_proba(self, X):
            return super().predict_proba(X) / 2 + 0.25

    X, Y = make_data((2, 2))
    chain = Chain(Timid()).fit(X, Y)
    expected = chain.estimators_[0].predict_proba(X[:1])[0]
    assert chain.tree(X[0]).probabilities(()) == pytest.approx(expected)


def test_an_extreme_score_keeps_a_finite_logarithm():
    X, Y = make_data((2, 2))
    trace = record(Chain(LogisticRegression()).fit(X, Y).tree(X[0] * 1e4), "exhaustive")
    assert -np.inf < min(event.log_g for event in of_kind(trace, "created")) < -800


@pytest.mark.parametrize("d", [1, 2, 3, 6, 12])
def test_h_l_takes_at_most_2d_minus_1_evaluations_and_counts_each_once(d, monkeypatch):
    X, Y = make_data((2,) * 12)
    tree = Chain(LogisticRegression()).fit(X, Y).tree(X[0])
    trace = record(tree, f"astar:h_l:{d}")
    assert max(len(e.evaluated + e.reused) for e in of_kind(trace, "estimated")) == 2 * d - 1
    assert replayed_counts(trace) == (trace.result.nodes, trace.result.evaluations)
    assert search(tree, f"astar:h_l:{d}") == trace.result
    monkeypatch.setattr("core.heuristics.bounds.VECTORISE_FROM", 99)
    assert search(tree, f"astar:h_l:{d}") == trace.result


def test_no_search_warms_the_next():
    X, Y = make_data((2,) * 5)
    tree = Chain(GaussianNB()).fit(X, Y).tree(X[0])
    first = search(tree, "astar:h_nl:2")
    search(tree, "exhaustive")
    assert search(tree, "astar:h_nl:2") == first


def test_answers_come_in_the_labels_own_values_and_columns():
    X = np.random.default_rng(0).choice([-3.0, 3.0], size=(80, 3))
    Y = pd.DataFrame(
        {
            "word": np.where(X[:, 0] > 0, "yes", "no"),
            "code": 10 + 10 * (X[:, 1] > 0) + 10 * (X[:, 1:] > 0).all(axis=1),
            "flag": X[:, 2] > 0,
            "always": 1,
        }
    )
    chain = Chain(LogisticRegression(), order=[2, 3, 0, 1]).fit(X, Y)
    assert chain.predict(X).tolist() == Y.to_numpy().tolist()
    assert search(chain.tree(X[0])).labels == tuple(Y.iloc[0])


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, pd.DataFrame])
@pytest.mark.parametrize("model", [MODELS[0], MODELS[-1]], ids=["linear", "forest"])
def test_any_form_of_x_gives_the_same_answers(model, form):
    X, Y = make_data((2, 3, 2))
    dense, other = Chain(model).fit(X, Y), Chain(model).fit(form(X), Y)
    assert np.array_equal(other.predict(form(X)), dense.predict(X))
    assert search(other.tree(form(X[:1]))).prefix == search(dense.tree(X[0])).prefix


def test_class_weights_refer_to_the_labels_own_values():
    X, Y = make_data((2,))
    model = LogisticRegression(class_weight={1: 20})
    expected = clone(model).fit(X, Y[:, 0] + 1).predict(X)
    assert np.array_equal(Chain(model).fit(X, Y[:, 0] + 1).predict(X), expected)


def test_a_row_may_mix_text_and_numbers():
    chain = Chain(LogisticRegression(), preprocessor=OneHotEncoder())
    chain.fit([["a", 1], ["b", 2]] * 10, [[0, 1], [1, 0]] * 10)
    assert search(chain.tree(["b", 2])).labels == (1, 0)


def test_a_single_label_is_the_base_model():
    X, Y = make_data((3,))
    expected = LogisticRegression().fit(X, Y[:, 0]).predict(X)
    assert np.array_equal(Chain(LogisticRegression()).fit(X, Y[:, 0]).predict(X), expected)
    assert np.array_equal(Chain(LogisticRegression()).fit(X, Y).predict(X), expected[:, None])


def test_missing_features_need_a_model_or_a_preprocessor_that_takes_them():
    X, Y = make_data((2, 2))
    holed = X.copy()
    holed[0, 0] = np.nan
    boosted = Chain(HistGradientBoostingClassifier(max_iter=3)).fit(holed, Y)
    assert boosted.predict(holed).shape == Y.shape
    imputed = Chain(LogisticRegression(), preprocessor=SimpleImputer()).fit(X, Y)
    filled = [X[:, 0].mean(), *X[0, 1:]]
    assert search(imputed.tree(holed[0])) == search(imputed.tree(filled))
    with pytest.raises(ValueError, match="NaN"):
        Chain(LogisticRegression()).fit(X, Y).tree(holed[0])


@pytest.mark.parametrize("method", [None, "uniform-cost"])
def test_predict_warns_of_rows_that_ran_out_of_budget(method):
    X, Y = np.zeros((200, 1)), np.random.default_rng(0).integers(2, size=(200, 12))
    chain = Chain(LogisticRegression(), method=method, max_nodes=5).fit(X, Y)
    with pytest.warns(ConvergenceWarning, match="3 of 3 rows"):
        assert chain.predict(X[:3]).shape == (3, 12)


def test_cloning_and_pickling():
    X, Y = make_data((2, 3))
    chain = Chain(LogisticRegression(), order=[1, 0]).fit(X, Y)
    assert np.array_equal(clone(chain).fit(X, Y).predict(X), chain.predict(X))
    assert np.array_equal(pickle.loads(pickle.dumps(chain)).predict(X), chain.predict(X))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda X, Y: Chain(SVC()).fit(X, Y), "CalibratedClassifierCV"),
        (lambda X, Y: Chain(GaussianNB(), order=[0, 0, 1]).fit(X, Y), "0 is repeated"),
        (lambda X, Y: Chain(GaussianNB(), order=[0, 1]).fit(X, Y), "2 is missing"),
        (lambda X, Y: Chain(GaussianNB(), order=[0, 1, 3]).fit(X, Y), "no column 3"),
        (lambda X, Y: Chain(GaussianNB(), method="best").fit(X, Y), "no method"),
        (lambda X, Y: Chain(GaussianNB()).fit(X, Y[1:]), "150 rows"),
        (lambda X, Y: Chain(GaussianNB()).fit(X, Y * np.nan), r"missing \(NaN\) in 150 rows"),
        (lambda X, Y: Chain(GaussianNB()).fit(X, X), "continuous"),
        (lambda X, Y: Chain(GaussianNB()).tree(X[0]), "not fitted"),
        (lambda X, Y: Chain(GaussianNB()).fit(X, Y).tree(X[:2]), "one row"),
        (lambda X, Y: Chain(GaussianNB()).fit(X, Y).tree(X[0, :2]), "expecting 4 features"),
        (lambda X, Y: Chain(GaussianNB()).fit(X, Y).tree(X[0]).probabilities((2,)), "no node 2"),
        (lambda X, Y: Chain(GaussianNB()).fit(X, Y).tree(X[0]).probabilities((0, 0, 0)), "leaf"),
    ],
)
def test_wrong_input_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(*make_data((2, 2, 2)))
