"""Known labels and rules, against every label set of a chain, asked of scikit-learn's own links."""

import itertools
import math
import operator
import random
import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from core import ProbabilisticClassifierChain as Chain
from core import audit, h_box, h_l, search
from core.chains.batch.dominance_search import DominanceSearch
from core.chains.batch.found import FoundLeaves
from core.chains.estimators.constraints import Constraints
from core.chains.estimators.label_model import rows_of
from tests.core.test_linear_batches import log_g, made
from tests.oracle import Oracle

NAMES = ["dog", "puppy", "rain and snow", "use::e-mail", "day 1", "x"]
BASES = [
    LogisticRegression(C=10),
    LogisticRegression(),
    DecisionTreeClassifier(min_samples_leaf=6, random_state=0),
    KNeighborsClassifier(9, algorithm="brute"),
]
SIGNS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
}
JOINS = {
    "and": operator.and_,
    "or": operator.or_,
    "->": operator.le,
    "<->": operator.eq,
    "excludes": lambda a, b: not (a and b),
}


def random_rule(chance, names, arities, depth=2):
    """Its text, and the same as a function of a label set."""
    kind = chance.choice(["label", "not", "join", "join", "count"] if depth else ["label"])
    if kind == "label":
        at = chance.randrange(len(names))
        name = f'"{names[at]}"' if " and " in names[at] else names[at]
        if arities[at] <= 2:
            return name, lambda y: y[at] == 1
        value, sign = chance.randrange(arities[at]), chance.choice(["==", "!="])
        return f"{name} {sign} {value}", lambda y: SIGNS[sign](y[at], value)
    (a, first), (b, second), (c, third) = (
        random_rule(chance, names, arities, depth - 1) for _ in range(3)
    )
    if kind == "not":
        return f"not ({a})", lambda y: not first(y)
    if kind == "join":
        join = chance.choice(list(JOINS))
        return f"({a}) {join} ({b})", lambda y: JOINS[join](bool(first(y)), bool(second(y)))
    sign, n = chance.choice(list(SIGNS)), chance.randint(1, 3)
    if max(arities) == 2 and chance.random() < 0.7:
        return f"count {sign} {n}", lambda y: SIGNS[sign](sum(y), n)
    parts = first, second, third
    return f"count({a}, {b}, {c}) {sign} {n}", lambda y: SIGNS[sign](sum(p(y) for p in parts), n)


class Case:
    """A chain in a shuffled order, with rules and known labels for each of five rows."""

    def __init__(self, seed, base=None):
        chance, noise = random.Random(seed), np.random.default_rng(seed)
        count = chance.randint(3, 6)
        self.arities = [chance.choice([2] if seed % 3 else [1, 2, 2, 3]) for _ in range(count)]
        self.arities[0] = 2
        X = noise.normal(size=(80, 2))
        scores = np.c_[X, noise.normal(size=(80, 2))] @ noise.normal(size=(4, count))
        Y = np.column_stack(
            [
                np.digitize(s, [-0.4, 0.6][: n - 1])
                for s, n in zip(scores.T, self.arities, strict=True)
            ]
        )
        order = chance.sample(range(count), count)
        self.chain = Chain(BASES[seed % 4] if base is None else base, order=order)
        self.chain.fit(X, pd.DataFrame(Y, columns=NAMES[:count]))
        self.X, self.sets = X[:5], list(itertools.product(*map(range, self.arities)))
        self.rules, meeting = [], self.sets
        for _ in range(chance.randint(0, 4)):
            text, holds = random_rule(chance, NAMES[:count], self.arities)
            if left := list(filter(holds, meeting)):
                self.rules, meeting = [*self.rules, text], left
        self.given = np.where(noise.random((5, count)) < 0.3, Y[10:15], np.nan)
        self.given[:2] = np.nan
        self.fitting = [
            [y for y in meeting if not (abs(known - y) > 0).any()] for known in self.given
        ]
        self.joints = [
            {
                y: p
                for y, p in zip(self.sets, self._joint(row, order), strict=True)
                if y in fit and p
            }
            for row, fit in zip(self.X, self.fitting, strict=True)
        ]

    def _joint(self, row, order):
        sets, seen = np.array(self.sets), np.tile(row, (len(self.sets), 1))
        joint = np.ones(len(sets))
        for column, link in zip(order, self.chain.estimators_, strict=True):
            if link is not None:
                joint *= link.predict_proba(seen)[np.arange(len(sets)), sets[:, column]]
                arity = self.arities[column]
                seen = np.c_[seen, np.eye(arity)[sets[:, column], int(arity == 2) :]]
        return joint


