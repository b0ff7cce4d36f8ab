"""Holding a heuristic against its own reads: J, counter-examples and certified answers."""

import functools
import math
import pickle
import random
from collections import UserDict
from fractions import Fraction
from itertools import product

import pytest

from core import AStar, TableTree, audit, h_box, h_flip, h_l, h_nl, h_star, search
from core.sources.kinds.data_set import DataSource
from tests.oracle import PAPER, Coins, Oracle, random_oracle
from tests.sources import opened


def likelier_edge(levels):
    def heuristic(tree, prefix):
        value = 1.0
        for _ in range(min(levels, tree.depth - len(prefix))):
            edges = tree.probabilities(prefix)
            value *= max(edges)
            prefix = (*prefix, edges.index(max(edges)))
        return value

    return heuristic


def best_of_two_levels(tree, prefix, d=2):
    if d == 0 or tree.is_leaf(prefix):
        return 1.0
    edges = enumerate(tree.probabilities(prefix))
    return max(edge * best_of_two_levels(tree, (*prefix, v), d - 1) for v, edge in edges)


def prefixes(checks):
    return [check.prefix for check in checks]


def assert_fails_there(check, heuristic):
    tree = check.counterexample
    assert check.prefix in prefixes(audit(tree, heuristic, max_nodes=2_000).violations)
    assert h_star(tree, check.prefix) >= check.justified * (1 - 1e-9)


class Hashed:
    """A deep tree whose edges are drawn from its prefixes. Most are nearly sure."""

    def __init__(self, depth, seed=0):
        self.depth, self.seed = depth, seed

    def probabilities(self, prefix):
        chance = random.Random(f"{self.seed} {prefix}")
        one = chance.uniform(0.3, 0.7) if chance.random() < 0.15 else chance.uniform(0, 0.02)
        return [1 - one, one]


def test_the_likelier_edge_is_right_by_luck_at_the_papers_root():
    report = audit(TableTree(PAPER), likelier_edge(2))
    assert [(c.read, c.h, c.justified, c.h_star) for c in report.checks[:3]] == [
        (((), (1,)), pytest.approx(0.36), pytest.approx(0.4), pytest.approx(0.216)),
        (((0,), (0, 1)), pytest.approx(0.48), pytest.approx(0.48), pytest.approx(0.48)),
        (((1,), (1, 1)), pytest.approx(0.3), pytest.approx(0.4), pytest.approx(0.36)),
    ]
    assert prefixes(report.violations) == [(1,)]
    assert [(c.prefix, c.overlooked) for c in report.unjustified] == [((), (0,)), ((1,), (1, 0))]
    assert not report.certified
    for check in report.unjustified:
        assert_fails_there(check, likelier_edge(2))
        for node in check.read:
            real = TableTree(PAPER).probabilities(node)
            assert check.counterexample.probabilities(node) == pytest.approx(real)


def worst_case_by_brute_force(oracle, node, read):
    """h* is convex in each node's edges, so its largest value has one certain edge in each."""
    unread = [n for n in oracle.edges if n[: len(node)] == node and n not in read]
    worst = 0
    for certain in product(*(range(len(oracle.edges[n])) for n in unread)):
        edges = dict(oracle.edges)
        for n, value in zip(unread, certain, strict=True):
            edges[n] = [int(v == value) for v in range(len(edges[n]))]
        worst = max(worst, Oracle(oracle.depth, edges.get).h_nl(node, oracle.depth))
    return worst


@pytest.mark.parametrize("seed", range(40))
def test_j_is_the_worst_case_over_all_unread_edges(seed):
    chance = random.Random(seed)
    arities = chance.choice([(2, 2, 2), (2, 3, 2), (3, 1, 2), (2, 2, 1, 2)])

    def edges_below(prefix):
        weights = [chance.choice([0, 1, 2, 5, 9]) for _ in range(arities[len(prefix)])]
        weights[chance.randrange(len(weights))] += 1
        return [Fraction(weight, sum(weights)) for weight in weights]

    oracle = Oracle(len(arities), edges_below)
    # Any nodes at all: above this one, beside it, and below one that is not read.
    reads = {node: [n for n in oracle.edges if chance.random() < 0.65] for node in oracle.edges}
    values = {node: chance.choice([0.2, 0.5, 0.8, 1]) for node in oracle.edges}

    def heuristic(tree, prefix):
        for node in reads[prefix]:
            tree.probabilities(node)
        return values[prefix]

    report = audit(oracle.table_tree(), heuristic)
    worst = {node: worst_case_by_brute_force(oracle, node, reads[node]) for node in oracle.edges}
    for check in report.checks:
        assert list(check.read) == reads[check.prefix]
        assert check.justified == pytest.approx(float(worst[check.prefix]))
    assert prefixes(report.unjustified) == [n for n in worst if values[n] < worst[n] - 1e-9]
    for check in report.unjustified:
        assert h_star(check.counterexample, check.prefix) == pytest.approx(check.justified)


