"""What `prove` proves and refutes, and its limits. test_false_proofs.py has what it must not."""

import functools
import itertools
import math
import random
import re
import statistics
import threading
import time
import weakref
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import core
from benchmarks.mutants import SOUND, PlainTree, function_of, judgement, mutants
from core import LinearTree, TableTree, audit, h_box, h_flip, h_l, h_nl, h_star, prove
from core.auditing.proving import definitions, questions, terms
from core.auditing.proving.prover import prove_heuristic
from core.auditing.proving.real_trees import inner_nodes
from core.auditing.proving.solver import Solver, Undecided
from core.auditing.proving.terms import Values, negation, number, term
from core.errors import InputError
from core.heuristics.auto import Auto
from core.heuristics.bounds import BestPath, LevelMaxima
from core.heuristics.box import BoxBound
from core.heuristics.completions import greedy_completion
from core.heuristics.departures import Departures
from core.heuristics.formula import Formula
from core.heuristics.mistakes import FlippedSigns, LevelMeans
from core.searching.cache import CachedTree
from core.searching.heuristic import UserHeuristic
from tests.oracle import random_oracle
from tests.weights import forgets_negative_weights, from_weights


@pytest.fixture
def few_random_trees(monkeypatch):
    monkeypatch.setattr("core.auditing.proving.prover.HUNTED_TREES", 20)


def best_path(tree, prefix, d=2):
    if d == 0 or tree.is_leaf(prefix):
        return 1.0
    edges = enumerate(tree.probabilities(prefix))
    return max(edge * best_path(tree, (*prefix, value), d - 1) for value, edge in edges)


def best_path_by_products(tree, prefix):
    products = []
    for way in itertools.product((0, 1), repeat=min(2, tree.depth - len(prefix))):
        edges = [tree.probabilities(prefix + way[:at])[value] for at, value in enumerate(way)]
        products.append(math.prod(edges))
    return sorted(products, reverse=True)[0]


def best_path_with_annotations(tree: core.Tree, prefix: Sequence[int]) -> float:
    def below(child: Sequence[int], default: float | None = None) -> float:
        return float(max(tree.probabilities(child))) if len(child) < tree.depth else 1

    best = -math.inf
    for value, edge in enumerate(tree.probabilities(prefix)):
        print("trying", edge)
        best = max(best, edge * below([*prefix, value]))
    return best


def level_maxima(tree, prefix, d=2):
    nodes, h = [prefix], 1
    for _ in range(min(d, tree.depth - len(prefix))):
        h *= max(edge for node in nodes for edge in tree.probabilities(node))
        nodes = [(*node, value) for node in nodes for value in (0, 1)]
    return h


def level_maxima_by_distance(tree, prefix):
    def largest(node):
        return 0.5 + abs(tree.probabilities(node)[1] - 0.5)

    if len(prefix) == tree.depth - 1:
        return largest(prefix)
    return largest(prefix) * max(map(largest, children(prefix)))


def children(prefix):
    return [(*prefix, 0), (*prefix, 1)]


def flip(tree, prefix):
    along, best = 1, 0
    while not tree.is_leaf(prefix):
        edges = tree.probabilities(prefix)
        value = edges.index(max(edges))
        best = max(best, along * (1 - edges[value]))
        along *= edges[value]
        prefix = (*prefix, value)
    return max(best, along)


@functools.cache
def cached(tree, prefix, d=2):
    if d == 0 or tree.is_leaf(prefix):
        return 1.0
    edges = enumerate(tree.probabilities(prefix))
    return max(edge * cached(tree, (*prefix, value), d - 1) for value, edge in edges)


def with_dict():
    memo = {}

    def h(tree, prefix, d=2):
        if d == 0 or tree.is_leaf(prefix):
            return 1.0
        if (tree, prefix, d) not in memo:
            ways = zip(tree.probabilities(prefix), children(prefix), strict=True)
            memo[tree, prefix, d] = max(edge * h(tree, child, d - 1) for edge, child in ways)
        return memo[tree, prefix, d]

    return h, memo