@pytest.mark.filterwarnings("ignore:Nothing fits")
@pytest.mark.parametrize("seed", range(36))
def test_answers_lists_and_marginals_equal_enumeration(seed):
    case = Case(seed)
    asked = {"given": case.given, "rules": case.rules}
    found, shares = case.chain.infer(case.X, **asked), case.chain.predict_proba(case.X, **asked)
    assert set(found.unanswered) == {row for row, joint in enumerate(case.joints) if not joint}
    for row, joint in enumerate(case.joints):
        marginals = [own[row] for own in shares] if isinstance(shares, list) else shares[row]
        if not joint:
            assert np.isnan([*found.labels[row], *np.hstack(marginals)]).all()
            assert (found.probability[row], found.proven_optimal[row]) == (0, False)
            continue
        best, mass = sorted(joint.values(), reverse=True), sum(joint.values())
        assert found.proven_optimal[row]
        assert joint[tuple(found.labels[row])] == pytest.approx(best[0])
        assert found.probability[row] == pytest.approx(best[0])
        top = case.chain.top_k(case.X[row], 7, given=case.given[row], rules=case.rules)
        assert {y for y, _ in top} <= set(case.fitting[row])
        assert [p for _, p in top if p] == pytest.approx(best[:7])
        assert [joint[y] for y, p in top if p] == pytest.approx(best[:7])
        for label, own in enumerate(marginals):
            values = range(case.arities[label]) if isinstance(shares, list) else [1]
            wanted = [sum(p for y, p in joint.items() if y[label] == v) / mass for v in values]
            assert np.ravel(own) == pytest.approx(wanted)


@pytest.mark.parametrize("seed", range(16))
def test_every_method_and_bound_holds_on_the_masked_tree(seed):
    case = Case(seed)
    for row in (row for row in (0, 2, 3) if case.joints[row]):
        tree = case.chain.tree(case.X[row], given=case.given[row], rules=case.rules)
        plain, oracle = case.chain.tree(case.X[row]), Oracle(tree.depth, tree.probabilities)
        leaves = [tuple(np.array(y)[case.chain.order_]) for y in case.fitting[row]]
        for prefix, edges in oracle.edges.items():
            # An edge is cut as soon as nothing below it fits, and is otherwise left as it was.
            open_to = {leaf[len(prefix)] for leaf in leaves if leaf[: len(prefix)] == prefix}
            assert edges == [p * (v in open_to) for v, p in enumerate(plain.probabilities(prefix))]
            assert h_l(tree, prefix, "all") == pytest.approx(oracle.h_l(prefix, tree.depth))
            assert h_box(tree, prefix) >= oracle.h_nl(prefix, tree.depth) * (1 - 1e-9)
        for bound in ("h_nl:2", "h_l:2", "h_l:all", "h_flip:2", "h_box", "auto"):
            result = search(tree, f"astar:{bound}")
            assert result.proven_optimal
            assert result.probability == pytest.approx(max(case.joints[row].values()))
        for method in (
            "greedy",
            "beam:2",
            "epsilon:0.1",
            "mc-mode:5",
            "ida:h_nl:2",
            "discrepancy:1",
        ):
            result = search(tree, method)
            assert result.probability == pytest.approx(case.joints[row].get(result.labels, 0))
        assert audit(tree, "min(h_box, h_flip(1), h_l(3))").admissible
        assert not audit(tree, "0.5 * h_star").admissible