@pytest.mark.parametrize("seed", range(40))
def test_a_certified_answer_is_the_optimum_and_the_queue_decides(seed):
    oracle, chance = random_oracle(seed), random.Random(seed)
    best = {node: oracle.h_nl(node, oracle.depth) for node in oracle.edges}
    h = {node: best[node] * chance.choice([Fraction(1, 2), 1, 1, 1, 2]) for node in best}
    events = []
    search(oracle.table_tree(), AStar(lambda _, at: float(h[at])), on_event=events.append)
    created, visited = ({e.prefix for e in events if e.kind == k} for k in ("created", "visited"))

    report = audit(oracle.table_tree(), lambda _, at: float(h[at]))
    assert report.certified == all(h[n] >= best[n] for n in created - visited if n in h)
    if report.certified:
        assert oracle.g[report.result.prefix] == oracle.optimum


def with_memo(kind, rule):
    """`rule(below, tree, prefix, d)` may call `below(tree, child, d - 1)`, which remembers."""
    if kind == "lru_cache":

        @functools.cache
        def cached(tree, prefix, d):
            return rule(cached, tree, prefix, d)

        return lambda tree, prefix: cached(tree, prefix, tree.depth)

    def remembered(memo, tree, prefix, d, key):
        if key(tree, prefix) not in memo:
            below = functools.partial(remembered, memo, key=key)
            memo[key(tree, prefix)] = rule(below, tree, prefix, d)
        return memo[key(tree, prefix)]

    def by_prefix(tree, prefix):
        return prefix

    class Remembering:
        def __init__(self):
            self.memo = {}

        def __call__(self, tree, prefix):
            return remembered(self.memo, tree, prefix, tree.depth, by_prefix)

    def on_the_tree(tree, prefix):
        return remembered(vars(tree).setdefault("memo", {}), tree, prefix, tree.depth, by_prefix)

    def as_a_default(tree, prefix, memo={}):  # noqa: B006
        return remembered(memo, tree, prefix, tree.depth, by_prefix)

    memo = {}
    elsewhere = UserDict()
    names = {"remembered": remembered, "by_prefix": by_prefix, "MEMO": {}}
    return {
        "by prefix": lambda tree, at: remembered(memo, tree, at, tree.depth, by_prefix),
        "by id": lambda tree, at: remembered(memo, tree, at, tree.depth, lambda t, p: (id(t), p)),
        "global": eval("lambda t, at: remembered(MEMO, t, at, t.depth, by_prefix)", names),
        "default": as_a_default,
        "object": Remembering(),
        "method": Remembering().__call__,
        "partial": functools.partial(as_a_default, memo={}),
        "on the tree": on_the_tree,
        "out of reach": lambda t, at: remembered(elsewhere, t, at, t.depth, by_prefix),
    }[kind]


MEMOS = [
    "lru_cache",
    "by prefix",
    "by id",
    "global",
    "default",
    "object",
    "method",
    "partial",
    "on the tree",
]


def every_child(below, tree, prefix, d):
    if tree.is_leaf(prefix):
        return 1.0
    edges = enumerate(tree.probabilities(prefix))
    return max(edge * below(tree, (*prefix, value), d - 1) for value, edge in edges)


def likeliest_child(below, tree, prefix, d):
    if tree.is_leaf(prefix):
        return 1.0
    edges = tree.probabilities(prefix)
    return max(edges) * below(tree, (*prefix, edges.index(max(edges))), d - 1)


@pytest.mark.parametrize("kind", [*MEMOS, "out of reach"])
@pytest.mark.parametrize("seed", range(8))
def test_a_sound_heuristic_with_a_memo_is_not_accused_and_keeps_its_memo_whole(kind, seed):
    oracle = random_oracle(seed)
    tree = oracle.table_tree()
    heuristic = with_memo(kind, every_child)
    report = audit(tree, heuristic)
    assert (report.admissible, report.unjustified, report.certified) == (True, (), True)
    if kind in MEMOS:
        assert all(check.is_justified for check in report.checks)
        assert audit(tree, heuristic).unjustified == ()  # now its memo has every answer
    for node in oracle.edges:
        assert heuristic(tree, node) == pytest.approx(float(oracle.h_nl(node, oracle.depth)))