class DictForEachTree:
    depth = 2

    def __init__(self, memos):
        self.memos = memos

    def __call__(self, tree, prefix):
        memo = self.memos.setdefault(tree, {})
        if prefix not in memo:
            memo[prefix] = self.work_out(tree, prefix)
        return memo[prefix]

    def work_out(self, tree, prefix):
        return level_maxima(tree, prefix, self.depth)


DEPTH_BY_LEVEL = {0: 3, 1: 2}


def catches_a_division_by_zero(tree, prefix):
    zero, one = tree.probabilities(prefix)
    try:
        return max(zero, zero * (one / zero))
    except ZeroDivisionError:
        return 1


def imports_within(tree, prefix):
    from math import sqrt

    return sqrt(best_path(tree, prefix))


SOUND_FUNCTIONS = {
    "recursion": best_path,
    "products": best_path_by_products,
    "annotations": best_path_with_annotations,
    "h_l": level_maxima,
    "abs": level_maxima_by_distance,
    "h_nl to the leaves": partial(best_path, d=5),
    "h_l^3": partial(level_maxima, d=3),
    "h_flip": flip,
    "a mean": lambda t, p: statistics.fmean([best_path(t, p, 3), level_maxima(t, p, 3), 1]),
    "thirds": lambda t, p: sum(best_path(t, p, d) * (1 / 3) for d in (0, 1, 2)),
    "a minimum": lambda t, p: min(best_path(t, p, 3), h_flip(t, p, 1), core.h_box(t, p)),
    "a cache": cached,
    "a dict": with_dict()[0],
    "a dict for each tree": DictForEachTree(weakref.WeakKeyDictionary()),
    "a defaultdict": DictForEachTree(defaultdict(dict)).__call__,
    "a table of constants": lambda t, p: h_l(t, p, DEPTH_BY_LEVEL.get(len(p), 1)),
    "bounds at the children": lambda t, p: max(
        edge * h_flip(t, (*p, value), 1) for value, edge in enumerate(t.probabilities(p))
    ),
    "h_star": h_star,
    "a partial": partial(h_nl, d=2),
    "a division": catches_a_division_by_zero,
    "an import": imports_within,
    "infinity": lambda t, p: math.inf,
}


@pytest.mark.parametrize("name", SOUND_FUNCTIONS)
def test_a_sound_function_is_proved(name):
    verdict = prove(SOUND_FUNCTIONS[name], 4)
    assert (verdict.status, verdict.counterexample) == ("proved", None), verdict.reason
    assert "1 to 4 labels" in verdict.reason


@pytest.mark.parametrize(
    "formula",
    [
        "1",
        "h_nl:2",
        "auto",
        "h_star",
        "0.3 * h_flip(1) + 0.7 * h_box",
        "min(h_l(all), h_flip(2)) if level < 2 else h_nl(1) ** (1 / remaining)",
        "h_nl(2) + g",
        "h_nl(2) ** 0.95",
        "2 * h_l(2) - h_nl(2)",
        "h_nl(1) if h_nl(2) > 0.4 else 0.4",
        "max(greedy, 0.5)",
        "h_signs(2)",
        "-(-2 * h_mean(1))",
    ],
)
def test_a_sound_formula_is_proved(formula):
    verdict = prove(formula, 4)
    assert verdict.status == "proved", verdict.reason


def only_where(holds):
    return lambda tree, prefix: 0.2 if holds(tree, prefix) else best_path(tree, prefix)


def one(tree, prefix):
    return tree.probabilities(prefix)[1]


