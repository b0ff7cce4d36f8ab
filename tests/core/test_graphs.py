"""Searching a graph, against SciPy's Dijkstra and against all paths written out."""

import math
import random
from itertools import pairwise

import pytest

from core import GraphTree, Trace, h_flip, h_l, h_nl, h_star, record, search
from core.errors import InputError
from tests.graphs import ROADS, all_paths, distances, random_graph, rest_of, worked_graph

BOUNDS = ("h_nl:1", "h_nl:2", "h_nl:3", "h_l:2", "h_l:3", "h_flip:1", "h_flip:2", "h_box", "auto")
EXACT = (
    "exhaustive",
    "uniform-cost",
    "viterbi",
    *(f"{kind}:{bound}" for kind in ("astar", "graph", "depth-first", "ida") for bound in BOUNDS),
)
INEXACT = (
    "greedy",
    "beam:1",
    "beam:2",
    "epsilon:0.25",
    "discrepancy:0",
    "discrepancy:1",
    "mc-mode:5",
    "mc-best:5",
    "mcts:5",
    "weighted:2:h_nl:2",
    "astar:formula:greedy",
    "astar:formula:h_mean(2)",
    "graph:formula:2 * h_nl(2)",
)


def visits(tree, method):
    events = record(tree, method).events
    return [tree.state(event.prefix) for event in events if event.kind == "visited"]


def cost_along(path, edges):
    return sum(edges[begin][end] for begin, end in pairwise(path))


def test_the_worked_example_gives_its_two_orders_of_visits():
    tree = worked_graph()
    assert "".join(visits(tree, "graph:given")) == "SBCAG"
    assert "".join(visits(tree, "astar:given")) == "SBCACG"
    assert search(tree, "graph:given").cost == 10
    assert search(tree, "astar:given").cost == 8


def test_a_node_says_which_one_it_meets():
    tree = worked_graph()
    [merged] = [event for event in record(tree, "graph:given").events if event.kind == "pruned"]
    assert merged.reason == "merged"
    assert (tree.path(merged.prefix), tree.path(merged.meets)) == (tuple("SAC"), tuple("SBC"))


@pytest.mark.parametrize("seed", range(120))
def test_exact_methods_equal_dijkstra(seed):
    edges, goals = random_graph(seed)
    tree = GraphTree(edges, start="p0", goals=goals)
    lowest = distances(edges, goals)["p0"]
    for method in EXACT:
        result = search(tree, method)
        path = tree.path(result.prefix)
        assert result.cost == pytest.approx(lowest) == cost_along(path, edges), method
        assert path[-1] in goals
        assert result.labels == path[1:]
        assert result.proven_optimal, method
        if method.startswith("graph"):
            states = visits(tree, method)
            assert len(states) == len(set(states)), method


def test_a_bound_does_not_mislead_graph_search_on_roads_that_go_both_ways():
    """By way of B, two cheap edges lead on from C. By way of A they lead back, and are missing."""
    edges = {
        "S": {"X": 1, "B": 1},
        "X": {"A": 1},
        "A": {"C": 1, "X": 1},
        "B": {"C": 4},
        "C": {"A": 1, "G": 100},
    }
    result = search(GraphTree(edges, start="S", goals=["G"]), "graph:h_nl:2")
    assert (result.cost, result.proven_optimal) == (103, True)


@pytest.mark.parametrize("seed", range(60))
def test_a_consistent_table_keeps_graph_search_exact(seed):
    edges, goals = random_graph(seed)
    true = distances(edges, goals)
    share = random.Random(seed).choice([0.5, 1])
    tree = GraphTree(edges, start="p0", goals=goals, h={p: share * d for p, d in true.items()})
    for method in ("graph:given", "astar:given", "ida:given", "graph:formula:0.9 * given"):
        result = search(tree, method)
        assert result.cost == pytest.approx(true["p0"]), method
        assert not result.proven_optimal or true["p0"] == 0  # h is then 0 along the way


@pytest.mark.parametrize("seed", range(80))
def test_other_methods_and_small_budgets_end_at_a_goal_or_say_that_they_found_none(seed):
    edges, goals = random_graph(seed)
    tree = GraphTree(edges, start="p0", goals=goals)
    lowest = distances(edges, goals)["p0"]
    results = [search(tree, method, seed=seed) for method in INEXACT]
    for method in (*INEXACT, "viterbi", "graph:h_nl:2", "ida:h_l:2", "exhaustive"):
        results.append(search(tree, method, max_nodes=1 + seed % 4))
        results.append(search(tree, method, max_evaluations=1 + seed % 4))
    for result in results:
        path = tree.path(result.prefix)
        assert result.cost == (cost_along(path, edges) if path[-1] in goals else math.inf)
        assert not result.proven_optimal or result.cost == pytest.approx(lowest)


