"""The samples' pictures: a week of suns and drops, a seven-segment display, and a digit."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

from core.data.dataset import Dataset
from core.data.samples import PIXELS, SEGMENTS, WEEK
from core.searching.sketch import Mark, Sketch
from core.searching.tree import BaseTree, Outline
from core.sources.edits import cells_of

SUN = "#f0a000"
DROP = "#2f8fe8"
UNDECIDED = "#88888855"
GREY_LEVELS = 16
SIDE = 8  # of a digit, in pixels
DAY = 20  # the width of a day in a week's picture

# The segments of a display, each as x, y, width and height.
_BARS = {
    "top": (1.1, 0, 3.8, 1.1),
    "upper right": (4.9, 1.1, 1.1, 2.85),
    "lower right": (4.9, 5.05, 1.1, 2.85),
    "bottom": (1.1, 7.9, 3.8, 1.1),
    "lower left": (0, 5.05, 1.1, 2.85),
    "upper left": (0, 1.1, 1.1, 2.85),
    "middle": (1.1, 3.95, 3.8, 1.1),
}


def _box(x: float, y: float, width: float = 1, height: float = 1) -> str:
    return f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z"


def _disc(x: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} 10{arc} {2 * radius} 0{arc} {-2 * radius} 0z"


def _sun(x: float) -> Mark:
    def point(turn: float, radius: float) -> str:
        angle = turn * math.pi / 4
        return f"{x + radius * math.cos(angle):.1f} {10 + radius * math.sin(angle):.1f}"

    rays = (f"M{point(n - 0.3, 6)} {point(n, 9.8)} {point(n + 0.3, 6)}z" for n in range(8))
    return _disc(x, 5) + "".join(rays), SUN


def _drop(x: float) -> Mark:
    return f"M{x} 1c2 4 6 7.5 6 11.5a6 6 0 0 1-12 0c0-4 4-7.5 6-11.5z", DROP


def _week(cells: Any) -> Sketch:
    days = [DAY * (day + 0.5) for day in range(WEEK)]
    dots = "".join(_disc(x, 2.5) for x in days)
    return Sketch(DAY * WEEK, DAY, [[_sun(x), _drop(x)] for x in days], [(dots, UNDECIDED)])


def _lamps(width: float, height: float, lamps: list[str], given: list[Mark]) -> Sketch:
    """A picture of lamps, one for each label. Each is grey until it is decided, then on or gone."""
    marks = [[(lamp, "paper"), (lamp, "ink")] for lamp in lamps]
    return Sketch(width, height, marks, [*given, ("".join(lamps), UNDECIDED)])


def _display(cells: Any) -> Sketch:
    return _lamps(6, 9, [_box(*_BARS[name]) for name in SEGMENTS], [])


def _top_half(cells: Any) -> list[Mark]:
    """A digit's known pixels. Those of one grey share a mark, as every node may hold a copy."""
    paths: dict[int, str] = {}
    for pixel, grey in enumerate(cells):
        alpha = round(255 * min(grey / GREY_LEVELS, 1))
        if alpha > 0:
            y, x = divmod(pixel, SIDE)
            paths[alpha] = paths.get(alpha, "") + _box(x, y)
    return [(path, f"#707884{alpha:02x}") for alpha, path in paths.items()]


def _digit(cells: Any) -> Sketch:
    return _lamps(SIDE, SIDE, [_box(x, y) for y, x in PIXELS], _top_half(cells))


_SKETCHES: dict[str | None, Callable[[Any], Sketch]] = {
    "rain": _week,
    "digit-segments": _display,
    "digit-pixels": _digit,
}


def is_image(data: Dataset) -> bool:
    """Whether its features are the pixels of a digit's top half."""
    return data.sample in ("digit-segments", "digit-pixels")


def sketch_of(data: Dataset, row: int) -> Sketch | None:
    """For the label sets of one row, if the data has a picture for them."""
    return _SKETCHES[data.sample](cells_of(data, row)) if data.sample in _SKETCHES else None


def row_sketch(data: Dataset, row: int) -> Sketch | None:
    """The row itself, if it is an image."""
    return Sketch(SIDE, SIDE / 2, [], _top_half(cells_of(data, row))) if is_image(data) else None


def dress(tree: BaseTree, data: Dataset, row: int, sketch: Sketch | None) -> list[Outline]:
    """Give a row's tree its picture and, for the weather, the names of its days.

    How the days are named depends on the chain's order. It returns the outline that it did not
    choose, so that a rule can use those names too.
    """
    # A saved chain may have other labels, or fewer values, than the picture was made for.
    if sketch is None or tree.names != data.label_names or tree.values != [[0, 1]] * tree.depth:
        return []
    tree.redraw(sketch=sketch)
    if data.sample != "rain":
        return []
    days = [data.identifiers[row] + timedelta(ahead + 1) for ahead in range(WEEK)]
    by_value = replace(
        tree.outline,
        names=[f"{day:%A}" for day in days],
        values=[["dry", "wet"]] * WEEK,
        named_values=True,
        named_labels=False,
    )
    by_label = replace(tree.outline, names=[f"wet {day:%a}" for day in days])
    # Out of order, values alone would not say which day is which.
    in_order = list(tree.order) == sorted(tree.order)
    chosen, other = (by_value, by_label) if in_order else (by_label, by_value)
    tree.redraw(**vars(chosen))
    return [other]