FLAWED = {
    "greedy": "greedy",
    "a hair": "0.99999999 * h_star",
    "signs": "h_signs(3)",
    "g": "h_nl(2) if g > 0 else 0",
    "a narrow formula": "0.1 if (h_nl(1) - 0.87654) ** 2 < 1e-11 else 1",
    "a narrow range": only_where(lambda t, p: 0.7 < one(t, p) < 0.7001),
    "an edge of 0": only_where(lambda t, p: p == (1, 0) and one(t, p) == 0),
    "an edge of 1": only_where(lambda t, p: p == (1, 0) and one(t, p) == 1),
    "a tie": only_where(lambda t, p: len(p) == 2 and one(t, p) == one(t, ()) == 0.5),
    "one depth": only_where(lambda t, p: t.depth == 2 and 0.7 < one(t, p) < 0.7001),
    "the last node": only_where(lambda t, p: p == (1,) * 4 and 0.7 < one(t, p) < 0.7001),
    "far below": only_where(lambda t, p: len(p) + 4 < t.depth and 0 < one(t, (0,) * 4) < 1e-5),
    "a bound at one child": lambda t, p: (
        one(t, p) * h_nl(t, (*p, 1), 2) if 0.7 < one(t, p) < 0.7001 else 1
    ),
    "numpy": lambda t, p: np.mean(t.probabilities(p)),
}


@pytest.mark.parametrize("name", FLAWED)
def test_a_flaw_is_refuted_by_a_tree_that_fails_the_audit(name):
    verdict = prove(FLAWED[name])
    assert verdict.status == "refuted", verdict.reason
    assert isinstance(verdict.counterexample, TableTree)
    assert audit(verdict.counterexample, FLAWED[name]).admissible is False


def test_a_counterexample_is_small_and_round():
    verdict = prove(FLAWED["a narrow range"], depth=1)
    [(zero, one)] = verdict.counterexample.table.values()
    assert 0.7 < one < 0.7001
    assert (zero, one) == (round(zero, 5), round(one, 5))
    assert verdict.reason == "At the root of a tree of depth 1, h is 0.2 and h* is 0.7."


def test_a_proof_covers_only_its_depth():
    formula = "h_nl(2) if remaining < 4 else 0.9"
    assert [prove(formula, depth).status for depth in (3, 4)] == ["proved", "refuted"]


@pytest.mark.parametrize("flawed", [forgets_negative_weights, "2 * h_box - 1", "h_box ** 2"])
def test_a_flaw_that_needs_a_chain_is_refuted_by_one(flawed):
    verdict = prove(flawed)
    assert isinstance(verdict.counterexample, LinearTree), verdict.reason
    assert audit(verdict.counterexample, flawed).admissible is False


def by_logarithms(tree, prefix):
    largest = max(tree.probabilities(prefix))
    return math.exp(math.log(largest))


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (by_logarithms, r"as math.log does, in line \d+ of test_proving.py \(return math.exp"),
        (lambda t, p: np.max(t.probabilities(p)), r"it uses `np.max`, in line \d+"),
        (from_weights, r"it looks at tree.linear.* of weights.py"),
        (lambda t, p: h_box(t, p) + typo, r"raised NameError at the root, in line \d+"),  # noqa: F821
    ],
)
def test_unknown_names_the_cause_and_the_line(function, words, few_random_trees):
    verdict = prove(function, 2)
    assert (verdict.status, verdict.counterexample) == ("unknown", None)
    assert re.search(words, verdict.reason), verdict.reason


def test_the_users_memo_is_left_alone():
    function, memo = with_dict()
    tree = random_oracle(1, 3, [2]).table_tree()
    audit(tree, function)
    before = dict(memo)
    cached.cache_clear()
    assert prove(function, 3).status == prove(cached, 3).status == "proved"
    assert memo == before
    assert cached.cache_info().currsize == 0


BOUNDS = [
    kind(d)
    for kind in (BestPath, LevelMaxima, Departures, LevelMeans, FlippedSigns)
    for d in (0, 1, 2, 3, "all")
]


