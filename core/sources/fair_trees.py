"""The `random` trees: one for each seed, all about equally hard to search by hand.

Homework is marked by seed, so a seed must give the same tree in every release and on every
platform. That is why this file uses whole numbers only, and none of the searches.
"""

from functools import cache
from itertools import pairwise, product

from core.errors import InputError
from core.searching.own_trees import TableTree
from core.searching.tree_text import parse_table

MAX_SEED = 2**32 - 1

# Nodes are numbered level by level: the root is 1, and the children of n are 2n and 2n + 1.
_INNER, _LEAVES = range(1, 8), range(8, 16)
_TENTHS = (60, 70, 80, 90)
_CLOSE_CALL = 55  # with tenths alone, greedy could only ever go wrong at the root
_WHOLE, _APART = 1_000_000, 2_000
_STEPS = 6  # of uniform-cost search
_STRIDE = 48_611  # a prime, so that seeds pass through all trees before one comes again

Shape = tuple[int, ...]
"""The likelier edge below each inner node, in per cent. It leads to the right."""


def random_tree(seed: int) -> TableTree:
    if not (type(seed) is int and 0 <= seed <= MAX_SEED):
        raise InputError(f"The seed is a whole number from 0 to {MAX_SEED}, not {seed!r:.40}.")
    shapes = _fair_shapes()
    mirrored, index = divmod((seed + 1) * _STRIDE % (len(shapes) << len(_INNER)), len(shapes))
    source, ones = {1: 1}, []  # for each node, the one in the shape that it is a copy of
    for node in _INNER:
        flip, likelier = mirrored >> (node - 1) & 1, shapes[index][source[node] - 1]
        source |= {2 * node + side: 2 * source[node] + (side ^ flip) for side in (0, 1)}
        ones.append(100 - likelier if flip else likelier)
    return parse_table("_".join(f"0.{one}" for one in ones))


@cache
def _fair_shapes() -> list[Shape]:
    upper = [
        top for top in product((_CLOSE_CALL, *_TENTHS), repeat=3) if top.count(_CLOSE_CALL) < 2
    ]
    shapes = (top + below for top in upper for below in product(_TENTHS, repeat=4))
    return list(filter(_is_fair, shapes))


def _is_fair(shape: Shape) -> bool:
    """Greedy goes wrong, the steps are as many as for everyone, and no choice is nearly a tie."""
    g, likelier = {1: _WHOLE}, dict(zip(_INNER, shape, strict=True))
    for node, edge in likelier.items():
        g[2 * node], g[2 * node + 1] = g[node] * (100 - edge) // 100, g[node] * edge // 100
    best = max(g[leaf] for leaf in _LEAVES)
    if best == g[_LEAVES[-1]] or sum(value >= best for value in g.values()) != _STEPS:
        return False
    # Under h_nl every e is some node's g. Under h_l^2, these two need not be.
    e = [g[2 * n + 1] * max(likelier[2 * n], likelier[2 * n + 1]) // 100 for n in (2, 3)]
    own_leaf = [g[4 * n + 3] for n in (2, 3)]
    values = sorted([*g.values(), *(a for a, b in zip(e, own_leaf, strict=True) if a != b)])
    return all(b - a >= _APART for a, b in pairwise(values))