@pytest.mark.parametrize("kind", MEMOS)
def test_a_memo_does_not_hide_a_flaw(kind):
    tree = TableTree(PAPER)
    heuristic = with_memo(kind, likeliest_child)
    report = audit(tree, heuristic)
    plain = audit(tree, "greedy")
    assert [(c.prefix, c.read) for c in report.unjustified] == [
        (c.prefix, c.read) for c in plain.unjustified
    ]
    assert prefixes(report.unjustified) == [(), (1,)]
    assert [heuristic(tree, c.prefix) for c in plain.checks] == pytest.approx(
        [c.h for c in plain.checks]
    )


SOUND = [
    "1",
    "h_star",
    "h_l(all)",
    "min(h_box, h_flip(2))",
    "(h_nl(1) + h_l(3)) / 2",
    "h_auto",
    "auto",
    "h_flip:1",
    best_of_two_levels,
    lambda tree, prefix: min(h_box(tree, prefix), h_flip(tree, prefix, 1)),
    lambda tree, prefix: max(
        edge * h_l(tree, (*prefix, value), "all")
        for value, edge in enumerate(tree.probabilities(prefix))
    ),
]


@pytest.mark.parametrize("heuristic", SOUND)
def test_a_sound_heuristic_is_justified_everywhere(heuristic):
    trees = [random_oracle(seed).table_tree() for seed in range(10)]
    trees.append(opened(DataSource("digit-segments")).tree(2))
    trees.append(
        TableTree({"": 0.6, "0": None, "1": [0.2, 0.3, 0.5], "10": 0.9, "11": None, "12": 1})
    )
    for tree in trees:
        report = audit(tree, heuristic)
        assert all(check.is_justified for check in report.checks)
        assert all(check.justified >= check.h_star * (1 - 1e-9) for check in report.checks)
        assert report.certified


@pytest.mark.parametrize("heuristic", ["1 * h_box", "h_l(all)", "h_flip(2)", best_of_two_levels])
def test_a_deep_chain_gets_a_certified_answer(heuristic):
    tree = opened(DataSource("digit-pixels")).tree(2)
    report = audit(tree, heuristic, max_nodes=3_000)
    assert (report.complete, report.certified, report.unjustified) == (False, True, ())
    assert report.result.probability == pytest.approx(search(tree, "astar:auto").probability)
    assert not report.result.proven_optimal


def test_a_bound_that_is_no_bound_justifies_nothing():
    report = audit(TableTree(PAPER), "h_mean(2)")
    assert report.checks[0].justified == pytest.approx(0.36)
    assert () in prefixes(report.unjustified)


