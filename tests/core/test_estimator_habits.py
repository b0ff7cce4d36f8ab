"""What code written for `ClassifierChain` and `MultiOutputClassifier` expects of all three."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn import clone, config_context
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_validate
from sklearn.multioutput import MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from core import ChainEnsemble, DependencyNetwork
from core import ProbabilisticClassifierChain as Chain

CHANCE = np.random.default_rng(0)
X = CHANCE.normal(size=(60, 3))
Y = (X + X[:, [1, 2, 0]] + CHANCE.normal(size=X.shape) > 0).astype(int)
NAMED = pd.DataFrame(Y, columns=["oak", "elm", "ash"])
CLASSES = np.column_stack([Y[:, 0], Y[:, 1] + Y[:, 2]])
WEIGHTS = CHANCE.integers(0, 4, len(X))
TEXTS = [f"{'rain' if a else 'sun'} {'wind' if b else 'calm'} day" for a, b, _ in Y]
BASE = LogisticRegression(tol=1e-10)

KINDS = {
    "chain": Chain,
    "ensemble": lambda base, **more: ChainEnsemble(Chain(base, **more), n_chains=2),
    "network": lambda base, **more: DependencyNetwork(base, n_sweeps=8, burn_in=1, **more),
}
each_kind = pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)


def flat(found):
    return np.hstack(found) if isinstance(found, list) else found


@each_kind
@pytest.mark.parametrize("method", ["predict_proba", "predict_log_proba", "decision_function"])
@pytest.mark.parametrize("y", [Y, NAMED, Y[:, :1], Y[:, :2], Y[:, 0], CLASSES], ids=range(6))
def test_out_of_fold_probabilities(make, method, y):
    model, folds = make(BASE), KFold(2)
    fits = [(clone(model).fit(X[rest], np.asarray(y)[rest]), at) for rest, at in folds.split(X)]
    wanted = np.concatenate([flat(getattr(fit, method)(X[at])) for fit, at in fits])
    assert flat(cross_val_predict(model, X, y, cv=folds, method=method)) == pytest.approx(wanted)


@each_kind
def test_logarithms_log_odds_and_scorers_follow_the_probabilities(make):
    model = make(BASE).fit(X, labels := np.column_stack([Y, np.ones(len(Y), int)]))
    shares = model.predict_proba(X)
    assert np.exp(model.predict_log_proba(X)) == pytest.approx(shares)
    assert expit(model.decision_function(X)) == pytest.approx(shares)
    assert np.isfinite(model.decision_function(X)).all()
    halves = [(np.arange(60), np.arange(60))]
    scores = cross_validate(model, X, Y, scoring="roc_auc", cv=halves, error_score="raise")
    wanted = roc_auc_score(labels[:, :3], clone(model).fit(X, Y).predict_proba(X))
    assert scores["test_score"] == pytest.approx([wanted])


@pytest.mark.parametrize("combine", ["vote", "weighted", "best", "most-probable"])
def test_an_ensembles_probabilities_are_the_mean_of_its_chains(combine):
    chain = Chain(BASE, order="search", order_steps=6)
    model = ChainEnsemble(chain, n_chains=3, combine=combine).fit(X, Y)
    each = np.array([member.predict_proba(X) for member in model.chains_])
    surest = np.argmax([member.infer(X).probability for member in model.chains_], axis=0)
    wanted = {
        "vote": each.mean(axis=0),
        "weighted": np.average(each, axis=0, weights=model.scores_),
        "best": each[0],
        "most-probable": each[surest, np.arange(len(X))],
    }
    assert len(each) == 3
    assert model.predict_proba(X) == pytest.approx(wanted[combine])


@each_kind
@pytest.mark.parametrize(
    ("base", "more"),
    [
        (BASE, {}),
        (BASE, {"preprocessor": StandardScaler()}),
        (make_pipeline(StandardScaler(), "passthrough", BASE), {}),
        (GridSearchCV(make_pipeline(BASE), {"logisticregression__C": [2]}, cv=2), {}),
    ],
    ids=["plain", "preprocessor", "pipeline", "grid search"],
)
@pytest.mark.filterwarnings("ignore:The scoring")
def test_weighting_rows_is_repeating_them(make, base, more):
    labels = Y.copy()
    labels[WEIGHTS.argmin(), 0] = 7  # a class that only a row of weight 0 has
    repeated = make(base, **more).fit(X.repeat(WEIGHTS, 0), labels.repeat(WEIGHTS, 0))
    weighted = make(base, **more).fit(X, labels, sample_weight=WEIGHTS)
    assert weighted.predict_proba(X) == pytest.approx(repeated.predict_proba(X), abs=1e-5)


def test_weights_count_in_the_choice_of_a_structure_and_agree_with_scikit_learn():
    labels = np.array([[0, 0, 0], [1, 1, 1], [0, 1, 0], [1, 0, 1], [0, 1, 1], [1, 0, 0]] * 10)
    chain = Chain(BASE, structure="graph:marginal:1")
    for weights, parent in (([5, 5, 5, 5, 1, 1], 0), ([5, 5, 1, 1, 5, 5], 1)):
        assert chain.fit(X, labels, sample_weight=weights * 10).parents_[2] == (parent,)
    theirs = MultiOutputClassifier(BASE).fit(X, Y, sample_weight=WEIGHTS).predict_proba(X)
    ours = Chain(BASE, structure="none").fit(X, Y, sample_weight=WEIGHTS).predict_proba(X)
    assert ours == pytest.approx(np.array(theirs)[..., 1].T, abs=1e-5)


def test_weights_arrive_under_metadata_routing():
    wanted = Chain(BASE).fit(X, Y, sample_weight=WEIGHTS).predict_proba(X)
    with config_context(enable_metadata_routing=True):
        base = make_pipeline(clone(BASE).set_fit_request(sample_weight=True))
        found = make_pipeline(Chain(base)).fit(X, Y, sample_weight=WEIGHTS).predict_proba(X)
    assert found == pytest.approx(wanted)


def test_order_and_structure_take_the_labels_names():
    assert Chain(BASE, order=["ash", "oak", 1]).fit(X, NAMED).order_.tolist() == [2, 0, 1]
    assert Chain(BASE, order=NAMED.columns[::-1]).fit(X, NAMED).order_.tolist() == [2, 1, 0]
    chain = Chain(BASE, structure={"oak": ["ash"]}).fit(X, NAMED)
    assert chain.parents_ == {1: (), 2: (), 0: (2,)}


FRAME = pd.DataFrame({"x": X[:, 0], "kind": np.where(Y[:, 1], "u", "v"), "text": TEXTS})
CODER = make_column_transformer(
    (OneHotEncoder(), ["kind"]), (CountVectorizer(), "text"), remainder="passthrough"
)


def slices(rows):
    if isinstance(rows, pd.DataFrame):
        plain = [rows.to_numpy()[5], rows.to_numpy()[5:6], rows.iloc[5].tolist()]
        plain += [rows.to_records(index=False)[5], rows[5:6].to_dict("records"), [rows.iloc[5]]]
        return [*slices(rows.iloc), *plain, rows.iloc[5].to_dict(), list(rows.itertuples(False))[5]]
    return slices(rows.iloc) if isinstance(rows, pd.Series) else [rows[5], rows[5:6]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rows", "preprocessor"),
    [
        (X, None),
        (X[:, :1], None),
        (X.tolist(), None),
        (sparse.csr_array(X), None),
        (sparse.csr_matrix(X), None),
        (pd.DataFrame(X), None),
        (pd.DataFrame(X, columns=list("abc")), StandardScaler()),
        (FRAME, CODER),
        (FRAME.assign(kind=FRAME["kind"].mask(FRAME.index % 5 == 0)), CODER),
        (pd.array(TEXTS), TfidfVectorizer()),
        (TEXTS, TfidfVectorizer()),
        (np.array(TEXTS), TfidfVectorizer()),
        (pd.Series(TEXTS, index=range(100, 160), name="text"), TfidfVectorizer()),
        (FRAME.to_dict("records"), DictVectorizer()),
    ],
    ids=range(14),
)
def test_one_row_in_any_form_that_x_is_sliced_to(rows, preprocessor):
    chain = Chain(BASE, preprocessor=preprocessor).fit(rows, Y)
    wanted = chain.infer(rows)
    for row in slices(rows):
        [(labels, probability)] = chain.top_k(row, 1)
        assert labels == tuple(wanted.labels[5])
        assert probability == pytest.approx(wanted.probability[5])
    with pytest.raises(ValueError, match="this is 2 rows"):
        chain.tree(rows[:2])


TAGS = [["oak", "old"], ["old"], []] * 20


@each_kind
@pytest.mark.parametrize(
    ("base", "arguments", "cause"),
    [
        (BASE, (X, TAGS), "MultiLabelBinarizer"),
        (BASE, (X, tuple(TAGS)), "MultiLabelBinarizer"),
        (BASE, (X, pd.Series(TAGS)), "MultiLabelBinarizer"),
        (BASE, (X, pd.DataFrame({"tags": TAGS})), "MultiLabelBinarizer"),
        (BASE, (X, [{"oak", "old"}] * 60), "MultiLabelBinarizer"),
        (BASE, (TEXTS, Y), "preprocessor="),
        (make_pipeline(TfidfVectorizer(), BASE), (pd.Series(TEXTS), Y), "preprocessor="),
        (make_pipeline(TfidfVectorizer(), BASE), (FRAME[["text"]], Y), "preprocessor="),
        (BASE, (X, Y, WEIGHTS[:5]), "has the shape"),
        (BASE, (X, Y, WEIGHTS - 1), "negative"),
        (make_pipeline(StandardScaler(), KNeighborsClassifier()), (X, Y, WEIGHTS), "takes no"),
    ],
    ids=range(11),
)
def test_a_wrong_fit_says_what_to_do_instead(make, base, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        make(base).fit(*arguments)


@pytest.mark.parametrize(("y", "cause"), [(NAMED, r"They are \['oak'"), (Y, "Only a DataFrame")])
def test_a_wrong_name_in_the_order_is_explained(y, cause):
    with pytest.raises(ValueError, match=cause):
        Chain(BASE, order=["oak", "elm", "yew"]).fit(X, y)