@pytest.mark.parametrize("seed", range(12))
def test_the_definitions_give_what_the_built_in_code_does(seed):
    """Even seeds have ties, and edges of 0 and 1."""
    table = random_oracle(seed, 5, [2]).table_tree()
    values = Values(CachedTree(table))
    for bound in [*BOUNDS, BoxBound(), Auto()]:
        tree = CachedTree(table)
        for node in inner_nodes(5):
            defined = values[definitions.definition(bound, node, 5)]
            assert defined == pytest.approx(bound(tree, node)), (bound, node)
    for node in inner_nodes(5):
        assert values[definitions.greedy(node, 5)] == pytest.approx(greedy_completion(table, node))


def random_term(chance, size):
    node = chance.choice(inner_nodes(2))
    if size == 0:
        bound = term("bound", chance.choice([BestPath(1), Departures(1), BoxBound()]), node)
        edges = [terms.edge(node, value) for value in (0, 1)]
        return chance.choice([*edges, bound, number(chance.randint(0, 4) / 4)])
    a, b = (random_term(chance, chance.randrange(size)) for _ in range(2))
    return term(chance.choice(["*", "*", "max", "min", "+", "-"]), a, b)


@pytest.mark.parametrize("seed", range(2))
def test_no_easier_question_rules_out_a_tree_that_exists(seed):
    """Each set of conditions holds on a tree whose edges floats hold exactly, 0 and 1 included."""
    chance = random.Random(seed)
    asking = questions.Questions(Solver(time.monotonic() + 600), 2, 600)
    for _ in range(15):
        tree = CachedTree(TableTree({node: chance.choice((0, 0.5, 1)) for node in inner_nodes(2)}))
        values = Values(tree)
        conditions = []
        for _ in range(4):
            sides = random_term(chance, 2), random_term(chance, 2)
            condition = term(chance.choice(["<", "="]), *sides)
            conditions.append(condition if values[condition] else negation(condition))
        assert asking.find(conditions) is not None


def test_nodes_that_differ_only_in_name_share_their_questions(monkeypatch):
    asked = []
    solve = Solver._solve
    monkeypatch.setattr(Solver, "_solve", lambda *given: asked.append(given) or solve(*given))
    prove(best_path, 2)
    shallow = len(asked)
    assert prove(best_path, 5).status == "proved"
    assert len(asked) == 2 * shallow > 0


def test_two_proofs_at_once():
    heuristics = [flip, FLAWED["a narrow range"], level_maxima_by_distance, FLAWED["a tie"]]
    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(partial(prove, depth=3), heuristics))
    assert [verdict.status for verdict in verdicts] == ["proved", "refuted"] * 2


def is_proving():
    return any(thread.name == "proof" for thread in threading.enumerate())


def wait_for_the_end():
    for _ in range(600):
        if is_proving():
            time.sleep(0.05)
    assert not is_proving()


def endless(tree, prefix):
    while True:
        pass


def endless_on_one_way(tree, prefix):
    while 0.7 < one(tree, prefix) < 0.7001:
        endless(tree, prefix)
    return 1


@pytest.mark.parametrize("function", [endless, endless_on_one_way])
def test_an_endless_loop_is_stopped(function):
    verdict = prove(function, 1, seconds=1)
    assert verdict.status == "unknown"
    assert verdict.reason.startswith("The time limit of 1 s ran out, in line")
    wait_for_the_end()