def test_a_deep_tree_hides_the_flaw_from_h_star_but_not_from_j():
    report = audit(Hashed(60), likelier_edge(3), max_nodes=3_000)
    lucky = [check for check in report.unjustified if not check.is_violation]
    assert len(lucky) > 3 * len(report.violations)
    for check in lucky[:: len(lucky) // 3]:
        assert_fails_there(check, likelier_edge(3))


def test_a_counterexample_fails_even_where_the_heuristic_read_its_way_down():
    def heuristic(tree, prefix):
        for level in range(len(prefix)):
            tree.probabilities(prefix[:level])
        return likelier_edge(2)(tree, prefix)

    report = audit(Hashed(30), heuristic, max_nodes=600)
    assert_fails_there(max(report.unjustified, key=lambda c: sum(c.prefix)), heuristic)


class Wide:
    depth = 4
    values = range(5_000)

    def probabilities(self, prefix):
        first = 0.9 if sum(prefix) % 2 else 0.5
        return [first, 0.95 - first, *[0.05 / 4_998] * 4_998]


def test_a_wide_tree_is_judged_with_no_h_star():
    sound = audit(Wide(), lambda tree, at: max(tree.probabilities(at)), max_nodes=100)
    assert sound.certified
    assert sound.result.probability == pytest.approx(0.45 * 0.9**3)
    assert sound.unsolved
    assert all(c.is_justified and math.isnan(c.h_star) for c in sound.unsolved)

    flawed = audit(Wide(), likelier_edge(2), max_nodes=100)
    root = flawed.unjustified[0]
    assert (root.prefix, root.overlooked, root.justified) == ((), (1,), pytest.approx(0.45))
    assert h_star(root.counterexample, ()) == pytest.approx(0.45)


def test_a_child_that_the_tree_has_not_shown_yet_counts_as_unread():
    class Three:
        depth = 40

        def probabilities(self, prefix):
            return [0.1, 0.1, 0.8] if len(prefix) == 1 else [0.5, 0.5]

    def skips_a_level(tree, prefix):
        for rest in product((0, 1), repeat=2) if not prefix else ():
            tree.probabilities(rest)
        return 1.0

    report = audit(Three(), skips_a_level, max_nodes=5)
    assert report.unsolved[0].prefix == ()
    assert report.unsolved[0].justified == 1


def test_a_child_that_the_tree_turns_out_to_lack_is_not_overlooked():
    class OneAtFirst:
        depth = 3

        def probabilities(self, prefix):
            return [1.0] if len(prefix) == 1 else [0.3, 0.7]

    def skips_a_level(tree, prefix):
        return max(tree.probabilities((*prefix, 0))) if len(prefix) == 1 else 1.0

    report = audit(OneAtFirst(), skips_a_level, reads_only=True)
    assert [c.justified for c in report.unsolved if len(c.prefix) == 1] == pytest.approx([0.7] * 2)
    assert (report.unjustified, report.certified) == ((), True)


def test_nothing_is_certified_when_the_budget_runs_out_or_h_underflows():
    assert not audit(Coins(40, 0.51), "1", max_nodes=200).certified

    class Tiny:
        """Its best leaf is 1 1 1 …, which is far too unlikely for a float."""

        depth = 20
        normalised = False

        def probabilities(self, prefix):
            return [1e-40, 2e-40]

    report = audit(Tiny(), lambda tree, prefix: 0.0 if len(prefix) < 10 else 1.0, max_nodes=5_000)
    assert report.result.prefix != (1,) * 20
    assert not report.certified


def test_a_report_pickles_with_its_counterexamples():
    class Local(Hashed):
        pass

    report = pickle.loads(pickle.dumps(audit(Local(5, seed=3), likelier_edge(3))))
    assert_fails_there(report.unjustified[0], likelier_edge(3))


def test_the_hunt_in_a_deep_tree_leaves_the_likely_path_by_a_label_or_two():
    def wrong_beside_the_optimum(tree, prefix):
        return 0.0 if sum(prefix) == 2 and len(prefix) > 20 else 1.0

    report = audit(Coins(60, 0.001), wrong_beside_the_optimum)
    assert report.result.prefix == (0,) * 60
    assert report.admissible is False


def test_the_hunt_in_a_deep_tree_follows_the_slack():
    def tighter_with_each_one(tree, prefix):
        """It fails only on one level, and only five or more labels away from the optimum."""
        slack = 1.045 - 0.01 * sum(prefix) if len(prefix) == 50 and sum(prefix) < 12 else 2
        return slack * 0.999 ** (tree.depth - len(prefix))

    report = audit(Coins(60, 0.001), tighter_with_each_one)
    assert {len(check.prefix) for check in report.violations} == {50}


def test_a_bound_asked_at_a_child_caps_j_there():
    def heuristic(tree, prefix):
        edges = enumerate(tree.probabilities(prefix))
        return max(edge * h_box(tree, (*prefix, value)) for value, edge in edges)

    tree = opened(DataSource("digit-segments")).tree(2)
    root = audit(tree, heuristic).checks[0]
    assert root.read == ((),)
    assert root.justified == pytest.approx(root.h)
    assert root.justified < h_nl(tree, (), 1)


@pytest.mark.parametrize("seed", range(20))
def test_the_reads_alone_certify_only_the_optimum_and_evaluate_nothing_more(seed):
    oracle = random_oracle(seed)
    for heuristic in (best_of_two_levels, likelier_edge(2), "0.9 * h_nl(2)", "greedy"):
        report = audit(oracle.table_tree(), heuristic, reads_only=True)
        assert (report.checks, report.admissible) == ((), None)
        assert report.certified or heuristic is not best_of_two_levels
        assert oracle.g[report.result.prefix] == oracle.optimum or not report.certified

    tree = Coins(200, 0.001 * (seed + 1))
    report = audit(tree, "h_flip(1)", reads_only=True)
    assert (report.certified, len(tree.asked)) == (True, report.result.evaluations)
