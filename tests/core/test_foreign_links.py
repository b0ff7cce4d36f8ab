"""Links from imbalanced-learn, XGBoost and LightGBM, and links that name a column."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn import FunctionSampler
from imblearn.ensemble import BalancedRandomForestClassifier
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import ClassifierChain
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

from core import ProbabilisticClassifierChain as Chain
from core import search
from core.chains.estimators.label_model import rows_of
from tests.core.test_estimator_habits import CLASSES, X, Y, each_kind, flat

XGB = XGBClassifier(n_estimators=3, n_jobs=1, enable_categorical=True)
LGBM = LGBMClassifier(
    n_estimators=3, min_child_samples=3, min_data_per_group=3, n_jobs=1, verbose=-1
)
SAMPLED = make_pipeline(StandardScaler(), SMOTE(random_state=0), LogisticRegression())
SHOPS = pd.DataFrame({"a": X[:, 0], "shop": Y[:, 0] * (1 + Y[:, 1]) + Y[:, 2] * 3})
SOILS = SHOPS.assign(shop=pd.Categorical(np.array(list("zyxwvu"))[SHOPS["shop"]], list("wzyxvu")))


def joint_by_hand(link, rows):
    """Each training row's probability, from links that are fitted here."""
    joint = np.ones(len(Y))
    for label, own in enumerate(Y.T):
        seen = rows.assign(**{f"p{n}": Y[:, n] * 1.0 for n in range(label)})
        joint *= clone(link).fit(seen, own).predict_proba(seen)[np.arange(len(Y)), own]
    return joint


@pytest.mark.parametrize(
    "link",
    [
        XGB,
        LGBM,
        SAMPLED,
        make_pipeline(SMOTE(random_state=0), "passthrough", StandardScaler(), GaussianNB()),
        GridSearchCV(SAMPLED, {"logisticregression__C": [0.5]}, cv=2),
        BalancedRandomForestClassifier(3, random_state=0),
    ],
    ids=["xgboost", "lightgbm", "sampler last", "sampler first", "searched", "subclass"],
)
def test_such_a_link_is_asked_and_never_read(link):
    wanted, theirs = joint_by_hand(link, pd.DataFrame(X).add_prefix("x")), ClassifierChain(link)
    for chain in (Chain(link).fit(X, Y), Chain.from_sklearn(theirs.fit(X, Y))):
        assert not any(rows_of(chain, X).compiled.known)
        assert chain.label_set_proba(X, Y) == pytest.approx(wanted, abs=1e-6)
    assert search(chain.tree(X[0]), "greedy").labels == tuple(theirs.predict(X[:1])[0])


@each_kind
def test_every_estimator_takes_a_sampler(make):
    found = make(SAMPLED).fit(X, Y[:, :1]).predict_proba(X)
    assert found == pytest.approx(clone(SAMPLED).fit(X, Y[:, 0]).predict_proba(X)[:, 1:])


def test_a_pipeline_with_a_sampler_is_still_warned_of_if_it_drops_the_parents():
    first = make_column_transformer(("passthrough", [0]))
    with pytest.warns(UserWarning, match="never sees its parent"):
        Chain(make_pipeline(first, SMOTE(), LogisticRegression())).fit(X, Y)


def test_a_sampler_that_drops_a_class_is_refused():
    dropping = FunctionSampler(func=lambda X, y: (X[y > 0], y[y > 0]))
    with pytest.raises(ValueError, match=r"values \[0, 1, 2\], and its link has learnt 2"):
        Chain(make_pipeline(dropping, LogisticRegression())).fit(X, CLASSES[:, 1])


@each_kind
@pytest.mark.parametrize("values", [["maybe", "no", "yes"], [-1, 1, 30]], ids=str)
def test_xgboost_takes_labels_of_any_values(make, values):
    values, numbered = np.array(values), make(XGB).fit(X, CLASSES)
    model = make(XGB).fit(X, values[CLASSES])
    assert (model.predict(X[:5]) == values[numbered.predict(X[:5])]).all()
    assert (flat(model.predict_proba(X[:5])) == flat(numbered.predict_proba(X[:5]))).all()


def test_weights_for_values_that_a_label_lacks_are_not_taken_for_indices():
    with pytest.raises(ValueError, match="class_weight"):
        Chain(LogisticRegression(class_weight={0: 1, 1: 9})).fit(X, np.where(Y, "yes", "no"))


@each_kind
@pytest.mark.parametrize(
    ("link", "names"),
    [(LGBM, ["a, b", "a: b", 'a" b']), (LGBM, ["p q", "p_q", "shop"]), (XGB, ["[x]", "<5", "a"])],
    ids=["signs", "alike", "xgboost"],
)
def test_a_label_may_have_any_name(make, link, names):
    found = make(link).fit(SOILS, pd.DataFrame(Y, columns=names)).predict_proba(SOILS[:4])
    assert (found == make(link).fit(SOILS, Y).predict_proba(SOILS[:4])).all()


@pytest.mark.parametrize("link", [LGBM, XGB], ids=["lightgbm", "xgboost"])
def test_categories_keep_their_meaning_in_a_single_row_and_in_polars(link):
    chain, wanted = Chain(link).fit(SOILS, Y), joint_by_hand(link, SOILS)
    assert chain.label_set_proba(pl.from_pandas(SOILS[::-1]), Y[::-1]) == pytest.approx(
        wanted[::-1]
    )
    assert dict(chain.top_k(SOILS.iloc[7], 8))[tuple(Y[7])] == pytest.approx(wanted[7])


BOOSTING = HistGradientBoostingClassifier(max_iter=3, min_samples_leaf=3)


@pytest.mark.parametrize(
    "link",
    [
        clone(BOOSTING).set_params(categorical_features=["shop"]),
        clone(BOOSTING).set_params(monotonic_cst={"a": -1}),
        GridSearchCV(BOOSTING, {"categorical_features": [np.array(["shop"])]}, cv=2),
        clone(XGB).set_params(monotone_constraints={"a": -1}),
        clone(XGB).set_params(interaction_constraints=[["a"], ["shop"]]),
    ],
    ids=range(5),
)
def test_a_link_may_name_a_column(link):
    chain, wanted = Chain(link).fit(SHOPS, Y), joint_by_hand(link, SHOPS)
    assert chain.label_set_proba(SHOPS, Y) == pytest.approx(wanted)
    best = search(chain.tree(SHOPS.iloc[0]), "astar:h_box")
    assert best.probability == pytest.approx(chain.top_k(SHOPS.iloc[0], 1)[0][1])
