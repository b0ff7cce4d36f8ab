"""Small failing trees for heuristics that read weights, keep a memo, or were only lucky."""

import json
import math
import random
import runpy
from collections import UserDict
from functools import cache
from pathlib import Path

import pytest

from core import LinearTree, TableTree, audit, h_box, h_nl
from core.auditing.counterexamples import Trial, shrink, small_counterexample, try_random_trees
from core.auditing.watching import Watched
from core.heuristics.formula import Formula
from core.searching.cache import CachedTree
from core.searching.heuristic import UserHeuristic
from core.searching.own_trees import adapt
from core.searching.tree_text import parse_tree, spell_tree
from core.sources.kinds.data_set import DataSource
from explorer.cli.main import main
from tests import weights
from tests.oracle import PAPER, Oracle
from tests.sources import opened
from tests.weights import forgets_negative_weights, from_weights


@pytest.fixture(scope="module")
def chain_tree():
    return opened(DataSource("digit-segments", noise=0.2)).tree(2)


def assert_fails(tree, function):
    """By brute force, on the tree as its link gives it back."""
    tree = parse_tree(spell_tree(tree))

    def best(prefix):
        if tree.is_leaf(prefix):
            return 1.0, False
        edges = tree.probabilities(prefix)
        below = [best((*prefix, value)) for value in range(len(edges))]
        h_star = max(edge * h for edge, (h, _) in zip(edges, below, strict=True))
        too_low = function(tree, prefix) < h_star * (1 - 1e-9)
        return h_star, too_low or any(fails for _, fails in below)

    assert best(())[1]


def trial_of(function, count=100, **options):
    return try_random_trees(UserHeuristic(function), count, seed=0, **options)


def shrunk(tree, function):
    return shrink(tree, UserHeuristic(function), audit(tree, function))


def test_a_sound_heuristic_that_needs_weights_passes_every_random_tree():
    assert trial_of(from_weights) == Trial(checked=100)


def ignores_large_weights(tree, prefix):
    scores, weights = tree.linear
    clipped = [[max(-15, min(weight, 15)) for weight in line] for line in weights]
    return from_weights(LinearTree(scores, clipped), prefix)


def ignores_small_weights(tree, prefix):
    scores, weights = tree.linear
    kept = [[weight * (abs(weight) > 0.05) for weight in line] for line in weights]
    return from_weights(LinearTree(scores, kept), prefix)


@pytest.mark.parametrize(
    "flawed", [forgets_negative_weights, ignores_large_weights, ignores_small_weights]
)
def test_random_weights_have_many_sizes_and_signs(flawed):
    trial = trial_of(flawed, 1000)
    assert (type(trial.failing), trial.skipped) == (LinearTree, 0)
    assert_fails(trial.failing, flawed)
    small = shrunk(trial.failing, flawed)
    assert (type(small), small.depth <= 2) == (LinearTree, True)
    assert_fails(small, flawed)


def test_a_heuristic_that_copes_without_weights_gets_both_kinds_of_tree():
    def wrong_with(tree, prefix):
        return forgets_negative_weights(tree, prefix) if tree.linear else 1

    def wrong_without(tree, prefix):
        return from_weights(tree, prefix) if tree.linear else 0.9 ** len(prefix)

    assert isinstance(trial_of(wrong_with).failing, LinearTree)
    assert isinstance(trial_of(wrong_without).failing, TableTree)


def test_an_error_on_a_tree_with_weights_is_still_reported():
    trial = trial_of(lambda tree, prefix: tree.linear.scores[9], 10)
    assert (trial.checked, trial.skipped, "IndexError" in trial.error) == (0, 10, True)


def test_a_chains_failure_shrinks_to_whole_numbers(chain_tree):
    small = shrunk(chain_tree, forgets_negative_weights)
    assert_fails(small, forgets_negative_weights)
    assert small.depth <= 3
    assert all(number % 1 == 0 for number in sum(small.linear.weights, small.linear.scores))


