"""Rules and known labels, crossed with the methods, bounds, audit and player, by enumeration."""

import itertools
import math

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import explorer
from core import Method, Trace, audit, h_box, load_dataset, record, search
from core import ProbabilisticClassifierChain as Chain
from core.annotation.wanted import PLAYER
from explorer.scene.hiding import NOTHING
from explorer.scene.scale import COSTS, PROBABILITIES
from tests.core.test_adapters import ANY_LABELS
from tests.core.test_rules import BASES, Case
from tests.core.test_text import posts
from tests.oracle import Oracle
from tests.scenes import checked

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


class BestFirst(Method):
    """A user's own A*, which keeps its own list of nodes."""

    heuristic = "h_box"

    def solve(self, run):
        waiting = [run.root]
        while True:
            waiting.remove(node := max(waiting, key=lambda each: each.log_e))
            run.visit(node)
            if run.is_leaf(node):
                return run.finish(node, proven=True)
            waiting += run.expand(node)


BOUNDS = ["h_flip:2", "h_flip:all", "h_box", "auto"]
EXACT = [f"{kind}:{h}" for kind in ("astar", "depth-first", "ida", "weighted:1") for h in BOUNDS]
OTHERS = ["greedy", "beam:2", "epsilon:0.2", "mc-best:3", "exhaustive", "discrepancy:1"]
MODELS = {name: ANY_LABELS[name] for name in ("logistic", "tree", "forest", "network", "gaussian")}
MODELS["unread"] = BASES[3]


@pytest.fixture(scope="module", params=itertools.product(MODELS, (1, 12)), ids=str)
def rows(request):
    """Each row's tree, the label sets that fit, and their probabilities where those are above 0.

    Seed 12 has labels of three values.
    """
    case = Case(request.param[1], MODELS[request.param[0]])
    return [
        (case.chain.tree(case.X[row], given=case.given[row], rules=case.rules), fit, joint)
        for row, (fit, joint) in enumerate(zip(case.fitting, case.joints, strict=True))
        if fit and row != 1
    ]


def best_of(joint):
    return max(joint.values(), default=0)


def test_exact_methods_prove_the_best_set_that_fits(rows):
    for (tree, _, joint), method in itertools.product(rows, [*EXACT, BestFirst()]):
        result = search(tree, method)
        assert result.proven_optimal
        assert result.probability == pytest.approx(best_of(joint))


def test_approximate_methods_keep_their_promises(rows):
    for tree, _, joint in rows:
        best, greedy = best_of(joint), search(tree, "greedy").probability
        for bound in BOUNDS:
            assert search(tree, f"weighted:2:{bound}").probability >= best**2 * (1 - 1e-9)
        found = [search(tree, f"discrepancy:{k}").probability for k in range(tree.depth + 1)]
        assert found == sorted(found)
        assert (found[0], found[-1]) == pytest.approx((greedy, best))


@pytest.mark.parametrize("budget", [{}, {"max_nodes": 2}, {"max_evaluations": 5}], ids=str)
def test_every_answer_fits_even_if_its_probability_is_0(rows, budget):
    for (tree, fitting, joint), method in itertools.product(rows, [*EXACT, *OTHERS]):
        result = search(tree, method, **budget)
        assert result.labels in fitting
        assert result.probability == pytest.approx(joint.get(result.labels, 0))
        assert result.upper_bound >= best_of(joint) * (1 - 1e-9)


def test_the_audit_finds_the_true_h_star_and_what_a_bad_heuristic_loses(rows):
    for tree, _, joint in rows:
        oracle, report = Oracle(tree.depth, tree.probabilities), audit(tree, "h_mean(2)")
        true = [oracle.h_nl(check.prefix, tree.depth) for check in report.checks]
        assert [check.h_star for check in report.checks] == pytest.approx(true)
        assert report.changed_answer == (report.result.probability < best_of(joint) * (1 - 1e-9))
        assert all(audit(tree, bound).admissible for bound in BOUNDS)


@pytest.mark.parametrize(
    "method", ["depth-first:auto", "ida:h_flip:2", "discrepancy:1", BestFirst()]
)
def test_the_player_shows_the_answer_of_the_search_and_of_its_stored_trace(method):
    case = Case(12, MODELS["forest"])
    tree = case.chain.tree(case.X[2], given=case.given[2], rules=case.rules)
    stored = Trace.loads(record(tree, method).dumps().encode(), "stored")
    optimal = stored.result.probability == pytest.approx(best_of(case.joints[2]))
    players = explorer.show(tree, method, versus="weighted:2:h_box"), explorer.show(stored)
    for player, scale in itertools.product(players, (PROBABILITIES, COSTS)):
        scene = checked(player._exportable.drawing(PLAYER)(scale, NOTHING))
        pane = scene["panes"][-1]
        answer = scene["tree"]["nodes"][pane["answer"]]["prefix"]
        assert answer == "".join(map(str, stored.result.prefix))
        assert pane["frames"][-1]["evaluations"] == stored.result.evaluations
        assert pane["verdict"]["optimal"] in (optimal, None)


@pytest.mark.parametrize("values", [2, 120])
def test_a_known_value_that_greedy_has_made_impossible(values):
    Y = [[0, value] for value in range(values - 1)] * 4 + [[1, values - 1]] * 3
    chain = Chain(DecisionTreeClassifier()).fit(np.zeros((len(Y), 1)), Y)
    tree = chain.tree([0], given={1: values - 1})
    assert h_box(tree, (0,)) == 0
    for method in ("greedy", "beam:1", "discrepancy:0"):
        assert (result := search(tree, method)).labels == (0, values - 1)
        assert result.probability == 0
    assert search(tree, "astar:h_box").labels == (1, values - 1)


def test_texts_with_rules_and_known_labels(tmp_path):
    posts()[["title", "tags"]].to_csv(path := tmp_path / "posts.csv", index=False)
    data = load_dataset(path, labels="tags:tags", text="title")
    chain, texts = (
        Chain(LogisticRegression()).fit(data.X, data.Y),
        ["chess editor", "no such words"],
    )
    asked = {"given": {2: 0}, "rules": ["count = 1"]}
    fitting = [(1, 0, 0), (0, 1, 0)]
    found, shares = chain.infer(texts, **asked), chain.predict_proba(texts, **asked)
    for row, text in enumerate(texts):
        features = chain.preprocessor_.transform([text]).toarray()[0]
        joint = [
            math.prod(
                link.predict_proba([[*features, *y[:at]]])[0, y[at]]
                for at, link in enumerate(chain.estimators_)
            )
            for y in fitting
        ]
        result = search(chain.tree(text, **asked), "depth-first:auto")
        assert result.labels == tuple(found.labels[row]) == fitting[np.argmax(joint)]
        assert (result.probability, found.probability[row]) == pytest.approx([max(joint)] * 2)
        assert shares[row] == pytest.approx(np.dot(joint, fitting) / sum(joint))
