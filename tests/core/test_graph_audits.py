"""The audit on graphs, against brute force over all paths."""

import math
import pickle
import random
from itertools import pairwise

import pytest

from core import GraphTree, audit, search
from tests.graphs import Week, all_paths, distances, random_graph, rest_of, romania, worked_graph


def table_for(seed, true):
    """Some are admissible and inconsistent, and some too high."""
    chance = random.Random(seed)
    shares = [0, 1] if seed % 2 else [0, 0.5, 1, 1.5, 4]
    return {
        place: round(chance.choice(shares) * cost) if cost < math.inf else chance.choice([0, 900])
        for place, cost in true.items()
    }


@pytest.mark.parametrize("seed", range(120))
def test_the_audit_equals_brute_force(seed):
    edges, goals = random_graph(seed)
    true = distances(edges, goals)
    h = table_for(seed, true)
    tree = GraphTree(edges, start="p0", goals=goals, h=h)
    paths = all_paths(edges, "p0", goals)
    h_at = {prefix: h[path[-1]] for prefix, (path, _) in paths.items()}
    rests = {p: rest_of(p, paths, goals) for p, (path, _) in paths.items() if path[-1] not in goals}

    report = audit(tree, "given")
    assert (report.complete, report.nodes_checked, report.unjustified) == (True, len(paths), ())
    assert {check.prefix: check.h_star for check in report.checks} == pytest.approx(rests)
    assert {check.prefix: check.h for check in report.checks} == {p: h_at[p] for p in rests}
    too_high = {prefix for prefix, rest in rests.items() if h_at[prefix] > rest + 1e-6}
    assert {check.prefix for check in report.violations} == too_high
    falling = {
        child
        for child, (_, cost) in paths.items()
        if child and h_at[child[:-1]] > cost - paths[child[:-1]][1] + h_at[child] + 1e-6
    }
    assert {edge.child for edge in report.inconsistencies} == falling
    misled = report.result.cost > true["p0"] + 1e-6
    assert (report.changed_answer, report.culprit is not None) == (misled, misled)
    assert not (report.certified and misled)
    assert report.graph_result.cost == search(tree, "graph:given").cost


def test_each_miss_of_graph_search_with_an_admissible_table_has_its_edge():
    misses = 0
    for seed in range(600):
        chance = random.Random(seed)
        places = range(7)
        edges = {a: {b: chance.randint(1, 9) * 500 for b in places[a + 1 : a + 3]} for a in places}
        true = distances(edges, [6])
        h = {place: chance.choice([0, cost]) for place, cost in true.items()}
        tree = GraphTree(edges, start=0, goals=[6], h=h)
        report = audit(tree, "given")
        edge = report.culprit_edge
        assert report.admissible
        assert (edge is not None) == (report.graph_result.cost > true[0])
        if edge:
            misses += 1
            *_, begin, end = path = tree.path(edge.child)
            assert (edge.h, edge.needed) == (h[begin], edges[begin][end] + h[end])
            assert edge.h > edge.needed
            so_far = sum(edges[a][b] for a, b in pairwise(path))
            assert so_far + true[end] < report.graph_result.cost  # a better way leads over it
    assert misses > 10


def test_the_worked_example_blames_the_edge_from_a_to_c():
    tree = worked_graph()
    report = pickle.loads(pickle.dumps(audit(tree, "given")))
    assert (report.admissible, report.consistent, report.changed_answer) == (True, False, False)
    assert tree.path(report.culprit_edge.child) == ("S", "A", "C")
    assert (report.result.cost, report.graph_result.cost) == (8, 10)


def test_straight_lines_are_admissible_and_consistent():
    report = audit(romania(), "given", versus="0.5 * given")
    assert (report.admissible, report.consistent, report.certified) == (True, True, True)
    assert report.dominates
    assert not audit(romania(), "0.5 * given", versus="given").dominates


@pytest.mark.parametrize("too_high", [3001, math.inf])
def test_a_cost_whose_probability_no_float_could_hold_is_still_judged(too_high):
    edges = {"S": {"A": 1, "G": 5000}, "A": {"G": 3000}}
    report = audit(GraphTree(edges, start="S", goals=["G"], h={"A": too_high}), "given")
    assert [(check.h, check.h_star) for check in report.violations] == [(too_high, 3000)]
    assert report.certified == (too_high == 3001)


def test_in_a_grid_with_too_many_paths_every_place_is_checked():
    cells = [(x, y) for x in range(9) for y in range(9)]
    edges = {a: {b: 10 for b in cells if math.dist(a, b) == 1} for a in cells}
    h = {(x, y): 10 * (16 - x - y) for x, y in cells} | {(0, 7): 91}
    tree = GraphTree(edges, start=(0, 0), goals=[(8, 8)], h=h)
    report = audit(tree, "given", max_nodes=5_000)
    assert not report.complete
    assert {tree.state(check.prefix) for check in report.checks} == set(cells) - {(8, 8)}
    assert {tree.state(check.prefix) for check in report.violations} == {(0, 7)}
    for check in report.checks[:: len(report.checks) // 40]:
        *passed, here = tree.path(check.prefix)
        left = {a: {} if a in passed else to for a, to in edges.items()}
        assert check.h_star == distances(left, [(8, 8)])[here]


def test_a_table_is_settled_edge_by_edge_where_the_paths_are_too_many():
    cells = [(x, y) for x in range(9) for y in range(9)]
    edges = {a: {b: 10 for b in cells if math.dist(a, b) == 1} for a in cells}
    h = {(x, y): 10 * (16 - x - y) for x, y in cells}
    report = audit(GraphTree(edges, start=(0, 0), goals=[(8, 8)], h=h), "given", max_nodes=500)
    assert (report.complete, report.admissible, report.consistent) == (False, True, True)


def test_graph_search_without_an_estimate_proves_its_answer():
    assert search(romania(), "graph:0").proven_optimal
    assert not search(romania(), "graph:given").proven_optimal


def test_an_inconsistent_edge_misleads_graph_search_in_a_tree_with_states():
    class Fork:
        depth = 3

        def state(self, prefix):
            return prefix if len(prefix) < 2 else "met"

        def probabilities(self, prefix):
            return {(): [0.6, 0.4], (0,): [0.5, 0.5], (1,): [1.0]}.get(prefix, [0.5, 0.5])

    report = audit(Fork(), lambda tree, prefix: 0.5 if prefix == (1,) else 1)
    assert report.admissible
    assert report.graph_result.probability == pytest.approx(0.15)
    assert report.culprit_edge.child == (1, 0)
    assert audit(Week(), "h_nl:1").culprit_edge is None


def test_the_steps_of_a_function_are_told_in_costs():
    def cheapest(tree, prefix):
        return min(tree.costs(prefix))

    explained = audit(worked_graph(), cheapest).explain(())
    assert explained.h == 1
    assert "the root: 2.0 and 1.0" in str(explained)
