"""Endless supplies of small random trees, made so that a flawed bound fails on one soon."""

import random
from collections.abc import Iterator
from itertools import product

from core.searching.linear_tree import LinearTree
from core.searching.own_trees import TableTree

_SIZES = (0.1, 0.3, 1, 1, 3, 3, 10, 30)
"""How large the scores or the weights of one tree are. Real models mostly have 1 to 3."""
_SIGNS = ((-1, 1), (-1, 1), (-1, 0, 1), (1,), (-1,))


def random_tables(seed: int, depth: int) -> Iterator[TableTree]:
    """Half have edges near 0 and 1, where bounds fail most easily."""
    chance = random.Random(f"{seed} {depth}")
    nodes = [node for level in range(depth) for node in product((0, 1), repeat=level)]
    while True:
        shape = chance.choice((0.4, 1.0))
        yield TableTree({node: round(chance.betavariate(shape, shape), 2) for node in nodes})


def random_linear_trees(seed: int, depth: int) -> Iterator[LinearTree]:
    """Their weights differ in size, and some have weights of one sign only, or of 0."""
    chance = random.Random(f"linear {seed} {depth}")

    def number(size: float, signs: tuple[int, ...]) -> float:
        return round(chance.choice(signs) * chance.uniform(0, 2 * size), 2)

    while True:
        weight_size = chance.choice(_SIZES)
        # Weights matter most where they are about as large as the scores.
        score_size = chance.choice((weight_size, chance.choice(_SIZES)))
        signs = chance.choice(_SIGNS)
        scores = [number(score_size, (-1, 1)) for _ in range(depth)]
        weights = [[number(weight_size, signs) for _ in range(level)] for level in range(depth)]
        yield LinearTree(scores, weights)
