"""Seeded properties on trees with ties, edges of 0 and 1, and one to three values per label."""

import math
from collections import Counter

import pytest

from core import AStar, TableTree, h_l, h_nl, h_star, record, search
from tests.oracle import (
    APPROXIMATE,
    EXACT,
    TRAP,
    of_kind,
    random_oracle,
    replayed_counts,
    visits,
)

each_seed = pytest.mark.parametrize("seed", range(60))
SLACK = 1 + 1e-9


@each_seed
def test_exact_methods_equal_brute_force(seed):
    oracle = random_oracle(seed)
    for method in EXACT:
        result = search(oracle.table_tree(), method)
        assert oracle.g[result.prefix] == oracle.optimum, method
        assert result.probability == result.upper_bound == pytest.approx(float(oracle.optimum))
        assert result.proven_optimal


@each_seed
def test_astar_visits_in_the_order_that_exact_arithmetic_gives(seed):
    oracle = random_oracle(seed)
    for name, h in (("h_nl", oracle.h_nl), ("h_l", oracle.h_l)):
        for d in range(4):
            trace = record(oracle.table_tree(), f"astar:{name}:{d}")
            expected = oracle.astar_visits(lambda prefix, h=h, d=d: h(prefix, d))
            assert [event.prefix for event in of_kind(trace, "visited")] == expected


@each_seed
def test_heuristics_equal_their_definitions_and_dominate_in_order(seed):
    oracle = random_oracle(seed)
    tree = oracle.table_tree()
    for prefix in oracle.g:
        best = h_star(tree, prefix)
        assert best == pytest.approx(float(oracle.h_nl(prefix, oracle.depth)))
        assert h_nl(tree, prefix, 1) == h_l(tree, prefix, 1)
        for d in range(4):
            deeper, nl, linear = (
                h_nl(tree, prefix, d + 1),
                h_nl(tree, prefix, d),
                h_l(tree, prefix, d),
            )
            assert nl == pytest.approx(float(oracle.h_nl(prefix, d)))
            assert linear == pytest.approx(float(oracle.h_l(prefix, d)))
            assert best <= deeper * SLACK <= nl * SLACK**2 <= linear * SLACK**3 <= SLACK**4


@each_seed
def test_both_heuristics_are_consistent(seed):
    oracle = random_oracle(seed)
    tree = oracle.table_tree()
    for prefix, edges in oracle.edges.items():
        for value, edge in enumerate(edges):
            for h in (h_l, h_nl):
                assert h(tree, prefix, 2) * SLACK >= edge * h(tree, (*prefix, value), 2)


@each_seed
@pytest.mark.parametrize(
    "budget",
    [{}, {"max_nodes": 1}, {"max_nodes": 4}, {"max_evaluations": 1}, {"max_evaluations": 5}],
)
def test_every_answer_is_honest_and_its_trace_replays_to_its_counts(seed, budget):
    oracle = random_oracle(seed)
    tree = oracle.table_tree()
    for method in EXACT + APPROXIMATE:
        trace = record(tree, method, seed=seed, **budget)
        result = trace.result
        assert result == search(tree, method, seed=seed, **budget), method
        assert replayed_counts(trace) == (result.nodes, result.evaluations), method
        assert result.prefix in oracle.leaves
        reached = of_kind(trace, "visited") + of_kind(trace, "sampled")
        assert result.prefix in {event.prefix for event in reached}
        assert result.probability == pytest.approx(float(oracle.g[result.prefix]))
        assert float(oracle.optimum) <= result.upper_bound * SLACK <= SLACK, method
        assert not result.proven_optimal or oracle.g[result.prefix] == oracle.optimum
        assert not (result.proven_optimal and result.exhausted_budget)
        assert result.nodes <= budget.get("max_nodes", math.inf) + 2 * oracle.depth
        assert result.evaluations <= budget.get("max_evaluations", math.inf) + 2 * oracle.depth
        if result.exhausted_budget:
            assert oracle.g[result.prefix] >= oracle.g[oracle.greedy_leaf()], method
        created = [event.prefix for event in of_kind(trace, "created")]
        assert len(set(created)) == len(created)
        assert len(set(visits(trace))) == len(visits(trace))


