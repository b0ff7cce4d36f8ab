"""The chain among scikit-learn's own tools."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.multioutput import ClassifierChain
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from core import ChainEnsemble, DependencyNetwork, audit, load_dataset, search
from core import ProbabilisticClassifierChain as Chain
from core.study.bases import BASES

DATA = load_dataset("digit-segments")
X, Y = DATA.X[:300] / 16, DATA.Y[:300, :4]
FRAME = pd.DataFrame(X[:, 2:6], columns=list("pqrs")).assign(
    kind=np.where(X[:, 20] > 0.5, "u", "v")
)


def expected_failures(estimator):
    why = "the most probable label set is not the rounded marginals"
    return {"check_classifier_multioutput": why} if isinstance(estimator, Chain) else {}


@parametrize_with_checks(
    [
        Chain(LogisticRegression()),
        ChainEnsemble(Chain(LogisticRegression()), n_chains=3),
        DependencyNetwork(LogisticRegression(), sweeps=5, burn_in=1),
    ],
    expected_failed_checks=expected_failures,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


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
