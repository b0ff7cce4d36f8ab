"""The `random` trees, checked in exact fractions."""

import hashlib
import json
from fractions import Fraction
from itertools import pairwise, product

import pytest

from core import search
from core.errors import InputError
from core.searching.tree_text import spell_tree
from core.sources.fair_trees import MAX_SEED, random_tree
from explorer.cli.main import main


def exact_g(seed):
    ones = map(Fraction, spell_tree(random_tree(seed)).split("_"))
    inner = [node for level in range(3) for node in product((0, 1), repeat=level)]
    g = {(): Fraction(1)}
    for node, one in zip(inner, ones, strict=True):
        g |= {(*node, 0): g[node] * (1 - one), (*node, 1): g[node] * one}
    return g


def test_a_seed_gives_the_same_tree_for_good():
    """Homework that has been set is marked by its seeds. Never change these."""
    assert spell_tree(random_tree(0)) == "0.45_0.4_0.9_0.7_0.1_0.1_0.8"
    trees = [spell_tree(random_tree(seed)) for seed in (*range(1000), MAX_SEED)]
    assert hashlib.sha256(" ".join(trees).encode()).hexdigest()[:16] == "ebc9cf500dcdf76f"


def test_a_large_class_gets_different_trees_and_no_two_neighbours_even_mirror_images():
    assert len({spell_tree(random_tree(seed)) for seed in range(3000)}) == 3000
    assert len({tuple(sorted(exact_g(seed).values())) for seed in range(500, 800)}) == 300


def test_every_shape_is_fair_to_work_by_hand():
    for seed in range(945):  # so many seeds in a row pass through all shapes
        tree, g = random_tree(seed), exact_g(seed)
        edges = [g[node] / g[node[:-1]] for node in g if node]
        assert sum((10 * edge).denominator > 1 for edge in edges) <= 2
        assert all((20 * edge).denominator == 1 and 0 < edge < 1 for edge in edges)
        ordered = sorted(g.values())
        assert min(b - a for a, b in pairwise(ordered)) >= Fraction(2, 1000)
        best = max((node for node in g if len(node) == 3), key=g.get)
        assert search(tree, "greedy").prefix != best
        uniform = search(tree, "uniform-cost")
        assert (uniform.prefix, uniform.nodes) == (best, 6)
        assert search(tree, "astar:h_nl:1").nodes in (4, 5)


@pytest.mark.parametrize("seed", [-1, MAX_SEED + 1, 1.5, "3", True])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed is a whole number"):
        random_tree(seed)


def test_the_command_takes_it_as_a_source(capsys):
    assert main(["search", "random", "--seed", "7", "--json"]) == 0
    g = exact_g(7)
    best = max(value for node, value in g.items() if len(node) == 3)
    assert json.loads(capsys.readouterr().out)["probability"] == pytest.approx(float(best))
