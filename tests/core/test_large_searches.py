"""What keeps a large search quick and small must not change what it does."""

import gc
import math
import random
import weakref
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from benchmarks.bare_search import CheapTree, bare_loop
from core import AStar, ProbabilisticClassifierChain, Trace, h_l, h_nl, record, search
from core.catalogue import Catalogue
from core.searching import estimates, packed_edges
from core.searching.budget import Budget
from core.searching.heap import NodeHeap
from core.searching.nodes import Node, best_first, best_of, ranking
from core.searching.own_trees import adapt
from core.searching.packed_edges import PackedEdges
from core.searching.trace import record_search
from tests.oracle import Coins, of_kind


def near_ties(chance, count):
    """Nodes whose e is 0, or within rounding of a multiple of 1/256, where two bands meet."""
    for number in range(count):
        log_g = -chance.randrange(40) / 256 + chance.uniform(-1e-11, 1e-11)
        prefix = (*[0] * chance.randrange(3), number)
        yield Node(prefix, chance.choice([log_g] * 9 + [-math.inf]), -chance.randrange(3) / 128)


@pytest.mark.parametrize(("weight", "stack"), [(1, False), (2, False), (1, True)])
@pytest.mark.parametrize("seed", range(5))
def test_the_heap_always_gives_the_first_by_rank(seed, weight, stack):
    chance = random.Random(seed)
    rank = ranking(weight, deepest_first=stack)
    heap = NodeHeap(weight, deepest_first=stack)
    plain = []
    for node in near_ties(chance, 400):
        heap.push(node)
        plain.append(node)
        if chance.random() < 0.1:
            plain.sort(key=rank)
            assert heap.pop() is plain.pop(0)
    assert list(iter(heap.pop, None)) == sorted(plain, key=rank)


@pytest.mark.parametrize("seed", range(20))
def test_the_best_of_many_nodes_is_the_first_by_rank(seed):
    nodes = list(near_ties(random.Random(seed), 1000))
    assert best_of(nodes) is min(nodes, key=best_first)


def test_the_bare_loop_visits_what_uniform_cost_search_does():
    visited = of_kind(record(CheapTree(), "uniform-cost", max_nodes=3000), "visited")
    for step in (1, 2, 77, 1234, 3000):
        assert visited[step - 1].prefix == bare_loop(CheapTree(), step)


@cache
def chain_tree():
    """A real chain, since h_l, h_flip and h_box count their work on it in ways of their own."""
    chance = np.random.default_rng(1)
    X, Y = chance.normal(size=(80, 2)), chance.integers(2, size=(80, 11))
    return ProbabilisticClassifierChain(LogisticRegression()).fit(X, Y).tree(X[0])


@pytest.fixture(params=[0, 20, 10**9], ids=["packed", "packed later", "unpacked"])
def _packing(request, monkeypatch):
    monkeypatch.setattr(estimates, "PACKED_FROM", request.param)
    monkeypatch.setattr(packed_edges, "OPEN_GROUPS", 2)


@pytest.mark.usefixtures("_packing")
@pytest.mark.parametrize(
    "heuristic", ["h_nl:4", "h_l:2", "h_l:6", "h_box", "h_flip:2", "h_mean(1)"]
)
@pytest.mark.parametrize("explained", [0, 5])
@pytest.mark.parametrize("evaluations", [30, 10_000])
def test_unexplained_estimates_change_nothing_else(heuristic, explained, evaluations):
    method = Catalogue().method(f"astar:{heuristic}")
    budget = Budget(1000, evaluations)
    whole = record_search(chain_tree(), method, budget)
    brief = record_search(chain_tree(), method, budget, explained=explained)

    def others(trace):
        events = (event for event in trace.events if event.kind != "estimated")
        return [replace(e, evaluations=None) if e.kind == "visited" else e for e in events]

    assert of_kind(brief, "estimated") == of_kind(whole, "estimated")[:explained]
    assert others(brief) == others(whole)


@pytest.mark.usefixtures("_packing")
def test_visits_give_the_count_once_estimates_go_unexplained():
    tree = Coins(8, heads=0.55)
    counts = []
    method = Catalogue().method("astar:h_nl:2")
    trace = record_search(
        adapt(tree), method, Budget(), on_step=lambda _: counts.append(len(tree.asked)), explained=3
    )
    given = [event.evaluations for event in of_kind(trace, "visited")]
    assert given == [None, None, *counts[2:]]
    assert trace.result.evaluations == len(tree.asked) == len(set(tree.asked))


@pytest.mark.usefixtures("_packing")
def test_packed_nodes_stay_counted_when_a_bound_starts_to_count_for_itself():
    def mixed(tree, prefix):
        return h_nl(tree, prefix, 4) if len(prefix) < 3 else h_l(tree, prefix, 5)

    brief = record_search(chain_tree(), AStar(mixed), Budget(), explained=0)
    assert brief.result == search(chain_tree(), AStar(mixed))


def test_a_packed_trace_has_just_the_edges_of_the_expanded_nodes(monkeypatch):
    monkeypatch.setattr(estimates, "PACKED_FROM", 0)
    method = Catalogue().method("astar:h_nl:3")
    whole = record_search(chain_tree(), method, Budget())
    brief = record_search(chain_tree(), method, Budget(), explained=0)
    expanded = [event.prefix for event in of_kind(whole, "visited")[:-1]]
    assert brief.tree.edges == {prefix: whole.tree.edges[prefix] for prefix in expanded}
    assert Trace.loads(brief.dumps().encode(), "brief").events == brief.events


def test_packed_edges_give_back_what_a_dict_would(monkeypatch):
    monkeypatch.setattr(packed_edges, "OPEN_GROUPS", 3)
    chance = random.Random(0)
    packed, plain = PackedEdges(), {}
    for _ in range(3000):
        prefix = tuple(chance.choices([0, 1, 300], k=chance.randrange(7)))
        assert packed.get(prefix) == plain.get(prefix)
        if chance.random() < 0.5:
            edges = (-chance.random(), -math.inf)
            packed.add(prefix, edges)
            plain.setdefault(prefix, edges)
    assert sorted(packed) == sorted(plain)


def test_a_large_search_reports_each_step_and_can_be_stopped():
    class StoppedError(Exception):
        pass

    def on_step(nodes):
        steps.append(nodes)
        if nodes == 500:
            raise StoppedError

    steps = []
    method = Catalogue().method("uniform-cost")
    with pytest.raises(StoppedError):
        record_search(adapt(CheapTree()), method, Budget(10**6, 10**7), on_step=on_step)
    assert steps == list(range(1, 501))


@pytest.mark.parametrize("budget", [{}, {"max_nodes": 5}, {"max_evaluations": 9}])
def test_a_trace_keeps_nothing_of_its_search_alive(budget):
    tree = Coins(6)
    alive = weakref.ref(tree)
    gc.disable()
    try:
        trace = record(tree, "astar:h_nl:2", **budget)
        del tree
        assert trace.events
        assert alive() is None
    finally:
        gc.enable()


def test_a_search_collects_its_tree_s_cycles_and_leaves_the_collector_as_it_was():
    class Cycle:
        def __init__(self):
            self.itself = self

    class Littering(Coins):
        def probabilities(self, prefix):
            litter.add(Cycle())
            assert len(litter) < 2500
            if len(self.asked) == 5000:
                raise ZeroDivisionError
            return super().probabilities(prefix)

    litter = weakref.WeakSet()
    before = gc.get_threshold()
    with pytest.raises(ZeroDivisionError):
        search(Littering(20), "uniform-cost")
    assert gc.get_threshold() == before
