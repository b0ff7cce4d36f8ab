"""The values and visiting orders that the paper and the slides work out by hand."""

import math

import pytest

from core import AStar, TableTree, h_l, h_nl, h_star, record, search
from core.heuristics.completions import greedy_completion
from core.sources.finding import source_named
from tests.oracle import EXACT, PAPER, TRAP, of_kind, visits

paper, trap = TableTree(PAPER), TableTree(TRAP)
TOP = [(), (0,), (1,)]


@pytest.mark.parametrize(("name", "table"), [("paper-tree", PAPER), ("greedy-trap", TRAP)])
def test_the_samples_are_these_trees(name, table):
    for key, probability in table.items():
        assert source_named(name).table().probabilities(tuple(map(int, key)))[1] == probability


def test_heuristic_values():
    assert [h_l(paper, p, 2) for p in TOP] == pytest.approx([0.48, 0.72, 0.54])
    assert [h_nl(paper, p, 2) for p in TOP] == pytest.approx([0.36, 0.48, 0.36])
    assert [h_nl(paper, p, 0) for p in TOP] == [h_l(paper, p, 0) for p in TOP] == [1, 1, 1]
    assert [greedy_completion(paper, p) for p in TOP] == pytest.approx([0.18, 0.48, 0.30])
    assert h_star(paper, ()) == pytest.approx(0.216)


@pytest.mark.parametrize(
    ("method", "order", "answer", "probability", "proven"),
    [
        ("astar:h_l:2", ["", "1", "0", "10", "101"], (1, 0, 1), 0.216, True),
        ("astar:h_nl:2", ["", "1", "10", "101"], (1, 0, 1), 0.216, True),
        ("uniform-cost", ["", "1", "0", "11", "01", "10", "101"], (1, 0, 1), 0.216, True),
        ("astar:formula:greedy", ["", "0", "01", "011"], (0, 1, 1), 0.192, False),
        (AStar(greedy_completion), ["", "0", "01", "011"], (0, 1, 1), 0.192, False),
        ("epsilon:0.25", ["", "1", "0", "11", "01", "110", "011"], (0, 1, 1), 0.192, False),
    ],
)
def test_visiting_orders(method, order, answer, probability, proven):
    trace = record(paper, method)
    assert visits(trace) == order
    assert (trace.result.prefix, trace.result.labels) == (answer, answer)
    assert trace.result.probability == pytest.approx(probability)
    assert trace.result.log_probability == pytest.approx(math.log(probability))
    assert (trace.result.nodes, trace.result.proven_optimal) == (len(order), proven)


def test_the_greedy_completion_is_inadmissible_at_the_root_and_at_1():
    inner = [tuple(map(int, key)) for key in PAPER]
    too_low = [p for p in inner if greedy_completion(paper, p) < h_star(paper, p) * (1 - 1e-9)]
    assert too_low == [(), (1,)]


def test_a_scaled_bound_is_inadmissible_below_the_root_and_still_right():
    def scaled(tree, prefix):
        return 0.9 * h_nl(tree, prefix, 2)

    inner = [tuple(map(int, key)) for key in PAPER]
    assert [p for p in inner if scaled(paper, p) < h_star(paper, p)] == inner[1:]
    result = search(paper, AStar(scaled))
    assert (result.prefix, result.proven_optimal) == ((1, 0, 1), False)


def test_the_slides_leaves_and_greedys_trap():
    created = of_kind(record(trap, "exhaustive"), "created")
    leaves = [math.exp(event.log_g) for event in created if len(event.prefix) == 3]
    assert leaves == pytest.approx([0.04, 0.04, 0.288, 0.032, 0.168, 0.252, 0.09, 0.09])
    greedy, best = search(trap, "greedy"), search(trap, "astar:h_nl:2")
    assert (greedy.prefix, greedy.probability) == ((1, 0, 1), pytest.approx(0.252))
    assert (best.prefix, best.probability) == ((0, 1, 0), pytest.approx(0.288))


@pytest.mark.parametrize("method", [*EXACT, "greedy", "beam:2", "mc-best:50"])
def test_rounding_error_does_not_break_a_tie(method):
    assert search(TableTree({"": 0.4, "0": 0.4, "1": 0.9}), method).prefix == (0, 0)


def test_figure_5_a_child_inherits_all_but_the_deepest_level():
    estimates = {e.prefix: e for e in of_kind(record(paper, "astar:h_nl:2"), "estimated")}
    assert (estimates[()].evaluated, estimates[()].reused) == (((), (0,), (1,)), ())
    assert (estimates[(1,)].evaluated, estimates[(1,)].reused) == (((1, 0), (1, 1)), ((1,),))
    assert [edge.prefix for edge in estimates[()].edges] == [(1,), (1, 1)]


def test_figure_2_takes_each_levels_largest_edge():
    root = of_kind(record(paper, "astar:h_l:2"), "estimated")[0]
    assert [edge.prefix for edge in root.edges] == [(1,), (0, 1)]
    assert [math.exp(edge.log_probability) for edge in root.edges] == pytest.approx([0.6, 0.8])