@pytest.mark.slow
def test_a_linear_failure_that_needs_depth_keeps_constant_labels(chain_tree):
    def late(tree, prefix):
        return from_weights(tree, prefix) * (0.5 if len(prefix) == 6 else 1)

    small = shrunk(chain_tree, late)
    assert small.linear.scores[:6] == (-math.inf,) * 6
    assert_fails(small, late)


@pytest.mark.slow
def test_a_misused_h_box_shrinks_to_a_tree_that_has_one(chain_tree):
    def squared(tree, prefix):
        return h_box(tree, prefix) ** 2

    assert_fails(shrunk(chain_tree, squared), squared)


def test_the_command_finds_opens_and_saves_a_linear_failure(tmp_path, capsys):
    plugin = tmp_path / "mine.py"
    plugin.write_text(Path(weights.__file__).read_text(encoding="utf-8"))
    test = tmp_path / "test_mine.py"
    flawed = ["--heuristic", f"{plugin}:forgets_negative_weights"]
    harmless = ["audit", "own-tree", "--tree", "linear:1_1,1", "--random-trees", "50"]
    assert main([*harmless, "--heuristic", f"{plugin}:from_weights"]) == 0
    capsys.readouterr()
    assert main([*harmless, *flawed, "--json", "--out", str(test)]) == 1
    found = json.loads(capsys.readouterr().out)["random_counterexample"]
    assert main(["audit", "own-tree", "--tree", found, *flawed]) == 1

    with pytest.raises(AssertionError, match="but leaf"):
        runpy.run_path(str(test))["test_the_heuristic_is_admissible"]()
    plugin.write_text(plugin.read_text() + "\nforgets_negative_weights = from_weights\n")
    runpy.run_path(str(test))["test_the_heuristic_is_admissible"]()


def follows(levels):
    def likelier_edges(tree, prefix):
        h = 1.0
        for _ in range(levels):
            if not tree.is_leaf(prefix):
                edges = tree.probabilities(prefix)
                h *= max(edges)
                prefix = (*prefix, edges.index(max(edges)))
        return h

    return likelier_edges


def test_reads_catch_what_h_star_alone_does_not():
    def slightly_hopeful(tree, prefix):
        edges = tree.probabilities(prefix)
        return max(edges) * (0.9999 if tree.depth - len(prefix) > 3 else 1)

    assert trial_of(slightly_hopeful, by_reads=False) == Trial(checked=100)
    assert_fails(trial_of(slightly_hopeful).failing, slightly_hopeful)


def test_a_memo_is_neither_stale_nor_spoilt():
    def remembering(function, memo):
        def h(tree, prefix):
            if prefix not in memo:
                memo[prefix] = function(tree, prefix)
            return memo[prefix]

        return h

    tree = TableTree(PAPER)
    memo = {}
    sound = remembering(lambda tree, prefix: h_nl(tree, prefix, 2), memo)
    audit(tree, sound)
    before = dict(memo)
    assert trial_of(sound) == Trial(checked=100)
    assert memo == before

    memo = {}
    flawed = remembering(follows(2), memo)
    report = audit(tree, flawed)
    before = dict(memo)
    assert_fails(shrink(tree, UserHeuristic(flawed), report), follows(2))
    assert_fails(small_counterexample(report.unjustified[0], UserHeuristic(flawed)), follows(2))
    assert memo == before


def test_a_memo_that_cannot_be_emptied_is_not_taken_for_a_flaw():
    hidden = UserDict()  # a library's object, which copies share

    def sound(tree, prefix):
        if prefix not in hidden:
            hidden[prefix] = h_nl(tree, prefix, 1)
        return hidden[prefix]

    trial = trial_of(sound)
    assert (trial.failing, trial.checked, "cannot be emptied" in trial.error) == (None, 0, True)


def small_for(tree, function, prefix):
    """Only one node is checked, as the trees here are too large for a quick audit."""
    heuristic = UserHeuristic(function)
    view = CachedTree(adapt(tree))
    watched = Watched(heuristic, view, 10_000)
    watched.log_h(view, prefix)
    watched.confirm()
    small = small_counterexample(watched.checks[prefix], heuristic)
    assert_fails(small, function)
    return small


