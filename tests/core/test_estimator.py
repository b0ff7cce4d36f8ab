"""The chain among scikit-learn's own tools."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.multioutput import ClassifierChain
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from core import ChainEnsemble, DependencyNetwork, audit, load_dataset, search
from core import ProbabilisticClassifierChain as Chain
from core.fitting.bases import BASES

DATA = load_dataset("digit-segments")
X, Y = DATA.X[:300] / 16, DATA.Y[:300, :4]
FRAME = pd.DataFrame(X[:, 2:6], columns=list("pqrs")).assign(
    kind=np.where(X[:, 20] > 0.5, "u", "v")
)


@parametrize_with_checks(
    [
        Chain(LogisticRegression()),
        ChainEnsemble(Chain(LogisticRegression()), n_chains=3),
        DependencyNetwork(LogisticRegression(), n_sweeps=5, burn_in=1),
    ]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_the_most_probable_label_set_need_not_be_the_rounded_marginals():
    """One of scikit-learn's checks wants the two to agree, which they do on its data."""
    labels = [[0, 0]] * 4 + [[1, 0]] * 3 + [[1, 1]] * 3
    chain = Chain(DecisionTreeClassifier()).fit(np.zeros((10, 1)), labels)
    assert chain.predict([[0]]).tolist() == [[0, 0]]
    assert chain.predict_proba([[0]])[0] == pytest.approx([0.6, 0.3])


def test_in_a_pipeline_a_grid_search_and_cross_validation():
    rare = np.column_stack([Y, np.arange(len(Y)) == 0])  # constant in the first fold's training
    pipeline = make_pipeline(StandardScaler(), Chain(LogisticRegression()))
    grid = {"probabilisticclassifierchain__estimator__C": [1e-6, 1]}
    best = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, rare)
    assert list(best.best_params_.values()) == [1]
    assert best.score(X, rare) == (best.predict(X) == rare).all(axis=1).mean()
    scores = cross_validate(
        pipeline, X, rare, cv=3, scoring=["accuracy", "f1_micro"], error_score="raise"
    )
    assert scores["test_accuracy"].mean() == pytest.approx(best.best_score_)


def test_sparse_labels_and_a_label_with_one_positive_row_under_the_svm():
    rare = np.column_stack([Y[:, :2], np.arange(len(Y)) == 7]).astype(int)
    dense, thin = (Chain(BASES["svm"].make(0)).fit(X, y) for y in (rare, sparse.csr_array(rare)))
    assert (dense.predict(X[:20]) == thin.predict(X[:20])).all()
    assert dense.score(X[:20], sparse.csr_array(rare[:20])) > 0.5


@pytest.mark.parametrize(
    "model", [LogisticRegression(max_iter=500), RandomForestClassifier(7, random_state=0)]
)
@pytest.mark.parametrize("order", [None, [2, 0, 3, 1], "random"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, pd.DataFrame])
def test_an_adopted_chain_is_not_refitted_and_greedy_equals_its_predict(model, order, form):
    labels = Y * [1, 5, 1, 1] + [0, 2, 0, 0]
    labels[:, 2] += 2 * (X[:, 20] > 0.7)  # four classes, which scikit-learn passes on as a number
    theirs = ClassifierChain(model, order=order, random_state=1).fit(form(X), labels)
    ours = Chain.from_sklearn(theirs)
    assert all(a is b for a, b in zip(ours.estimators_, theirs.estimators_, strict=True))
    rows = form(X[:25])
    greedy = [search(ours.tree(form(X[[row]])), "greedy").labels for row in range(25)]
    assert np.array_equal(greedy, theirs.predict(rows))
    assert audit(ours.tree(form(X[:1])), "h_l(all)").admissible


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"cv": 3}, "learnt from predicted"), ({"chain_method": "predict_proba"}, "will differ")],
)
def test_a_chain_whose_links_are_used_otherwise_is_warned_of(options, cause):
    with pytest.warns(UserWarning, match=cause):
        Chain.from_sklearn(ClassifierChain(LogisticRegression(), **options).fit(X, Y))


def test_what_cannot_be_adopted_is_refused():
    for thing, cause in ((ClassifierChain(LogisticRegression()), "fit this"), ("x", "not a str")):
        with pytest.raises(ValueError, match=cause):
            Chain.from_sklearn(thing)


def picking(remainder):
    steps = (StandardScaler(), list("pqrs")), (OneHotEncoder(), ["kind"])
    return make_pipeline(make_column_transformer(*steps, remainder=remainder), LogisticRegression())


