"""Budgets, refusals and wrong input."""

import math
import random

import pytest

from core import AStar, TableTree, h_l, h_nl, record, search
from core.searching import events
from tests.oracle import APPROXIMATE, EXACT, PAPER, Coins, of_kind

paper = TableTree(PAPER)


@pytest.mark.parametrize(
    "method", ["exhaustive", "astar:h_nl:30", "astar:h_l:all", "astar:formula:h_nl(30)"]
)
def test_the_hopeless_is_refused_before_any_evaluation(method):
    tree = Coins(50)
    with pytest.raises(ValueError, match="the budget is"):
        search(tree, method)
    assert tree.asked == []


@pytest.mark.parametrize("h", [h_l, h_nl])
def test_a_deep_bound_is_refused_outside_a_search_too(h):
    with pytest.raises(ValueError, match="1,073,741,823 evaluations"):
        h(Coins(50), (), 30)
    assert h(Coins(50), (0,) * 48, 30) == pytest.approx(0.25)


def test_the_forecast_counts_edges_where_labels_have_many_values():
    class Letters:
        depth, values = 6, range(26)

        def probabilities(self, prefix):
            return [1 / 26] * 26

    with pytest.raises(ValueError, match="12,356,630 edges"):
        search(Letters(), "astar:h_nl:5")


def test_a_hook_that_is_falsy_still_hears():
    class Recorder(list):
        __call__ = list.append

    search(paper, "astar:h_nl:2", on_event=(heard := Recorder()))
    assert tuple(heard) == record(paper, "astar:h_nl:2").events


def test_a_larger_budget_lifts_a_refusal():
    with pytest.raises(ValueError, match="131,071 nodes"):
        search(Coins(16), "exhaustive")
    assert search(Coins(16), "exhaustive", max_nodes=131_071).proven_optimal


@pytest.mark.parametrize("budget", ["nodes", "evaluations"])
@pytest.mark.parametrize(
    "method", ["uniform-cost", "astar:h_nl:3", "beam:1000", "epsilon:1e-9", "mc-best:10000000"]
)
def test_a_spent_budget_gives_an_unproven_leaf(method, budget):
    result = search(Coins(40), method, **{f"max_{budget}": 300})
    assert (len(result.prefix), result.proven_optimal) == (40, False)
    assert result.exhausted_budget == budget
    assert result.probability == pytest.approx(2**-40)
    assert result.probability < result.upper_bound <= 0.5


@pytest.mark.parametrize("budget", ["max_nodes", "max_evaluations"])
@pytest.mark.parametrize("method", ["uniform-cost", "astar:h_nl:2", "astar:h_l:3", "epsilon:0"])
def test_a_spent_budget_never_answers_below_greedy(method, budget):
    class Uneven:
        depth = 40

        def probabilities(self, prefix):
            one = random.Random(str(prefix)).choice([0.3, 0.45, 0.55, 0.8])
            return 1 - one, one

    greedy = search(Uneven(), "greedy").probability
    found = [search(Uneven(), method, **{budget: size}).probability for size in range(20, 400, 20)]
    assert greedy == min(found) < max(found)


def test_a_budget_that_just_suffices_changes_nothing():
    for method in EXACT + APPROXIMATE:
        free = search(paper, method)
        assert search(paper, method, max_nodes=free.nodes, max_evaluations=free.evaluations) == free


def test_a_built_in_heuristic_tightens_the_bound_and_a_users_does_not():
    assert search(paper, "astar:h_nl:2", max_nodes=1).upper_bound == pytest.approx(0.216)
    assert search(paper, AStar(lambda tree, prefix: 0.01), max_nodes=1).upper_bound >= 0.216


def test_a_heuristic_cannot_swallow_the_end_of_the_budget():
    def stubborn(tree, prefix):
        try:
            return h_nl(tree, prefix, 4)
        except Exception:
            return 1

    assert search(Coins(30), AStar(stubborn), max_evaluations=9).exhausted_budget == "evaluations"


@pytest.mark.parametrize("method", EXACT + APPROXIMATE)
def test_evaluations_are_the_calls_that_the_tree_sees(method):
    tree = Coins(6, heads=0.6)
    assert search(tree, method).evaluations == len(tree.asked) == len(set(tree.asked))


