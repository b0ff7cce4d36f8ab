"""Marginals and decisions under known labels and rules, in trees too large to read whole."""

import numpy as np
import pytest
from scipy.special import log_expit
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain
from sklearn.naive_bayes import GaussianNB

from core import ProbabilisticClassifierChain as Chain
from core.chains.batch import conditional
from core.progress import silent
from explorer.pages.explore.row_distribution import RowDistribution
from tests.core.test_rules import Case


def bits(count):
    return np.arange(2**count)[:, None] >> np.arange(count) & 1


def linear_chain(weights):
    """A full chain whose features are its links' own scores."""
    depth, theirs = len(weights), ClassifierChain(LogisticRegression())
    theirs.estimators_, theirs.order_, theirs.n_features_in_ = [], np.arange(depth), depth
    theirs.chain_method_ = "predict"
    for level, own in enumerate(weights):
        link = LogisticRegression()
        link.coef_ = np.concatenate([np.eye(depth)[level], own[:level]])[None]
        link.classes_, link.intercept_ = np.arange(2), np.zeros(1)
        theirs.estimators_.append(link)
    return Chain.from_sklearn(theirs)


class Families:
    """Interleaved families of ten labels. The chain is not told that no weight joins two."""

    def __init__(self, depth, story):
        chance = np.random.default_rng(depth)
        self.families = np.sort(chance.permutation(depth).reshape(-1, 10))
        self.weights, self.row = np.zeros((depth, depth)), chance.normal(size=depth)
        for family in self.families:
            weights, scores = chance.normal(size=(10, 10)) * 0.3, self.row[family]
            story(weights, scores)
            self.weights[np.ix_(family, family)], self.row[family] = np.tril(weights, -1), scores
        self.chain = linear_chain(self.weights)

    def truth(self, given, least):
        """The marginals and the mass, by brute force in each family and a convolution of counts."""
        sets, joints = bits(10), []
        for family in self.families:
            scores = self.row[family] + sets @ self.weights[np.ix_(family, family)].T
            known = np.array([given.get(label, np.nan) for label in family])
            fits = ~(abs(sets - known) > 0).any(axis=1)
            joints.append(np.exp(log_expit((2 * sets - 1) * scores).sum(axis=1)) * fits)
        marginals = np.zeros(len(self.row))
        for family, joint in zip(self.families, joints, strict=True):
            others = np.ones(1)
            for other in (each for each in joints if each is not joint):
                others = np.convolve(others, np.bincount(sets.sum(axis=1), other))
            enough = np.array([others[max(0, least - count) :].sum() for count in range(11)])
            held = joint * enough[sets.sum(axis=1)]
            marginals[family] = held @ sets / held.sum()
        return marginals, held.sum()


def loose(weights, scores):
    pass


def rare_tags(weights, scores):
    weights *= 3
    scores -= 5


def a_rare_cause(weights, scores):
    scores[[0, 9]], weights[9, 0] = (-9, -12), 14


def a_cause_at_second_hand(weights, scores):
    scores[[0, 5, 9]], weights[[5, 9], [0, 5]] = (-9, -13, -13), 15


def any_of_five_causes(weights, scores):
    scores[:5], scores[9], weights[9, :5] = -9, -12, 15


def two_causes_together(weights, scores):
    scores[[0, 1, 5, 9]], weights[5, :2], weights[9, 5] = (-6, -6, -28, -14), 15, 16


@pytest.mark.parametrize(
    ("depth", "story", "known", "least"),
    [
        (100, a_rare_cause, np.s_[:1, 9], 0),
        (40, a_cause_at_second_hand, np.s_[:, 9], 0),
        (30, any_of_five_causes, np.s_[:1, 9], 0),
        (40, two_causes_together, np.s_[:, 9], 0),
        (60, loose, np.s_[:1, 0], 0),
        (60, rare_tags, np.s_[:, ::2], 0),
        (40, rare_tags, np.s_[:0], 8),
        (30, a_rare_cause, np.s_[:1, 9], 20),
    ],
)
def test_the_marginals_and_the_mass_of_a_full_chain_follow_bayes_rule(depth, story, known, least):
    case = Families(depth, story)
    given = dict.fromkeys(case.families[known].ravel().tolist(), 1)
    marginals, mass = case.truth(given, least)
    tree = case.chain.tree(case.row, given=given, rules=f"count >= {least}")
    tree.budget = type(tree.budget)(1, 1)  # the ranking of label sets is not at issue
    shown = RowDistribution.of(tree, True, silent)
    assert not shown.exact
    assert np.array(shown.marginals)[:, 1] == pytest.approx(marginals, abs=0.04)
    assert shown.log_mass == pytest.approx(np.log(mass), abs=0.15)


def test_a_very_unlikely_label_is_not_given_the_probability_0():
    row = np.zeros(30)
    row[[3, 25]] = -20
    [found] = linear_chain(np.zeros((30, 30))).predict_proba([row], given={15: 1})
    assert np.log(found[[3, 25]]) == pytest.approx(-20, abs=0.5)