@pytest.mark.filterwarnings("error")
def test_names_reach_a_pipeline_and_new_columns_are_matched_by_name():
    by_name = Chain(picking("passthrough")).fit(
        FRAME, pd.DataFrame(Y, columns=["p", "b", "c", "d"])
    )
    coded = Chain(LogisticRegression(), preprocessor=picking("drop")[0]).fit(FRAME, Y)
    shuffled = FRAME[FRAME.columns[::-1]].iloc[100:140]
    assert by_name.infer(shuffled).probability == pytest.approx(coded.infer(shuffled).probability)
    assert search(by_name.tree(shuffled.iloc[0])).labels == tuple(coded.predict(shuffled)[0])
    with pytest.raises(ValueError, match="kind"):
        by_name.predict(shuffled.drop(columns="kind"))


@pytest.mark.parametrize(
    "wrap", [lambda model: model, lambda model: CalibratedClassifierCV(model, cv=2)]
)
def test_a_link_that_never_sees_its_parents_is_warned_of(wrap):
    with pytest.warns(UserWarning, match="Link 2, 3, 4 of the chain never sees its parent"):
        Chain(wrap(picking("drop"))).fit(FRAME, Y)


def test_h_l_stays_admissible_under_a_calibrator_with_a_negative_slope():
    chain = Chain(CalibratedClassifierCV(LogisticRegression(), ensemble=False)).fit(X, Y)
    for link in chain.estimators_[1:]:
        link.calibrated_classifiers_[0].calibrators[0].a_ *= -1
    theirs = ClassifierChain(chain.estimator).fit(X, Y)
    theirs.estimators_ = chain.estimators_
    flipped = Chain.from_sklearn(theirs)
    assert all(audit(flipped.tree(row), "h_l(all)").admissible for row in X[:10])


@pytest.mark.parametrize("method", [None, "uniform-cost", "greedy"])
def test_infer_gives_each_rows_probability_and_proof(method):
    chain = Chain(LogisticRegression(), method=method).fit(X, Y)
    found = chain.infer(X[:30])
    results = [search(chain.tree(row), method or "exhaustive") for row in X[:30]]
    assert found.probability == pytest.approx([result.probability for result in results])
    assert found.labels.tolist() == [list(result.labels) for result in results]
    assert set(found.proven_optimal) == {method != "greedy"}


ROWS = pd.DataFrame(np.random.default_rng(3).normal(size=(80, 3)), columns=list("abc"))
NAMED = (ROWS + np.random.default_rng(4).normal(size=(80, 3)) > 0).set_axis(list("pqr"), axis=1) * 1


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (NAMED[:1], "X has 80 rows, and Y has 1"),
        (NAMED.astype(str), "'p' has '1', and was fitted to"),
        (NAMED.rename(columns={"p": "P"}), "and Y has .'P'"),
        (NAMED.where(NAMED > 0), "'p' is missing"),
    ],
)
def test_labels_that_do_not_match_get_no_score(labels, cause):
    with pytest.raises(ValueError, match=cause):
        Chain(LogisticRegression()).fit(ROWS, NAMED).score(ROWS, labels)


def test_labels_of_mixed_numeric_types_suit_scikit_learns_metrics():
    labels = NAMED.astype({"p": float, "q": "uint8"})
    scores = cross_validate(Chain(LogisticRegression()), ROWS, labels, scoring="f1_micro", cv=2)
    assert scores["test_score"].min() > 0.5


@pytest.mark.parametrize("rows", [(ROWS + 100).astype("float32"), ROWS + 1.7e12])
def test_no_digits_are_lost_behind_a_scaler(rows):
    chain = Chain(make_pipeline(StandardScaler(), LogisticRegression())).fit(rows, NAMED["p"])
    own = chain.estimators_[0].predict_proba(rows.astype(float))
    assert np.abs(chain.predict_proba(rows) - own).max() < 1e-9


def test_the_seed_reaches_monte_carlo_and_may_be_a_generator():
    def drawn(seed):
        chain = Chain(LogisticRegression(), method="mc-best:1", random_state=seed)
        return chain.fit(ROWS, NAMED).infer(ROWS).probability.sum()

    assert drawn(0) == drawn(0) != drawn(1)
    assert drawn(np.random.RandomState(2)) == drawn(np.random.RandomState(2))


def test_a_preprocessor_gets_the_labels_and_may_read_text():
    chain = Chain(LogisticRegression(), preprocessor=SelectKBest(k=1)).fit(ROWS, NAMED["q"])
    assert chain.preprocessor_.get_feature_names_out().tolist() == ["b"]
    chain = Chain(LogisticRegression(), preprocessor=TfidfVectorizer())
    chain.fit(["good film", "bad film"], [[1, 0], [0, 1]])
    assert chain.top_k(["good film"], 1)[0][0] == (1, 0)
