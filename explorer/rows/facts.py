"""What a scene shows of a row of data. The digit samples have pictures on an 8 × 8 square."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from core.data.samples import PIXELS, SEGMENTS
from core.problems.problem import FittedProblem, Problem
from explorer.scene.answer import NO_ROW, Picture, RowFacts

Rectangle = tuple[float, ...]
"""x, y, width, height, and ink from 0 to 1."""

GREY_LEVELS, UNLIT = 16, 0.08
MOST_FEATURES_SHOWN = 4

_BARS = {
    "top": (2.6, 0.5, 2.8, 0.8),
    "upper right": (5.4, 1.3, 0.8, 2.3),
    "lower right": (5.4, 4.4, 0.8, 2.3),
    "bottom": (2.6, 6.7, 2.8, 0.8),
    "lower left": (1.8, 4.4, 0.8, 2.3),
    "upper left": (1.8, 1.3, 0.8, 2.3),
    "middle": (2.6, 3.6, 2.8, 0.8),
}


def _top_half(features: Iterable[float]) -> list[Rectangle]:
    return [(i % 8, i // 8, 1, 1, float(grey) / GREY_LEVELS) for i, grey in enumerate(features)]


def _segments(features: Iterable[float], labels: Sequence[Any]) -> list[Rectangle]:
    return [(*_BARS[name], lit or UNLIT) for name, lit in zip(SEGMENTS, labels, strict=True)]


def _pixels(features: Iterable[float], labels: Sequence[Any]) -> list[Rectangle]:
    given = [(x, y, w, h, ink / 3) for x, y, w, h, ink in _top_half(features)]
    return given + [(x, y, 1, 1, on or UNLIT) for (y, x), on in zip(PIXELS, labels, strict=True)]


_PAINTERS: dict[str, Callable[[Iterable[float], Sequence[Any]], list[Rectangle]]] = {
    "digit-segments": _segments,
    "digit-pixels": _pixels,
}


def row_facts(problem: Problem, row: int) -> RowFacts:
    if not isinstance(problem, FittedProblem):
        return NO_ROW
    data, truth, cells = problem.data, problem.truth(row), problem.data.X[[row]]
    features, introduction = np.ravel(cells.toarray() if sparse.issparse(cells) else cells), ""
    if len(data.feature_names) <= MOST_FEATURES_SHOWN:
        values = (f"{name} = {x:g}" for name, x in zip(data.feature_names, features, strict=True))
        introduction = f"This row has {', '.join(values)}. "

    def pictures(label_sets: list[tuple[str, Sequence[Any]]]) -> list[Picture]:
        drawn = [(title, _PAINTERS[data.name](features, labels)) for title, labels in label_sets]
        return [("The row", _top_half(features)), *drawn]

    title = "Noisy truth" if problem.noisy and truth != tuple(data.Y[row]) else "Truth"
    training = truth is not None and row not in problem.held_out
    return RowFacts(
        training, truth, title, introduction, pictures if data.name in _PAINTERS else None
    )
