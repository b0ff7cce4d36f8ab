"""h_flip, h_box and h_auto, against their definitions and against brute force."""

import itertools
import math
import random
import warnings

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from core import ProbabilisticClassifierChain as Chain
from core import TableTree, Trace, audit, h_box, h_flip, h_l, record, search
from core.annotation.replay import Replay
from core.errors import InputError

PAPER = TableTree({"": 0.6, "0": 0.8, "1": 0.6, "00": 0.9, "01": 0.6, "10": 0.9, "11": 0.5})
METHODS = ("astar:h_flip:1", "astar:h_flip:2", "astar:h_box", "astar:auto")


class Random:
    """Up to three values, with ties, edges of 0, mass that is ruled out, and early leaves."""

    normalised = False

    def __init__(self, seed):
        self.seed, self.depth, self.asked = seed, 2 + seed % 4, set()

    def probabilities(self, prefix):
        self.asked.add(prefix)
        chance = random.Random(f"{self.seed}{prefix}")
        weights = [chance.choice([0, 1, 1, 2, 3, 7]) for _ in range(chance.choice([1, 2, 2, 3]))]
        return [weight / max(1, sum(weights) + (self.seed % 5 == 0)) for weight in weights]

    def is_leaf(self, prefix):
        early = self.seed % 3 == 0 and random.Random(f"{prefix}{self.seed}").random() < 0.2
        return len(prefix) == self.depth or (early and len(prefix) > 0)


def by_definition(tree, prefix, d):
    """With no pruning, and nothing remembered."""
    if d == 0 or tree.is_leaf(prefix):
        return 1.0
    edges = list(tree.probabilities(prefix))
    greedy = edges.index(max(edges))
    return max(
        p * by_definition(tree, (*prefix, v), d - (v != greedy)) for v, p in enumerate(edges)
    )


def nodes(tree, prefix=()):
    yield prefix
    for value in range(0 if tree.is_leaf(prefix) else len(tree.probabilities(prefix))):
        yield from nodes(tree, (*prefix, value))


def test_h_flip_has_the_worked_values():
    assert [h_flip(PAPER, node, 1) for node in ((), (0,), (1,))] == pytest.approx([0.4, 0.48, 0.4])
    assert [h_flip(PAPER, (), d) for d in (0, 2, "all")] == pytest.approx([1, 0.216, 0.216])


def test_h_flip_equals_its_definition_alone_in_a_search_and_in_an_audit():
    for seed, d in itertools.product(range(60), (1, 2, 3)):
        tree = Random(seed)
        wanted = {node: by_definition(tree, node, d) for node in nodes(tree)}
        assert {node: h_flip(tree, node, d) for node in wanted} == pytest.approx(wanted)
        report = audit(tree, f"h_flip({d})")
        assert (report.admissible, report.consistent) == (True, True)
        assert all(check.h == pytest.approx(wanted[check.prefix]) for check in report.checks)
        tree.asked.clear()
        trace = record(tree, f"astar:h_flip:{d}")
        assert trace.result.evaluations == len(tree.asked)
        for event in trace.events:
            if event.kind == "created":
                assert math.exp(event.log_h) == pytest.approx(wanted[event.prefix])


@pytest.mark.parametrize("method", [*METHODS, "depth-first:h_flip:2", "ida:auto"])
def test_each_proves_the_best_leaf_of_random_trees(method):
    for tree in map(Random, range(40)):
        result = search(tree, method)
        assert result.probability == pytest.approx(by_definition(tree, (), tree.depth + 1))
        assert result.proven_optimal


def test_a_depth_that_would_overflow_the_stack_is_refused():
    class Deep:
        depth = 1_500

        def probabilities(self, prefix):
            return [0.5, 0.5]

    with pytest.raises(InputError, match="Choose a d up to 200"):
        search(Deep(), "astar:h_flip:1000")


def test_a_name_that_nearly_fits_is_taken_or_explained():
    assert search(PAPER, "astar:h_auto").proven_optimal
    for name, hint in (
        ("h_flip", "h_flip:2"),
        ("formula:2*h_flip", r"h_flip\(2\)"),
        ("auto:2", "no depth"),
    ):
        with pytest.raises(InputError, match=hint):
            search(PAPER, f"astar:{name}")


def data(labels, *, three=False, rows=90, flips=0.0):
    chance = np.random.default_rng(labels)
    X = chance.normal(size=(rows, 3))
    Y = np.zeros((rows, labels), int)
    for n in range(labels):
        score = X @ chance.normal(size=3) + (2 * Y[:, :n] - 1) @ chance.normal(size=n) / 2
        score += chance.normal(size=rows)
        Y[:, n] = np.digitize(score, np.quantile(score, [0.3, 0.7] if three and n % 2 else [0.6]))
    return X, np.where(chance.random(Y.shape) < flips, 1 - Y, Y)


class Backwards:
    """Calibration folds that train on one half and calibrate on a half that says the opposite."""

    def get_n_splits(self, X=None, y=None, groups=None):
        return 1

    def split(self, X, y, groups=None):
        agrees = (X[:, 0] > np.median(X[:, 0])) == (y == 1)
        yield np.flatnonzero(agrees), np.flatnonzero(~agrees)