def test_a_thousand_labels_do_not_underflow():
    result = search(Coins(2000, heads=0.6), "greedy")
    assert result.log_probability == pytest.approx(2000 * math.log(0.6))


def test_a_child_of_probability_zero_is_created_and_counted():
    trace = record(TableTree({"": 1.0, "0": 0.5, "1": [1]}), "exhaustive")
    assert {event.prefix: event.log_g for event in of_kind(trace, "created")}[(0,)] == -math.inf
    assert (trace.result.prefix, trace.result.nodes) == ((1, 0), 6)


@pytest.mark.parametrize("method", EXACT + APPROXIMATE)
def test_without_a_hook_no_event_is_built(method, monkeypatch):
    def forbidden(*fields, **named):
        raise AssertionError("an event was built")

    for event in ("Created", "Estimated", "Visited", "Pruned", "Sampled", "Finished"):
        monkeypatch.setattr(getattr(events, event), "__init__", forbidden)
    assert len(search(paper, method).prefix) == 3
    with pytest.raises(AssertionError, match="was built"):
        search(paper, method, on_event=lambda event: None)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("gredy", "Did you mean 'greedy'"),
        ("", "Methods look like"),
        ("beam", "Did you mean 'beam:2'"),
        ("beam:0", "whole number from 1"),
        ("beam:1.5", "whole number from 1"),
        ("epsilon:nan", "number from 0 to 1"),
        ("astar:h_nl:-1", "whole number from 0"),
        (3, "A method is a name"),
    ],
)
def test_a_wrong_method_is_explained(method, cause):
    with pytest.raises(ValueError, match=cause):
        search(paper, method)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({}, "no probabilities for the root"),
        ({"": 0.5, "0": 0.5}, "no probabilities for node 1"),
        ({"": 1.2}, "is 1.2, not from 0 to 1"),
        ({"": math.nan}, "not from 0 to 1"),
        ({"": [0.5, 0.6]}, "sum to 1"),
        ({"": "1"}, "sum to 1"),
        ({"": {0: 0.9, 1: 0.1}}, "must be a list"),
        ([0.5, 0.5], "is a dict"),
        ({"": 0.5, "0": 0.5, "1": 0.5, "2": 0.5}, "leads to node 2"),
        ({"a": 0.5}, "is no prefix"),
        ({"": 0.5, (): 0.5}, "twice"),
    ],
)
def test_a_wrong_table_is_explained(table, cause):
    with pytest.raises(ValueError, match=cause):
        TableTree(table)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: search(PAPER), "dict lacks them"),
        (lambda: search(Coins(0)), "depth"),
        (lambda: search(Coins(3, heads=2)), "below the root must be a list"),
        (lambda: search(paper, max_nodes=0), "max_nodes"),
        (lambda: search(paper, seed="a"), "seed"),
        (lambda: h_nl(paper, 1, 2), "is no prefix"),
        (lambda: h_nl(paper, (7, 7), 2), "no node 77"),
        (lambda: paper.probabilities("101"), "it is a leaf"),
        (lambda: search(paper, on_event=[]), "on_event"),
        (lambda: h_nl(paper, (0, 0, 0, 0), 2), "has 3 labels"),
        (lambda: h_l(paper, (), -1), "depth d"),
        (lambda: AStar("h_nl"), "takes a function"),
    ],
)
def test_other_wrong_input_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("value", [math.nan, -0.1, None, "0.5"])
def test_a_heuristics_wrong_value_names_the_node(value):
    with pytest.raises(ValueError, match="at node 1,"):
        search(paper, AStar(lambda tree, prefix: value if prefix == (1,) else 1))


def test_a_heuristics_exception_names_the_node():
    with pytest.raises(ValueError, match="ZeroDivisionError at the root"):
        search(paper, AStar(lambda tree, prefix: 1 / len(prefix)))


@pytest.mark.parametrize("value", [3, math.inf])
def test_a_value_above_one_is_merely_loose(value):
    tree = TableTree({"": 1.0, "0": 0.5, "1": 0.7})
    assert search(tree, AStar(lambda tree, prefix: value)).prefix == (1, 1)
