"""The quick links against each model's `predict_proba`, and the many-row searches against A*."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC, NuSVC

from core import ProbabilisticClassifierChain as Chain
from core import audit, search
from core.chains.batch import level_search
from core.chains.estimators.label_model import rows_of
from core.searching.budget import SCREEN_BUDGET
from core.sources.kinds.data_set import DataSource
from tests.oracle import Oracle
from tests.sources import opened

CHANCE = np.random.default_rng(0)
X = CHANCE.normal(size=(160, 5)) * [1, 3, 0.2, 1, 1] + [0, 5, 0, 1, 0]
Y = (X[:, :4] - [0, 5, 0, 1] + CHANCE.normal(size=(160, 4)) > 0).astype(int)
Y[:, 3] ^= Y[:, 0]


def calibrated(model, **options):
    return CalibratedClassifierCV(model, **{"cv": 2, "ensemble": False} | options)


LINEAR = {
    "scaled": make_pipeline(StandardScaler(), LogisticRegression()),
    "twice scaled": make_pipeline(
        RobustScaler(), "passthrough", MinMaxScaler(), LogisticRegression()
    ),
    "searched": GridSearchCV(
        make_pipeline(MaxAbsScaler(), LogisticRegression()),
        {"logisticregression__C": [0.1, 1]},
        cv=2,
    ),
    "calibrated": calibrated(make_pipeline(StandardScaler(), LinearSVC())),
    "ridge": make_pipeline(StandardScaler(with_std=False), calibrated(RidgeClassifier())),
    "linear kernel": calibrated(SVC(kernel="linear")),
}
CURVED = {
    "rbf": calibrated(SVC()),
    "nu": calibrated(NuSVC(nu=0.3, gamma=0.2)),
    "rbf, scaled twice": make_pipeline(
        MinMaxScaler(), calibrated(make_pipeline(StandardScaler(), SVC()))
    ),
    "rbf, searched": GridSearchCV(calibrated(SVC()), {"estimator__gamma": [0.01, 1]}, cv=2),
    "averaged rbf": calibrated(SVC(), ensemble=True),
    "averaged linear": calibrated(LogisticRegression(), ensemble=True),
}
GENERAL = {
    "isotonic": calibrated(LinearSVC(), method="isotonic"),
    "polynomial": calibrated(SVC(kernel="poly")),
    "projected": make_pipeline(PCA(3), LogisticRegression()),
    "clipped": make_pipeline(MinMaxScaler(clip=True), LogisticRegression()),
}


def agree(chain, rows):
    for row in rows:
        dense = row.toarray().ravel() if sparse.issparse(row) else row
        tree = chain.tree(row)
        oracle = Oracle(
            4, lambda p, x=dense: chain.estimators_[len(p)].predict_proba([[*x, *p]])[0]
        )
        for prefix, edges in oracle.edges.items():
            assert tree.probabilities(prefix) == pytest.approx(edges, abs=1e-9)
        assert audit(tree, "h_l(all)").admissible
        yield oracle.optimum


@pytest.mark.parametrize("name", [*LINEAR, *CURVED, *GENERAL])
def test_links_agree_with_predict_proba_and_take_the_right_route(name):
    chain = Chain((LINEAR | CURVED | GENERAL)[name]).fit(X[:120], Y[:120])
    tree, rows = chain.tree(X[0]), np.vstack([X[120:123], X[:1], X[:1] * 3])
    assert (tree.budget == SCREEN_BUDGET, all(tree.monotone)) == (
        name not in GENERAL,
        name in LINEAR,
    )
    assert chain.infer(rows).probability == pytest.approx(list(agree(chain, rows)), abs=1e-9)


@pytest.mark.parametrize("form", [sparse.csr_matrix, np.asarray])
@pytest.mark.parametrize("size", [1, 1e6])
def test_rbf_links_keep_their_digits_on_sparse_and_on_huge_features(form, size):
    features = np.where(np.abs(X) > 0.5, X, 0) * [size, 1, 1, 1, 1]
    chain = Chain(calibrated(SVC(gamma=1))).fit(form(features), Y)
    rows = form(features[:3] + np.array([0, 0.3, 0, 0, 0]))
    assert chain.infer(rows).probability == pytest.approx(list(agree(chain, rows)), abs=1e-9)


def correlated(seed, labels, rows=150):
    chance = np.random.default_rng(seed)
    features = chance.normal(size=(rows, 4))
    hidden = np.hstack([features, chance.normal(size=(rows, 3)) * 2]) @ chance.normal(
        size=(7, labels)
    )
    targets = (hidden + chance.normal(size=hidden.shape) > seed % 3).astype(int)
    targets[:, 2] = seed % 2  # a constant label
    return features, targets


@pytest.mark.parametrize("seed", range(8))
def test_both_searches_of_many_rows_give_astars_probability(seed, monkeypatch):
    features, targets = correlated(seed, labels=6 + 2 * seed)
    chain = Chain(LogisticRegression(C=10.0 ** (seed % 4 - 2), max_iter=500)).fit(features, targets)
    # Small blocks, so that rows are split in every way there is.
    monkeypatch.setattr("core.chains.prepared.ROWS_PER_BLOCK", 17)
    monkeypatch.setattr(level_search, "MOST_NODES", 20_000)
    rows = features[:40]
    exact = [search(chain.tree(row), "astar:h_l:all", max_evaluations=10**7) for row in rows]
    flipped, swept = chain.infer(rows), rows_of(chain, rows).survey(10**6)
    assert all(result.proven_optimal for result in exact)
    for found in (flipped.log_probability, swept.log_best):
        assert found == pytest.approx([result.log_probability for result in exact], abs=1e-9)
    assert flipped.labels.tolist() == [list(result.labels) for result in exact]


def test_scores_too_large_for_odds_take_the_other_search():
    chain = Chain(LogisticRegression()).fit(X, Y)
    rows = np.vstack([X[:5] * 1e4, X[5:20]])
    assert chain.infer(rows).probability == pytest.approx(
        [search(chain.tree(r)).probability for r in rows]
    )


@pytest.mark.parametrize("base", ["logistic", "neural", "bayes"])
def test_a_hard_row_spends_only_its_own_budget(base, monkeypatch):
    if base == "bayes":  # stands for a model that is asked through predict_proba
        monkeypatch.setattr("core.chains.checking.recognise", lambda model: None)
    problem = opened(DataSource("digit-pixels", base=base, noise=0.05))
    rows = problem.data.X[list(problem.held_out[:60])]
    exact = problem.chain.infer(rows)
    short = problem.chain.set_params(max_nodes=60).infer(rows)
    proven = short.proven_optimal
    assert exact.proven_optimal.all()
    assert 0 < proven.sum() < 60
    assert short.probability[proven] == pytest.approx(exact.probability[proven])
    assert (short.log_probability <= exact.log_probability + 1e-9).all()
    with pytest.warns(UserWarning, match=f"{60 - proven.sum()} of 60 rows"):
        problem.chain.predict(rows)