def test_a_solver_that_hangs_is_left_behind(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(Solver, "_solve", lambda *_: released.wait())
    verdict = prove(best_path, seconds=0.5)
    released.set()
    assert (verdict.status, verdict.reason) == ("unknown", "The time limit of 0.5 s ran out.")
    wait_for_the_end()


def test_a_solver_that_gives_up_proves_nothing(monkeypatch, few_random_trees):
    def give_up(*arguments):
        raise Undecided

    monkeypatch.setattr(Solver, "_solve", give_up)
    for function in (best_path, flip):
        assert prove(function, 2).reason.startswith("The solver could not decide")


def test_a_solution_that_the_audit_does_not_confirm_is_no_refutation(monkeypatch, few_random_trees):
    monkeypatch.setattr(questions.Questions, "find", lambda *_: {(): 0.3})
    verdict = prove(best_path, 2)
    assert (verdict.status, verdict.counterexample) == ("unknown", None)
    assert "the audit does not confirm it" in verdict.reason


def test_progress_is_reported_in_the_callers_thread():
    reports = []

    def progress(share, doing):
        reports.append((threading.current_thread(), 0 <= share <= 1, bool(doing)))

    assert prove_heuristic(Formula("h_nl(2)"), 3, 30, progress=progress).status == "proved"
    assert set(reports) == {(threading.current_thread(), True, True)}


def test_an_exception_from_progress_ends_the_work():
    class Cancelled(BaseException):
        pass

    def progress(share, doing):
        if is_proving():
            raise Cancelled

    with pytest.raises(Cancelled):
        prove_heuristic(UserHeuristic(endless), 3, 600, progress=progress)
    wait_for_the_end()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"depth": 0}, "depth is a whole number from 1 up"),
        ({"depth": 2.5}, "depth is a whole number from 1 up"),
        ({"depth": 11}, "at most 10"),
        ({"seconds": 0}, "seconds is a number above 0"),
        ({"seconds": math.nan}, "seconds is a number above 0"),
        ({"seconds": "5"}, "seconds is a number above 0"),
        ({"heuristic": "h_nl("}, "In the formula"),
        ({"heuristic": 3}, "A heuristic is a function"),
    ],
)
def test_wrong_arguments(arguments, words):
    with pytest.raises(InputError, match=words):
        prove(**{"heuristic": "1"} | arguments)


@pytest.mark.slow
@pytest.mark.parametrize("name", SOUND)
def test_the_heuristics_that_are_mutated_are_sound(name):
    function = function_of(SOUND[name])
    assert (judgement(function), prove(function).status) == ("sound", "proved")


@pytest.mark.slow
def test_every_inadmissible_mutant_is_refuted():
    refuted = 0
    for mutant in mutants():
        truth = judgement(mutant.function)
        if truth != "inadmissible":
            # Some sound ones have too many ways to be proved at a greater depth.
            expected = "proved" if truth == "sound" else "unknown"
            assert prove(mutant.function, 2).status == expected, mutant.source
            continue
        verdict = prove(mutant.function)
        assert verdict.status == "refuted", mutant.source
        assert audit(verdict.counterexample, mutant.function).admissible is False
        ones = {node: edges[1] for node, edges in verdict.counterexample.table.items()}
        assert PlainTree(ones).refutes(mutant.function)
        refuted += 1
    assert refuted >= 30


@pytest.mark.slow
def test_the_solver_alone_refutes_them_too(monkeypatch):
    monkeypatch.setattr("core.auditing.proving.prover.FIRST_TREES", 0)
    monkeypatch.setattr("core.auditing.proving.prover.CHAINS", 0)
    monkeypatch.setattr("core.auditing.proving.prover.HUNTED_TREES", 0)
    monkeypatch.setattr("core.auditing.proving.judging.Judge._replay", lambda *_: None)
    for mutant in mutants():
        if judgement(mutant.function) == "inadmissible":
            assert prove(mutant.function).status == "refuted", mutant.source


def test_a_refutation_misleads_a_star_if_the_depth_has_room_for_that():
    def likelier_edge_twice(tree, prefix):
        edges = tree.probabilities(prefix)
        child = (*prefix, edges.index(max(edges)))
        return max(edges) * (1 if tree.is_leaf(child) else max(tree.probabilities(child)))

    roomy, tight = (prove(likelier_edge_twice, depth).counterexample for depth in (3, 2))
    assert (roomy.depth, audit(roomy, likelier_edge_twice).changed_answer) == (3, True)
    assert (tight.depth, audit(tight, likelier_edge_twice).admissible) == (2, False)