@pytest.mark.parametrize("seed", [1, 4, 5, 8, 13, 16, 17])
@pytest.mark.parametrize("loss", ["hamming", "f1"])
def test_other_losses_take_the_best_set_that_fits(seed, loss):
    case = Case(seed)
    found = case.chain.set_params(loss=loss).infer(case.X, given=case.given, rules=case.rules)

    def gain(answer, y):
        if loss == "hamming":
            return np.equal(answer, y).sum()
        return 2 * np.dot(answer, y) / (sum(answer) + sum(y)) if any((*answer, *y)) else 1

    for row, joint in enumerate(case.joints):
        worth = {a: sum(p * gain(a, y) for y, p in joint.items()) for a in case.fitting[row]}
        if joint:
            assert worth[tuple(found.labels[row])] == pytest.approx(max(worth.values()))
        assert (row in found.unanswered) == (not joint)


@pytest.mark.parametrize(("strength", "spread"), [(0.1, 1), (2, 1), (0.4, 6), (40, 60)])
def test_longer_linear_chains(strength, spread):
    chain, X, weights = made(11, strength, 3, spread)
    leaves, chance = np.array(list(itertools.product((0, 1), repeat=11))), random.Random(spread)
    given = np.array([[chance.choice([0, 1, *[np.nan] * 7]) for _ in range(11)] for _ in X])
    given[:6], given[:, [2, 9]] = np.nan, np.nan
    counts = leaves.sum(axis=1)
    for rules, meets in [
        ([], counts >= 0),
        (["count >= 7"], counts >= 7),
        (["y2 -> y9", "count <= 4"], (leaves[:, 2] <= leaves[:, 9]) & (counts <= 4)),
        (["y9 <-> not y2"], leaves[:, 2] != leaves[:, 9]),
    ]:
        fits = [meets & ~(abs(leaves - known) > 0).any(axis=1) for known in given]
        best = [log_g(leaves[fit], row, weights).max() for row, fit in zip(X, fits, strict=True)]
        found = chain.infer(X, given=given, rules=rules)
        assert found.proven_optimal.all()
        assert found.log_probability == pytest.approx(best)
        assert log_g(found.labels, X, weights) == pytest.approx(best)
        # DominanceSearch by itself, since the other searches would make up for its faults.
        rows = rows_of(chain, X)
        linear, masks = rows.compiled.linear, Constraints.of(rows.labels, 12, given, rules).masks
        nothing = FoundLeaves(np.zeros((12, 11), int), np.full(12, -np.inf), np.zeros(12, bool))
        settled = DominanceSearch(
            linear, linear.base(next(rows.blocks()).scores), nothing, 10**5, masks
        )
        assert settled.solve().log_best == pytest.approx(best)


def test_marginals_of_a_tree_too_large_to_sum_are_close():
    chain, X, weights = made(17, 0.7)
    leaves = np.array(list(itertools.product((0, 1), repeat=17)))
    leaves = leaves[(leaves[:, 16] == 1) & (leaves.sum(axis=1) <= 9)]
    found = chain.predict_proba(X[:3], given={16: 1}, rules="count <= 9")
    for row, shares in zip(X, found, strict=False):
        logs = log_g(leaves, row, weights)
        assert 1e-9 < abs(shares - np.exp(logs - logsumexp(logs)) @ leaves).max() < 0.04