def test_a_lucky_node_keeps_its_edges_and_misleads_a_star():
    small = small_for(TableTree({**PAPER, "": 0.62, "1": 0.55}), follows(2), ())
    assert (small.table[(1,)], small.table[1, 1]) == ((0.38, 0.62), (0.45, 0.55))
    oracle = Oracle(small.depth, small.probabilities)
    assert audit(small, follows(2)).result.probability < oracle.optimum


def test_a_heuristic_that_reads_nothing_is_misled_too():
    def hopeful(tree, prefix):
        return 0.7 ** (tree.depth - len(prefix))

    assert audit(small_for(TableTree(PAPER), hopeful, ()), hopeful).changed_answer


class Deep:
    depth = 374

    def probabilities(self, prefix):
        one = {100: 0.42, 101: 0.45, 200: 0.70004321}.get(len(prefix), 0.01)
        return [1 - one, one]


def narrow_flaw(reach):
    def h(tree, prefix):
        ahead = [prefix + (0,) * more for more in range(min(reach, tree.depth - len(prefix)))]
        in_range = any(0.7 < tree.probabilities(node)[1] < 0.7001 for node in ahead)
        return max(tree.probabilities(prefix)) * (0.5 if in_range else 1)

    return h


@pytest.mark.parametrize(
    ("function", "level"),
    [(follows(3), 100), (follows(374), 0), (narrow_flaw(1), 200), (narrow_flaw(374), 168)],
)
def test_a_deep_counterexample_becomes_small(function, level):
    small = small_for(Deep(), function, (0,) * level)
    assert small.depth <= 4
    assert audit(small, function).changed_answer


def test_a_flaw_of_one_level_keeps_the_levels_above_it():
    def late(tree, prefix):
        return follows(2)(tree, prefix) if len(prefix) == 100 else 1

    small = small_for(Deep(), late, (0,) * 100)
    assert (small.depth, sum(arity > 1 for arity in small.arities) <= 3) == (102, True)


class Wide:
    depth = 3
    values = range(50_000)

    @staticmethod
    @cache
    def probabilities(prefix):
        shares = [1 / rank for rank in range(2, 50_002)]
        random.Random(str(prefix)).shuffle(shares)
        total = sum(shares)
        return [share / total for share in shares]


def best_of_five(tree, prefix):
    edges = tree.probabilities(prefix)
    if len(prefix) + 1 == tree.depth:
        return max(edges)
    five = sorted(range(len(edges)), key=edges.__getitem__)[-5:]
    return max(edges[value] * max(tree.probabilities((*prefix, value))) for value in five)


@pytest.mark.parametrize(("function", "width"), [(follows(2), 2), (best_of_five, 6)])
def test_a_wide_counterexample_keeps_few_values(function, width):
    small = small_for(Wide(), function, ())
    assert (small.depth <= 3, max(small.arities)) == (True, width)


def test_a_flaw_that_needs_an_early_leaf_keeps_one():
    def level_by_level(tree, prefix):
        """h_l with d = 2, which forgets that a path may end after one edge."""
        edges = tree.probabilities(prefix)
        children = [(*prefix, value) for value in range(len(edges))]
        inner = [child for child in children if not tree.is_leaf(child)]
        return max(edges) * max((max(tree.probabilities(child)) for child in inner), default=1)

    tree = TableTree({"": 0.43, "0": None, "1": 0.52, "10": 0.5, "11": 0.5})
    assert small_for(tree, level_by_level, ()).outline.ends_early
    assert_fails(shrunk(tree, level_by_level), level_by_level)


def test_a_justified_check_has_no_counterexample():
    [check, *_] = audit(TableTree(PAPER), "h_nl(1)").checks
    with pytest.raises(ValueError, match="No tree is known"):
        small_counterexample(check, Formula("h_nl(1)"))
