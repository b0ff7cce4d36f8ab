"""Pictures of the digit samples, as inked rectangles on an 8 × 8 square."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from core.data.samples import PIXELS, SEGMENTS
from explorer.scene.geometry import Json

Rectangle = tuple[float, float, float, float, float]
"""x, y, width, height, and ink from 0 to 1."""

GREY_LEVELS = 16
UNLIT = 0.08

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


def pictures(
    data: str, features: Iterable[float], label_sets: Sequence[tuple[str, Sequence[Any]]]
) -> list[Json]:
    """The row itself, then each titled label set; nothing for data that has no picture."""
    if data not in _PAINTERS:
        return []
    drawn = [(title, _PAINTERS[data](features, labels)) for title, labels in label_sets]
    return [{"title": t, "shapes": s} for t, s in [("The row", _top_half(features)), *drawn]]