def test_greedy_search_gets_stuck_in_a_dead_end():
    tree = GraphTree({"S": {"D": 1, "G": 2}}, start="S", goals=["G"])
    stuck = search(tree, "greedy")
    assert (stuck.labels, stuck.cost, stuck.probability) == (("D",), math.inf, 0)
    assert visits(tree, "uniform-cost") == ["S", "D", "G"]


@pytest.mark.parametrize("seed", range(40))
def test_the_tree_has_just_the_paths_and_its_heuristics_give_costs(seed):
    edges, goals = random_graph(seed, most=6)
    tree = GraphTree(edges, start="p0", goals=goals)
    paths = all_paths(edges, "p0", goals)
    assert search(tree, "exhaustive").nodes == len(paths)
    for prefix, (path, _) in paths.items():
        rest = rest_of(prefix, paths, goals)
        assert tree.path(prefix) == path
        assert h_star(tree, prefix) == pytest.approx(rest) == h_flip(tree, prefix, "all")
        assert h_l(tree, prefix, 2) <= h_nl(tree, prefix, 2) <= rest + 1e-9


def test_a_function_gives_costs_and_is_told_so():
    tree = worked_graph()
    table = {"A": 6}
    assert search(tree, lambda tree, prefix: table.get(tree.state(prefix), 0)).nodes == 6
    assert search(tree, lambda tree, prefix: min(tree.costs(prefix))).cost == 8
    with pytest.raises(InputError, match=r"ask for tree.costs\(prefix\) and give a cost"):
        search(tree, lambda tree, prefix: max(tree.probabilities(prefix)))


def test_edges_may_be_probabilities():
    links = {"S": {"A": 0.9, "G": 0.7}, "A": {"G": 0.8, "S": 0.9}}
    tree = GraphTree(links, start="S", goals=["G"], h={"A": 0.8}, probabilities=True)
    for method in ("astar:given", "viterbi", "mcts:10"):
        assert search(tree, method).probability == pytest.approx(0.72)
    assert h_star(tree, ()) == pytest.approx(0.72)


def test_a_large_grid_is_searched_place_by_place():
    side = 40
    steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    cells = [(x, y) for x in range(side) for y in range(side)]
    chance = random.Random(0)
    edges = {
        (x, y): {
            (x + dx, y + dy): chance.randint(1000, 9000)
            for dx, dy in steps
            if 0 <= x + dx < side and 0 <= y + dy < side
        }
        for x, y in cells
    }
    result = search(GraphTree(edges, start=(0, 0), goals=[cells[-1]]), "graph:h_nl:2")
    assert result.cost == distances(edges, [cells[-1]])[0, 0]
    assert result.proven_optimal
    assert result.nodes <= len(cells)


@pytest.mark.parametrize("method", ["graph:given", "greedy", "mcts:4"])
def test_a_trace_keeps_the_graph(method):
    edges = {**ROADS, "B": {"D": 1, "C": 4}}
    trace = record(GraphTree(edges, start="S", goals=["G"], h={"A": 6, "D": math.inf}), method)
    again = Trace.loads(trace.dumps().encode(), "trace")
    assert again.events == trace.events
    assert again.tree.outline.graph == trace.tree.outline.graph
    assert again.tree.states == trace.tree.states != {}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"edges": [("S", "G")]}, "The edges are written as"),
        ({"start": "X"}, "No edge leaves the start, 'X'"),
        ({"goals": "G"}, r"goals is a list of places, such as \['G'\]"),
        ({"goals": ["Z"]}, "One goal is 'Z', but no edge has that place"),
        ({"goals": ["S"]}, "The start is a goal"),
        ({"goals": []}, "No path leads from S to a goal"),
        ({"edges": {"S": {"A": 1}, "G": {"S": 1}}}, "No path leads from S to a goal"),
        ({"edges": {"S": {"G": -1}}}, "The edge from S to G needs a cost from 0"),
        ({"edges": {"S": {"G": math.nan}}}, "needs a cost"),
        ({"edges": {"S": {"G": "2"}}}, "needs a cost"),
        ({"edges": {"S": {"G": 10**400}}}, "needs a cost"),
        ({"edges": {"S": {"G": 1, 1: 1, "1": 1}}}, "The places 1 and '1' read the same"),
        ({"edges": {"S": dict.fromkeys(["G", *range(100)], 1)}}, "101 edges leave S"),
        ({"probabilities": True}, "The edge from S to A needs a probability"),
        ({"h": {"Z": 1}}, "h has a value for 'Z'"),
        ({"h": {"G": 1}}, r"h\(G\) must be 0 at a goal"),
        ({"h": {"A": -2}}, r"h\(A\) needs a cost"),
    ],
)
def test_a_mistake_in_a_graph_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        GraphTree(**{"edges": ROADS, "start": "S", "goals": ["G"], **changes})


def test_given_needs_a_table():
    with pytest.raises(InputError, match="this graph has none"):
        search(GraphTree(ROADS, start="S", goals=["G"]), "astar:given")