MODELS = {
    "logistic": LogisticRegression(),
    "svm": CalibratedClassifierCV(SVC(), cv=2, ensemble=False),
    "averaged svm": CalibratedClassifierCV(SVC(gamma=0.8), cv=2),
    "backwards svm": CalibratedClassifierCV(SVC(), cv=Backwards()),
    "tree": DecisionTreeClassifier(max_depth=5, random_state=0),
    "forest": RandomForestClassifier(4, random_state=0),
    "extra": ExtraTreesClassifier(4, min_samples_leaf=4, random_state=0),
    "boosting": GradientBoostingClassifier(n_estimators=5, random_state=0),
    "histograms": HistGradientBoostingClassifier(max_iter=5, min_samples_leaf=3),
    "network": MLPClassifier((6, 4), max_iter=30, learning_rate_init=0.05, random_state=0),
    "bayes": GaussianNB(),
}
TAKES_GAPS = ("tree", "forest", "histograms")


def fitted(model, X, Y):
    with warnings.catch_warnings(action="ignore"):
        return Chain(model).fit(X, Y)


@pytest.mark.parametrize(
    ("name", "three"),
    [(name, three) for name in MODELS for three in (False, True) if not (three and "svm" in name)],
)
def test_the_audit_passes_the_bounds_at_every_node_and_catches_a_slightly_tighter_one(name, three):
    X, Y = data(5, three=three)
    X = X.astype(np.float32)
    if name in TAKES_GAPS:
        X[::2, 1] = np.nan
    chain = fitted(MODELS[name], X, Y)
    if name == "backwards svm":
        assert any(
            link.calibrated_classifiers_[0].calibrators[0].a_ > 0 for link in chain.estimators_
        )
    trees = [chain.tree(row) for row in X[:3]]
    assert min(h_box(tree, ()) for tree in trees) < 1 or name == "tree"
    for tree in trees:
        for bound in ("h_box", "h_flip(2)", "h_auto"):
            report = audit(tree, bound)
            assert (report.complete, report.admissible, report.changed_answer) == (
                True,
                True,
                False,
            )
            assert not audit(tree, f"0.999999 * {bound}").admissible


def test_h_box_is_1_without_a_model_that_it_can_read():
    X, Y = data(4)
    for tree in PAPER, fitted(KNeighborsClassifier(), X, Y).tree(X[0]):
        assert h_box(tree, ()) == 1
        assert search(tree, "astar:h_box").nodes == search(tree, "uniform-cost").nodes


@pytest.fixture(scope="module", params=[0.0, 0.3])
def long_trees(request):
    """Long enough for whole paths to be worked out at once, and with a constant label."""
    X, Y = data(11, rows=400, flips=request.param)
    Y[:, 4] = 1
    return list(map(fitted(LogisticRegression(), X, Y).tree, X[:8]))


def visits(trace):
    return [event.prefix for event in trace.events if event.kind == "visited"]


def test_under_linear_links_h_box_is_h_l_and_h_flip_its_definition(long_trees):
    for tree, node in itertools.product(long_trees, [(), (1,), (0, 1, 1)]):
        assert h_box(tree, node) == pytest.approx(h_l(tree, node, "all"))
        for d in (1, 2):
            assert h_flip(tree, node, d) == pytest.approx(by_definition(tree, node, d))


@pytest.mark.parametrize("bound", ["h_flip:2", "h_box", "auto"])
def test_putting_estimates_off_saves_evaluations_and_changes_no_visit(long_trees, bound):
    saved = 0
    for tree in long_trees:
        trace, eager = record(tree, f"astar:{bound}"), record(tree, f"weighted:1:{bound}")
        assert visits(trace) == visits(eager)
        assert trace.result == search(tree, f"astar:{bound}")
        assert trace.result.probability == pytest.approx(search(tree, "uniform-cost").probability)
        shown, wanted = (
            {e.prefix: e.log_h for e in each.events if e.kind == "created"}
            for each in (trace, eager)
        )
        assert shown == pytest.approx(wanted)
        assert Trace.loads(trace.dumps().encode(), "it").events == trace.events
        saved += eager.result.evaluations - trace.result.evaluations
    assert saved > 0 or bound == "auto"


def test_whole_paths_count_as_the_prefixes_that_a_plain_tree_is_asked(long_trees):
    class Plain:
        def __init__(self, tree):
            self.depth, self.probabilities = tree.depth, tree.probabilities

    for tree in long_trees:
        quick, plain = (record(each, "weighted:1:h_flip:2") for each in (tree, Plain(tree)))
        assert quick.result.evaluations == plain.result.evaluations
        counts = [[step.evaluations for step in Replay(t).steps[:-1]] for t in (quick, plain)]
        assert counts[0] == counts[1]


@pytest.mark.parametrize("method", METHODS)
def test_a_spent_budget_leaves_a_true_upper_bound(long_trees, method):
    for tree, most in itertools.product(long_trees[:3], (1, 12, 30)):
        best, result = search(tree, "uniform-cost"), search(tree, method, max_evaluations=most)
        assert result.upper_bound >= best.probability * (1 - 1e-9)
        assert result.probability >= search(tree, "greedy").probability * (1 - 1e-9)
        assert record(tree, method, max_evaluations=most).result == result