def test_many_rules_on_many_labels_stay_cheap():
    chain, X, _ = made(120, 0.05, spread=4)
    rules = [f"y{n} -> y{119 - n}" for n in range(40)]
    leaf = np.array(search(chain.tree(X[0], rules=rules), "greedy").labels)
    assert (leaf[:40] <= leaf[:79:-1]).all()
    with pytest.raises(ValueError, match="“y39 -> y80”, “y39” and “not y80” contradict each other"):
        chain.predict(X, rules=[*rules, "count >= 3", "y39", "not y80"])


@pytest.fixture(scope="module")
def pets():
    noise = np.random.default_rng(0)
    X = noise.normal(size=(90, 2))
    on = X @ noise.normal(size=(2, 4)) + noise.normal(size=(90, 4)) > 0
    Y = pd.DataFrame(on.astype(int), columns=["dog", "puppy", "Big cat", "rock and roll"])
    return Chain(LogisticRegression(), order=[1, 3, 0, 2]).fit(X, Y), X[:6], Y


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("puppy->dog", lambda d, p, c, r: d >= p),
        ("PUPPY implies Dog", lambda d, p, c, r: d >= p),
        ("puppy → dog; count ≥ 2\n", lambda d, p, c, r: d >= p and d + p + c + r >= 2),
        ("1 <= count < 3", lambda d, p, c, r: 1 <= d + p + c + r < 3),
        ("count > 3", lambda d, p, c, r: d + p + c + r > 3),
        ("not dog and puppy or big  cat", lambda d, p, c, r: (not d and p) or c),
        ("dog or puppy -> “rock and roll”", lambda d, p, c, r: r or not (d or p)),
        ("dog = no and 'Big cat' != 0.0", lambda d, p, c, r: c and not d),
        ("count(dog, dog, puppy) = 2", lambda d, p, c, r: d and not p),
    ],
)
def test_rules_as_people_write_them(pets, rule, holds):
    chain, X, _ = pets
    sets = {y for y, _ in chain.top_k(X[0], 16, rules=[rule])}
    assert sets == {y for y in itertools.product((0, 1), repeat=4) if holds(*y)}


