"""Merging the nodes that have one state, and Monte Carlo tree search."""

import math
import random
from collections import Counter
from itertools import product

import pytest

from core import Method, TableTree, h_star, record, search
from core.errors import InputError, UnaffordableError

MERGING = ("viterbi", "graph:h_nl:2", "graph:h_l:2", "graph:h_flip:1")


class Markov:
    """Each label depends on the last few. Its `state` does not name the level."""

    def __init__(self, depth, seed, memory=1, width=2):
        self.depth, self.seed, self.memory, self.width = depth, seed, memory, width

    def state(self, prefix):
        return prefix[-self.memory :]

    def probabilities(self, prefix):
        chance = random.Random(f"{self.seed} {len(prefix)} {self.state(prefix)}")
        weights = [chance.choice([0, 1, 1, 2, chance.random()]) for _ in range(self.width - 1)]
        return [weight / (1 + sum(weights)) for weight in [1, *weights]]


def probability_of(tree, leaf):
    return math.prod(tree.probabilities(leaf[:level])[value] for level, value in enumerate(leaf))


@pytest.mark.parametrize("seed", range(40))
def test_merging_equals_enumeration(seed):
    tree = Markov(3 + seed % 3, seed, memory=1 + seed % 2, width=2 + seed % 2)
    leaves = product(range(tree.width), repeat=tree.depth)
    best = max(probability_of(tree, leaf) for leaf in leaves)
    for method in MERGING:
        result = search(tree, method)
        assert probability_of(tree, result.prefix) == pytest.approx(best), method
        assert result.probability == pytest.approx(best)
        assert result.proven_optimal
    assert h_star(tree, ()) == pytest.approx(best)


def test_a_long_chain_takes_a_visit_for_each_state():
    tree = Markov(400, seed=0)
    best = {(): 1.0}
    for _ in range(tree.depth):
        paths = {
            (*p, v): g * e for p, g in best.items() for v, e in enumerate(tree.probabilities(p))
        }
        ends = [max((p for p in paths if p[-1] == value), key=paths.get) for value in (0, 1)]
        best = {end: paths[end] for end in ends}
    result = search(tree, "viterbi")
    assert (result.nodes, result.proven_optimal) == (801, True)
    assert result.probability == pytest.approx(max(best.values()), rel=1e-9, abs=0)
    assert h_star(tree, ()) == pytest.approx(max(best.values()), rel=1e-9, abs=0)


@pytest.mark.parametrize("method", ["uniform-cost", "astar:h_nl:2", "beam:2", "ida:h_l:2"])
def test_other_methods_take_no_notice_of_states(method):
    class WithoutStates:
        depth = 7
        probabilities = Markov(7, seed=3).probabilities

    assert record(Markov(7, seed=3), method).events == record(WithoutStates(), method).events


def test_without_states_they_are_exhaustive_search_and_a_star():
    tree = TableTree({"": 0.6, "0": 0.95, "1": 0.5})
    assert record(tree, "viterbi").events == record(tree, "exhaustive").events
    assert record(tree, "graph:h_l:2").events == record(tree, "astar:h_l:2").events


def test_graph_search_merges_the_children_of_wide_nodes():
    tree = Markov(3, seed=1, width=120)
    result = search(tree, "graph:h_nl:0")
    assert result.probability == pytest.approx(search(tree, "viterbi").probability)
    assert result.nodes <= 2 + 2 * 120


def test_viterbi_refuses_a_deep_tree_without_states():
    class Coins:
        depth = 40

        def probabilities(self, prefix):
            return [0.5, 0.5]

    with pytest.raises(UnaffordableError, match="Viterbi visits every state"):
        search(Coins(), "viterbi")


def test_a_state_that_is_no_key_is_ignored_with_a_warning():
    class Listed(Markov):
        def state(self, prefix):
            return list(prefix)

    with pytest.warns(UserWarning, match="The tree's `state` is ignored"):
        assert search(Listed(3, seed=0), "viterbi").nodes == 15


def test_no_merge_can_make_a_false_proof():
    class Wrong(Method):
        def solve(self, run):
            left, right = run.expand(run.root)
            (worse, _), (better, other) = run.expand(left), run.expand(right)
            with pytest.raises(InputError, match="same state"):
                run.merge(other, into=worse)
            run.merge(better, into=worse)
            with pytest.raises(InputError, match="not merged itself"):
                run.merge(worse, into=better)
            return run.finish(worse, proven=True)

    class Known(TableTree):
        def state(self, prefix):
            return prefix[-1:]

    assert not search(Known({"": 0.6, "0": 0.1, "1": 0.1}), Wrong()).proven_optimal


@pytest.mark.parametrize("seed", range(10))
def test_each_round_of_mcts_adds_one_node_and_passes_its_leaf_up(seed):
    tree = Markov(9, seed)
    trace = record(tree, "mcts:30", seed=seed)
    draws = [event for event in trace.events if event.kind == "sampled"]
    assert (len(draws), trace.result.nodes) == (30, 30 * 9)
    assert trace.result.log_probability == pytest.approx(max(draw.log_g for draw in draws))

    reached = {(): []}
    for draw in draws:
        added = draw.prefix[: draw.selected]
        assert added[:-1] in reached
        assert added not in reached or len(added) == tree.depth
        for level in range(draw.selected + 1):
            reached.setdefault(added[:level], []).append(probability_of(tree, draw.prefix))
    noted = {(e.prefix, e.name): e for e in trace.events if e.kind == "noted-at"}
    for prefix, leaves in reached.items():
        assert noted[prefix, "visits"].text == str(len(leaves))
        value = math.exp(noted[prefix, "value"].log_value)
        assert value == pytest.approx(sum(leaves) / len(leaves))
    assert record(tree, "mcts:30", seed=seed).events == trace.events


def test_mcts_turns_to_the_subtree_that_pays():
    """The likelier first edge leads only to mediocre leaves."""
    table = {"": 0.6, "0": 0.99, "1": 0.5, "00": 0.5, "01": 0.99, "10": 0.5, "11": 0.5}
    trace = record(TableTree(table), "mcts:200")
    firsts = Counter(event.prefix[0] for event in trace.events if event.kind == "sampled")
    assert firsts[0] > 3 * firsts[1]
    assert trace.result.prefix == (0, 1, 1)
