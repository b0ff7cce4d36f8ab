"""The audit against the worked cases and against brute force."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from core import AStar, ProbabilisticClassifierChain, TableTree, audit, h_l, h_nl, h_star, search
from core.auditing.best_leaves import BestLeaves
from core.auditing.report import tightness
from core.fitting.bases import BASES
from core.sources.kinds.data_set import DataSource
from tests.oracle import PAPER, Coins, Oracle, random_oracle
from tests.sources import opened


def prefixes(checks):
    return [check.prefix for check in checks]


def test_the_greedy_completion_loses_the_papers_optimum_at_node_1():
    report = audit(TableTree(PAPER), "greedy")
    assert (report.admissible, report.complete, report.nodes_checked) == (False, True, 15)
    assert [(v.prefix, v.h, v.h_star, v.leaf) for v in report.violations] == [
        ((), pytest.approx(0.18), pytest.approx(0.216), (1, 0, 1)),
        ((1,), pytest.approx(0.30), pytest.approx(0.36), (1, 0, 1)),
    ]
    assert (report.changed_answer, report.culprit.prefix) == (True, (1,))
    assert report.result.prefix == (0, 1, 1)


@pytest.mark.parametrize("scaled", ["0.9 * h_nl(2)", lambda tree, at: 0.9 * h_nl(tree, at, 2)])
def test_a_scaled_bound_is_inadmissible_at_six_nodes_and_harmless(scaled):
    report = audit(TableTree(PAPER), scaled)
    assert prefixes(report.violations) == [(0,), (1,), (0, 0), (0, 1), (1, 0), (1, 1)]
    assert (report.changed_answer, report.culprit) == (False, None)


@pytest.mark.parametrize("seed", range(60))
def test_every_finding_equals_brute_force(seed):
    oracle, chance = random_oracle(seed), random.Random(seed)
    best = {node: oracle.h_nl(node, oracle.depth) for node in oracle.g}
    factors = [Fraction(1, 2), Fraction(9, 10), 1, 1, 1, Fraction(11, 10), 3]
    h, other = ({n: best[n] * chance.choice(factors) for n in oracle.edges} for _ in range(2))
    report = audit(
        oracle.table_tree(), lambda _, at: float(h[at]), versus=lambda _, at: float(other[at])
    )

    assert prefixes(report.violations) == [node for node in h if h[node] < best[node]]
    assert report.nodes_checked == len(oracle.g)
    for check in report.checks:
        path = range(len(check.prefix), oracle.depth)
        assert check.leaf[: len(check.prefix)] == check.prefix
        assert (
            math.prod(oracle.edges[check.leaf[:j]][check.leaf[j]] for j in path)
            == best[check.prefix]
        )
        assert check.slack == pytest.approx(h[check.prefix] / best[check.prefix])
    inconsistent = [
        (*node, value)
        for node, edges in oracle.edges.items()
        for value, edge in enumerate(edges)
        if h[node] < edge * h.get((*node, value), 1)
    ]
    assert [edge.child for edge in report.inconsistencies] == inconsistent
    assert report.consistent == (not inconsistent)
    above = [node for node in h if h[node] > other[node]]
    assert (report.dominates, report.dominance_fails_at) == (not above, next(iter(above), None))

    visits = oracle.astar_visits(lambda node: h.get(node, 1))
    assert report.changed_answer == (oracle.g[visits[-1]] < oracle.optimum)
    if culprit := report.culprit:
        assert culprit.prefix not in visits
        assert culprit.prefix[:-1] in visits
        assert oracle.g[culprit.leaf] == oracle.optimum
        assert culprit in report.violations


@pytest.mark.parametrize("seed", range(20))
def test_h_star_node_by_node_equals_brute_force_in_any_order(seed):
    oracle = random_oracle(seed)
    perfect, nodes = BestLeaves(oracle.table_tree()), list(oracle.g)
    random.Random(seed).shuffle(nodes)
    for node in nodes:
        perfect.solve(node, 10_000)
    assert {node: math.exp(found[0]) for node, found in perfect.best.items()} == pytest.approx(
        {node: float(oracle.h_nl(node, oracle.depth)) for node in nodes}
    )


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("data", ["digit-segments", "solar-flare"])
def test_the_papers_bounds_are_never_accused(base, data):
    problem = opened(DataSource(data, base=base, noise=0.1))
    for row in problem.held_out[:2]:
        for d in (1, 3, "all"):
            tighter = audit(problem.tree(row), f"h_nl({d})", versus=f"h_l({d})")
            looser = audit(problem.tree(row), lambda tree, at, d=d: h_l(tree, at, d))
            assert (tighter.admissible, tighter.consistent, tighter.dominates) == (True,) * 3
            assert (looser.admissible, looser.consistent) == (True, True)


def test_flipped_signs_are_h_l_under_a_linear_model():
    tree = opened(DataSource("digit-segments")).tree(2)
    signs, maxima = (audit(tree, f"{h}(4)").checks for h in ("h_signs", "h_l"))
    assert [check.h for check in signs] == pytest.approx([check.h for check in maxima])


@pytest.mark.parametrize(("factor", "verdict"), [(1 - 1e-12, None), (1 - 1e-6, False)])
def test_the_tolerance_is_relative_so_it_holds_at_1e_minus_100(factor, verdict):
    # Linear links with no label weights: h_l is exact on them, so that h* is quick to find.
    labels = 400
    Y = np.array([[0] * labels, [1] * labels] * 2)
    chain = ProbabilisticClassifierChain(LogisticRegression(C=1e-30)).fit(np.zeros((4, 1)), Y)

    def bound(tree, prefix):
        return 0.5 ** (labels - len(prefix)) * (factor if len(prefix) < 50 else 1)

    report = audit(chain.tree([0]), bound, max_nodes=900)
    assert report.checks[0].h_star < 1e-100
    assert report.admissible is verdict


def test_sixteen_labels_are_checked_whole_and_seventeen_in_part():
    whole, partial = (audit(Coins(depth, 0.9), "h_nl(1)") for depth in (16, 17))
    assert (whole.complete, whole.nodes_checked, whole.admissible) == (True, 2**17 - 1, True)
    assert (partial.complete, partial.admissible, partial.consistent) == (False, None, None)
    assert (partial.changed_answer, partial.violations) == (False, ())


def test_a_partial_audit_covers_the_search_and_the_optimum_and_a_seeded_sample():
    tree, created = opened(DataSource("digit-pixels")).tree(2), []
    search(tree, "astar:formula:greedy", on_event=created.append)
    report = audit(tree, "greedy", versus="1")
    wanted = {e.prefix for e in created if e.kind == "created" and len(e.prefix) < tree.depth}
    wanted |= {search(tree).prefix[:level] for level in range(tree.depth)}
    assert wanted < set(prefixes(report.checks))
    assert (report.admissible, report.dominates) == (False, None)
    for check in report.checks[::40]:
        assert check.h_star == pytest.approx(h_star(tree, check.prefix))
    assert audit(tree, "greedy").checks == report.checks != audit(tree, "greedy", seed=1).checks


def test_a_budget_that_settles_nothing_claims_nothing():
    report = audit(Coins(40, 0.51), "1", max_nodes=200)
    assert (report.admissible, report.changed_answer) == (None, None)


def test_an_audit_leaves_the_searchs_counts_as_they_are():
    tree = opened(DataSource("digit-segments")).tree(2)

    def mine(tree, prefix):
        return h_l(tree, prefix, 3)

    assert audit(tree, mine).result == search(tree, AStar(mine))


def test_tightness_weighs_levels_alike():
    oracle = Oracle(2, lambda prefix: [0.5, 0.5])
    assert tightness(audit(oracle.table_tree(), "1").checks) == pytest.approx((0.25 + 0.5) / 2)
    assert tightness(audit(oracle.table_tree(), "h_star").checks) == pytest.approx(1)


@pytest.mark.parametrize("loose", [7, math.inf, 10**400])
def test_a_value_above_1_is_merely_loose(loose):
    assert audit(TableTree(PAPER), lambda tree, prefix: loose).admissible


@pytest.mark.parametrize("bad", [math.nan, -0.1, None, "0.5", [0.5]])
def test_a_bad_value_is_reported_with_its_node_and_line(bad):
    def mine(tree, prefix):
        if prefix == (0, 0):
            return bad  # here
        return 1

    with pytest.raises(ValueError, match=r"node 00, in line \d+ of test_audit.py \(return bad"):
        audit(TableTree(PAPER), mine)


def test_an_exception_is_reported_at_the_users_line_not_at_ours():
    def mine(tree, prefix):
        return max(tree.probabilities((*prefix, 0)))

    with pytest.raises(ValueError, match=r"node 10, in line \d+ of test_audit.py \(return max"):
        audit(TableTree(PAPER), mine)


def test_what_is_no_heuristic_is_refused():
    with pytest.raises(ValueError, match="function of"):
        audit(TableTree(PAPER), 0.5)


@pytest.mark.parametrize(("formula", "verdict"), [("0.9 * h_nl(2)", False), ("h_nl(2)", True)])
def test_a_printed_report_begins_with_its_verdicts(formula, verdict):
    printed = repr(audit(TableTree(PAPER), formula))
    assert printed.startswith(f"Report(admissible={verdict}, consistent={verdict}, complete=True")