class Unread(GaussianNB):
    """Asked through predict_proba."""


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(C=100),
        GradientBoostingClassifier(n_estimators=12, learning_rate=0.4),
        Unread(),
    ],
    ids=["linear", "trees", "unread"],
)
@pytest.mark.parametrize("exact", [True, False], ids=["eliminated", "sampled"])
def test_a_late_label_reveals_its_rare_parent(model, exact, monkeypatch):
    chance = np.random.default_rng(0)
    X, Y = chance.normal(size=(500, 1)), chance.integers(2, size=(500, 24))
    Y[:, 0] = Y[:, 23] = 2 * X[:, 0] + chance.logistic(size=500) > 2
    chain = Chain(model, structure={23: [0]}).fit(X, Y)
    prior = chain.estimators_[0].predict_proba([[-1.5]])[0]
    likelihood = chain.estimators_[23].predict_proba([[-1.5, 0], [-1.5, 1]])[:, 1]
    wanted = [prior[1] * likelihood[1] / (prior @ likelihood)]
    wanted += [link.predict_proba([[-1.5]])[0, 1] for link in chain.estimators_[1:23]]
    assert prior[1] < 0.05 < wanted[0]
    if not exact:
        monkeypatch.setattr(conditional, "MOST_CELLS", 1)
    for asked in ({"given": {23: 1}}, {"rules": "y23"}):
        found = chain.predict_proba([[-1.5]], **asked)[0]
        assert found == pytest.approx([*wanted, 1], abs=1e-6 if exact else 0.04)
    assert chain.set_params(loss="hamming").predict([[-1.5]], **asked)[0, 0] == (wanted[0] > 0.5)


@pytest.mark.filterwarnings("ignore:Nothing fits", "ignore:There is no estimate")
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("exact", [True, False], ids=["eliminated", "sampled"])
def test_either_way_agrees_with_enumeration_under_any_rules_and_classes(seed, exact, monkeypatch):
    case = Case(seed)
    enumerated = conditional._enumerated
    monkeypatch.setattr(conditional, "_enumerated", lambda evidence, _: enumerated(evidence, 0))
    monkeypatch.setattr(conditional, "ROUNDS", conditional.ROUNDS[:2])
    if not exact:
        monkeypatch.setattr(conditional, "_by_messages", lambda *_: None)
    found = case.chain.predict_proba(case.X, given=case.given, rules=case.rules)
    for row, joint in enumerate(case.joints):
        for label, arity in enumerate(case.arities):
            own = found[label][row] if isinstance(found, list) else found[row, [label]]
            if not joint:
                assert np.isnan(own).all()
                continue
            held = np.bincount([y[label] for y in joint], list(joint.values()), max(2, arity))
            wanted = (
                (held / held.sum())[:arity] if isinstance(found, list) else held[1:] / held.sum()
            )
            assert own == pytest.approx(wanted, abs=1e-9 if exact else 0.03)


def test_a_tree_of_a_hundred_labels_is_exact():
    chance = np.random.default_rng(1)
    X, Y = chance.normal(size=(200, 1)), np.zeros((200, 100), int)
    parents = {label: [int(chance.integers(label))] for label in range(1, 100)}
    Y[:, 0] = X[:, 0] > 0
    for label, [parent] in parents.items():
        Y[:, label] = Y[:, parent] ^ (chance.random(200) < 0.1)
    chain, given = Chain(GaussianNB(), structure=parents).fit(X, Y), {99: 1, 70: 0, 41: 1, 3: 0}

    def mass(known):
        below = np.ones((100, 2))
        for label, value in known.items():
            below[label, 1 - value] = 0
        for label in range(99, 0, -1):
            below[parents[label][0]] *= steps[label] @ below[label]
        return chain.estimators_[0].predict_proba([[0]])[0] @ below[0]

    steps = {n: chain.estimators_[n].predict_proba([[0, 0], [0, 1]]) for n in parents}
    wanted = [given.get(n, mass(given | {n: 1}) / mass(given)) for n in range(100)]
    assert chain.predict_proba([[0]], given=given)[0] == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("loss", ["hamming", "f1"])
@pytest.mark.parametrize("way", ["eliminated", "sampled"])
def test_a_decision_is_the_best_that_fits_although_no_draw_has_it(loss, way):
    chance = np.random.default_rng(2)
    row, chain = chance.normal(size=60), linear_chain(np.zeros((60, 60)))
    if way == "eliminated":
        chain._compiled.parents = [[]] * 60
    # With independent labels, the best answer that has k on takes the k likeliest.
    [found] = chain.set_params(loss=loss).predict([row], rules="count = 10")
    assert found.sum() == 10
    assert row[found == 1].min() > row[found == 0].max() - 0.15


def test_an_estimate_that_does_not_settle_is_refused_and_the_other_rows_are_answered(monkeypatch):
    case = Families(40, any_of_five_causes)
    monkeypatch.setattr(conditional, "ROUNDS", conditional.ROUNDS[:1])
    given = np.full((2, 40), np.nan)
    given[0, 0], given[1, case.families[:, 9]] = 1, 1
    with pytest.warns(UserWarning, match=r"no estimate for 1 of 2 rows \(1\).*still disagreed"):
        found = case.chain.predict_proba([case.row] * 2, given=given)
    assert found[0] == pytest.approx(case.truth({0: 1}, 0)[0], abs=0.04)
    assert np.isnan(found[1]).all()
    decided = case.chain.set_params(loss="hamming").infer([case.row], given=given[1:])
    assert decided.unanswered == {0: conditional.UNSETTLED}
    assert np.isnan(decided.labels).all()
