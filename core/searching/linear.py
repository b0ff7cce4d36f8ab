"""The scores and weights of a linear chain, in the form that `tree.linear` gives them."""

import math
from collections.abc import Collection, Mapping, Set
from numbers import Real
from typing import Any, NamedTuple

from core.errors import InputError

CONSTANT = -math.inf
"""The score of a label that never varies. Its nodes have the single child 0."""
LARGEST = 1e100  # far beyond any model's numbers, and no sum of them can overflow


class Linear(NamedTuple):
    """P(1 | prefix) = sigmoid(scores[j] + sum(weights[j][k] * prefix[k] for k < j)).

    Both are in chain order. `weights` is square, and 0 wherever k is not below j.
    """

    scores: tuple[float, ...]
    weights: tuple[tuple[float, ...], ...]


def sigmoid_edges(score: float) -> tuple[float, float]:
    """The logarithms of the two edges. That of a rounded probability could be -inf."""
    likelier = -math.log1p(math.exp(-abs(score)))
    return (likelier - score, likelier) if score > 0 else (likelier, likelier + score)


def checked_linear(scores: Any, weights: Any) -> Linear:
    """A user's numbers. Line j of `weights` has either j of them, or one for each label."""
    if not is_list(scores) or len(scores) == 0:
        raise InputError(f"scores is a list with a number for each label, not {scores!r:.60}.")
    depth = len(scores)
    if not is_list(weights) or len(weights) != depth:
        raise InputError(
            f"weights is a list of {depth} lists, one for each score, and the first may be empty; "
            f"not {weights!r:.60}."
        )
    scores = tuple(_score(score, level) for level, score in enumerate(scores))
    lines = (_line(line, level, scores) for level, line in enumerate(weights))
    return Linear(scores, tuple(lines))


def is_list(given: Any) -> bool:
    """Whether it is like a list, as a tuple or an array is."""
    if getattr(given, "ndim", None) == 0:  # an array of a single number has no length
        return False
    return isinstance(given, Collection) and not isinstance(given, str | bytes | Mapping | Set)


def _score(given: Any, level: int) -> float:
    if isinstance(given, Real) and given == CONSTANT:
        return CONSTANT
    return _number(given, f"scores[{level}]")


def _line(given: Any, level: int, scores: tuple[float, ...]) -> tuple[float, ...]:
    depth = len(scores)
    if not is_list(given) or len(given) not in (level, depth):
        raise InputError(
            f"weights[{level}] is a list with a number for each earlier label, which makes "
            f"{level}, or for each of the {depth} labels; not {given!r:.60}."
        )
    line = [0.0] * depth
    for parent, weight in enumerate(given):
        name = f"weights[{level}][{parent}]"
        number = _number(weight, name)
        if parent >= level and number != 0:
            raise InputError(
                f"{name} is {number:g} and must be 0, as a label depends only on earlier ones. "
                "weights[j][k] is what label k adds to the score of label j."
            )
        if CONSTANT not in (scores[level], scores[parent]):  # else the weight has no effect
            line[parent] = number
    return tuple(line)


def _number(given: Any, name: str) -> float:
    if not isinstance(given, Real) or not -LARGEST <= given <= LARGEST:  # type: ignore[operator]
        raise InputError(f"{name} is a number between -1e100 and 1e100, not {given!r:.40}.")
    return float(given)
