"""Tidy tree positions. Graphviz's own `dot` takes seconds on a large tree and leaves parents
off-centre."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from core.searching.prefixes import Prefix

Contour = list[tuple[float, float]]
"""A subtree's left and right edge on each of its levels, relative to its top node."""


def tidy(
    parents: Mapping[Prefix, Prefix],
    rows: Mapping[int, int],
    width: Callable[[Prefix], float],
    gap: float,
) -> dict[Prefix, float]:
    """Each node's x: subtrees as close as `gap` allows, and parents midway over their children.

    `rows` gives each level's row in the picture.
    """
    nodes = sorted(parents, key=lambda prefix: (len(prefix), prefix))
    children = defaultdict[Prefix, list[Prefix]](list)
    for prefix in nodes[1:]:
        children[parents[prefix]].append(prefix)

    offset: dict[Prefix, float] = {}
    contours: dict[Prefix, Contour] = {}
    for prefix in reversed(nodes):
        below: Contour = []
        shifts = []
        for child in children[prefix]:
            # A folded edge passes through the rows between.
            passed = rows[len(child)] - rows[len(prefix)] - 1
            contour = [(-gap, gap)] * passed + contours.pop(child)
            clearances = (a[1] + gap - b[0] for a, b in zip(below, contour, strict=False))
            shifts.append(max(clearances, default=0.0))
            below = _join(below, _moved(contour, shifts[-1]))
        middle = shifts[-1] / 2 if shifts else 0.0
        for child, shift in zip(children[prefix], shifts, strict=True):
            offset[child] = shift - middle
        half = width(prefix) / 2
        contours[prefix] = [(-half, half), *_moved(below, -middle)]

    x: dict[Prefix, float] = {(): -min(left for left, _ in contours[()])}
    for prefix in nodes[1:]:
        x[prefix] = x[parents[prefix]] + offset[prefix]
    return x


def _moved(contour: Contour, by: float) -> Contour:
    return [(left + by, right + by) for left, right in contour]


def _join(left: Contour, right: Contour) -> Contour:
    shared = [(a[0], b[1]) for a, b in zip(left, right, strict=False)]
    return shared + left[len(shared) :] + right[len(shared) :]
