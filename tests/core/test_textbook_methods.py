"""Depth-first, IDA*, weighted A* and limited discrepancy, each against its definition."""

from fractions import Fraction
from itertools import pairwise

import pytest

from core import TableTree, record, search
from core.catalogue import KINDS
from tests.oracle import PAPER, of_kind, random_oracle
from tests.scenes import as_method, scene_of

SEEDS = range(30)


def visited(oracle, method):
    return [event.prefix for event in of_kind(record(oracle.table_tree(), method), "visited")]


def e(oracle, node):
    return oracle.g[node] * oracle.h_nl(node, 1)


def best_first(oracle, node, by=e):
    below = [(*node, value) for value in range(len(oracle.edges.get(node, ())))]
    return sorted(below, key=lambda child: -by(oracle, child))


@pytest.mark.parametrize("seed", SEEDS)
def test_depth_first_visits_only_what_could_beat_its_best_leaf(seed):
    oracle, order, best = random_oracle(seed), [], [-1]

    def dive(node):
        if e(oracle, node) > best[-1]:
            order.append(node)
            best.extend([oracle.g[node]] * (node in oracle.leaves))
            for child in best_first(oracle, node):
                dive(child)

    dive(())
    assert visited(oracle, "depth-first:h_nl:1") == order


@pytest.mark.parametrize("seed", SEEDS)
def test_ida_lowers_its_threshold_to_the_best_that_was_cut_and_counts_each_visit(seed):
    oracle, order, cut = random_oracle(seed), [], []

    def dive(node, threshold):
        if e(oracle, node) < threshold:
            return cut.append(e(oracle, node))
        order.append(node)
        return node in oracle.leaves or any(dive(n, threshold) for n in best_first(oracle, node))

    threshold = e(oracle, ())
    while not dive((), threshold):
        threshold, cut[:] = max(cut), []
    assert visited(oracle, "ida:h_nl:1") == order
    assert search(oracle.table_tree(), "ida:h_nl:1").nodes == len(order)


@pytest.mark.parametrize("seed", SEEDS)
def test_weighted_astar_goes_by_a_power_of_h(seed):
    oracle = random_oracle(seed)
    expected = oracle.astar_visits(lambda node: Fraction(oracle.h_nl(node, 1)) ** 3)
    assert visited(oracle, "weighted:3:h_nl:1") == expected


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("allowed", [0, 1, 2])
def test_limited_discrepancy_visits_the_paths_that_stay_near_greedy(seed, allowed):
    oracle = random_oracle(seed)

    def departures(node):
        greedy = (best_first(oracle, node[:n], lambda o, p: o.g[p])[0] for n in range(len(node)))
        return sum(choice != node[: len(choice)] for choice in greedy)

    near = sorted(node for node in oracle.g if departures(node) <= allowed)
    assert sorted(visited(oracle, f"discrepancy:{allowed}")) == near
    found = search(oracle.table_tree(), f"discrepancy:{allowed}").prefix
    assert oracle.g[found] == max(oracle.g[node] for node in near if node in oracle.leaves)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.key)
def test_the_head_of_a_methods_frontier_is_visited_next_and_each_step_has_its_line(kind):
    assert as_method(as_method(kind.default).name).title == as_method(kind.default).title
    for seed in range(1, 8):
        [pane] = scene_of(random_oracle(seed, depth=4).table_tree(), kind.default)["panes"]
        assert {f["moment"] for f in pane["frames"]} <= {moment for _, moment in pane["pseudocode"]}
        for before, frame in pairwise(pane["frames"]):
            if frame["moment"] in ("expand", "prune", "leaf") and before["frontier"]:
                assert frame["current"] == before["frontier"][0]


def test_the_threshold_and_the_best_leaf_are_on_screen():
    def notes(method):
        return [
            dict(frame["notes"])
            for frame in scene_of(TableTree(PAPER), method)["panes"][0]["frames"]
        ]

    thresholds = [noted["Threshold"] for noted in notes("ida:h_nl:1")[1:]]
    assert list(dict.fromkeys(thresholds)) == ["0.6", "0.36", "0.32", "0.216"]
    assert notes("depth-first:h_nl:1")[-1] == {"Best leaf so far": "`101` (g = 0.216)"}