@each_seed
def test_the_edges_of_an_estimate_multiply_to_it(seed):
    oracle = random_oracle(seed)
    for method in ("astar:h_nl:3", "astar:h_l:3"):
        for event in of_kind(record(oracle.table_tree(), method), "estimated"):
            edges = [oracle.edges[edge.prefix[:-1]][edge.prefix[-1]] for edge in event.edges]
            assert float(math.prod(edges)) == pytest.approx(math.exp(event.log_h))


@each_seed
def test_methods_that_coincide(seed):
    tree = random_oracle(seed).table_tree()
    for a, b in [
        ("epsilon:0", "uniform-cost"),
        ("astar:h_nl:0", "uniform-cost"),
        ("epsilon:0.5", "greedy"),
        ("beam:1", "greedy"),
    ]:
        assert visits(record(tree, a)) == visits(record(tree, b))


@each_seed
def test_beam_keeps_the_best_of_each_level(seed):
    oracle, beam = random_oracle(seed), [()]
    for _ in range(oracle.depth):
        children = [(*p, v) for p in beam for v in range(len(oracle.edges[p]))]
        beam = sorted(children, key=lambda p: (-oracle.g[p], p))[:3]
    assert search(oracle.table_tree(), "beam:3").prefix == beam[0]


@pytest.mark.parametrize("m", [2, 3, 6, 9])
def test_node_formulas(m):
    tree = random_oracle(m, depth=m, arities=[2]).table_tree()
    expected = {
        "exhaustive": 2 ** (m + 1) - 1,
        "greedy": m + 1,
        "epsilon:0.5": m + 1,
        "beam:2": 2 * m + 1,
        "beam:3": 3 * m,
        "mc-mode:11": 11 * m,
        "mc-best:11": 11 * m,
    }
    assert {method: search(tree, method).nodes for method in expected} == expected


@pytest.mark.parametrize("d", [1, 2, 3, 4])
def test_h_nl_pays_in_full_at_the_root_and_half_for_each_child(d):
    tree = random_oracle(1, depth=8, arities=[2]).table_tree()
    root, *children = of_kind(record(tree, f"astar:h_nl:{d}"), "estimated")
    assert len(root.evaluated) == 2**d - 1
    assert max(len(child.evaluated) for child in children) == 2 ** (d - 1)


def test_a_users_heuristic_pays_for_its_evaluations_and_is_never_asked_at_a_leaf():
    tree, asked = random_oracle(3, depth=6, arities=[2]).table_tree(), []

    def mine(tree, prefix):
        asked.append(prefix)
        return h_nl(tree, prefix, 3)

    own, built_in = search(tree, AStar(mine)), search(tree, "astar:h_nl:3")
    assert (own.nodes, own.evaluations) == (built_in.nodes, built_in.evaluations)
    assert not own.proven_optimal
    assert max(map(len, asked)) == 5


def test_monte_carlo_draws_from_the_distribution_and_follows_its_seed():
    tree = TableTree(TRAP)
    trace = record(tree, "mc-mode:20000", seed=5)
    drawn = Counter(event.prefix for event in of_kind(trace, "sampled"))
    shares = [drawn[leaf] / 20000 for leaf in sorted(drawn)]
    assert shares == pytest.approx([0.04, 0.04, 0.288, 0.032, 0.168, 0.252, 0.09, 0.09], abs=0.01)
    assert record(tree, "mc-mode:9", seed=5) == record(tree, "mc-mode:9", seed=5)
    assert record(tree, "mc-mode:9", seed=5) != record(tree, "mc-mode:9", seed=6)


@each_seed
def test_monte_carlo_answers_the_most_frequent_or_the_most_probable_draw(seed):
    oracle = random_oracle(seed)
    mode, best = (record(oracle.table_tree(), f"mc-{k}:6", seed=seed) for k in ("mode", "best"))
    drawn = Counter(event.prefix for event in of_kind(mode, "sampled"))
    assert drawn[mode.result.prefix] == max(drawn.values())
    assert oracle.g[best.result.prefix] == max(oracle.g[leaf] for leaf in drawn)
    assert min(oracle.g[leaf] for leaf in drawn) > 0