@pytest.mark.parametrize(
    ("given", "rules", "cause"),
    [
        (None, "pupy -> dog", "There is no label 'pupy'. Did you mean \"puppy\"?"),
        (None, "rock and roll", 'Did you mean "rock and roll"?'),
        (None, "dog ->", "Where a label should come, it ends."),
        (None, "(dog or puppy", "a closing bracket"),
        (None, "dog -> puppy -> dog", "two ways"),
        (None, "count >= many", "whole number"),
        (None, "dog = big", "has no value 'big'. It has 0, 1."),
        (None, "__import__('os').system('true')", "There is no label '__import__'"),
        (None, "(" * 500 + "dog" + ")" * 500, "nested too deeply"),
        (None, [3], "a list of texts"),
        (None, "count >= 5", "No label set meets the rule “count >= 5”."),
        (
            None,
            "dog; Big cat; count <= 1; puppy -> dog",
            "“dog”, “Big cat” and “count <= 1” contra",
        ),
        (
            {"puppy": 1, "dog": 0, "Big cat": 1},
            ["count >= 1", "puppy -> dog"],
            "The known labels “puppy = 1” and “dog = 0” contradict the rule “puppy -> dog”.",
        ),
        ({"cow": 1}, None, "There is no label 'cow'"),
        ({"dog": 1, 0: 0}, None, "given has the label 'dog' twice"),
        ({7: 1}, None, "Y has 0 to 3"),
        ({"dog": 2}, None, "given as 2, and in training it was only ever 0 or 1"),
        ({"dog": "1"}, None, "was fitted to [0, 1]"),
        (np.zeros((5, 4)), None, "shaped like Y: (6, 4), not (5, 4)"),
    ],
)
def test_a_bad_question_names_its_cause(pets, given, rules, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        pets[0].predict(pets[1], given=given, rules=rules)


@pytest.mark.parametrize("method", [None, "astar:h_nl:2"])
def test_a_row_that_nothing_fits_stops_no_other(pets, method):
    _, X, Y = pets
    chain = Chain(LogisticRegression(), method=method).fit(np.tile(X, (15, 1)), Y)
    given = pd.DataFrame({"puppy": [1, 1, None, 3, 0, 1], "dog": [1, 0, None, 1, None, pd.NA]})
    with pytest.warns(UserWarning, match=r"2 of 6 rows \(1, 3\). Row 1: .* “puppy -> dog”"):
        found = chain.predict(X, given=given, rules=["puppy -> dog"])
    assert np.isnan(found[[1, 3]]).all()
    for row in (0, 2, 4, 5):
        [(best, _)] = chain.top_k(X[row], 1, given=given.iloc[row], rules=["puppy -> dog"])
        assert tuple(found[row]) == best
    assert found[5, :2].tolist() == [1, 1]


def test_labels_of_words_and_a_pipeline(pets):
    _, X, Y = pets
    words = pd.DataFrame({"wet": Y["dog"].map({0: "no", 1: "yes"})})
    words["pet"] = Y["puppy"].map({0: "cat", 1: "dog"})
    model = make_pipeline(StandardScaler(), Chain(LogisticRegression()))
    model.fit(np.tile(X, (15, 1)), words)
    found = model.predict(X, given={"pet": "cat"}, rules=["pet = cat -> wet"])
    assert found.tolist() == [["yes", "cat"]] * 6
    assert model.predict(X, rules=["count = 2"]).tolist() == [["yes", "dog"]] * 6


@pytest.mark.parametrize(
    ("pair", "constant", "on"),
    [
        ((1, 2), 1, 0),
        ((1, 2), 2, 1),
        (("cat", "dog"), "dog", 1),
        ((0, 1), "yes", 1),
        ((0, 1), 7, 0),
    ],
)
def test_rules_count_the_values_whose_probability_predict_proba_gives(pair, constant, on):
    X, Y = np.arange(8)[:, None], pd.DataFrame({"a": np.repeat(pair, 4), "b": constant})
    chain = Chain(LogisticRegression()).fit(X, Y)
    assert chain.predict_proba(X[7:]).round().tolist() == [[1, on]]
    assert chain.predict_proba(X[:1], rules=f"count = {1 + on}").tolist() == [[1, on]]


def test_a_known_label_late_in_the_chain_changes_an_earlier_one():
    Y = [[0, 0]] * 54 + [[0, 1]] * 6 + [[1, 0]] * 4 + [[1, 1]] * 36
    chain = Chain(DecisionTreeClassifier()).fit(np.zeros((100, 1)), Y)
    found = chain.infer([[0]], given=[[None, 1]])
    assert (chain.predict([[0]]).tolist(), found.labels.tolist()) == ([[0, 0]], [[1, 1]])
    assert math.isclose(found.probability[0], 0.36)
    assert chain.predict_proba([[0]], given={1: 1})[0] == pytest.approx([36 / 42, 1])


@pytest.mark.parametrize(
    ("columns", "wanted"), [(["y1", "y0"], [0, 1]), ([1, 0], [0, 1]), (["a", "b"], [1, 0])]
)
def test_without_names_in_y_a_frame_goes_by_position_unless_it_names_columns(pets, columns, wanted):
    _, X, Y = pets
    chain = Chain(LogisticRegression()).fit(np.tile(X, (15, 1)), Y.to_numpy()[:, :2])
    assert chain.predict(X[:1], given=pd.DataFrame([[1, 0]], columns=columns)).tolist() == [wanted]


def test_a_method_that_the_loss_leaves_unused_is_warned_of(pets):
    _, X, Y = pets
    chain = Chain(LogisticRegression(), loss="hamming", method="greedy").fit(np.tile(X, (15, 1)), Y)
    with pytest.warns(UserWarning, match='method has no effect with loss="hamming"'):
        assert chain.predict(X).tolist() == chain.predict_proba(X).round().tolist()
