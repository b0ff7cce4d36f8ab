"""A picture of what a node means, to which each decision on the way adds a mark."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from core.errors import InputError

Mark = tuple[str, str]
"""SVG path data, and the colour that fills it."""

_PATH = re.compile(r"[MmZzLlHhVvCcSsQqTtAaEe0-9+.,\s-]*")
_COLOUR = re.compile(r"ink|paper|#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")


@dataclass(frozen=True)
class Sketch:
    """How to draw a tree's nodes. Give one to a tree as its `sketch`.

    A mark is a pair: SVG path data, and the colour that fills it. That is "ink" or "paper", which
    follow the theme, or a code such as "#f5a623".

    Parameters
    ----------
    width, height : float
        The picture's size, in the units of the paths.
    marks : list of lists
        For each label and each of its values, the mark that choosing it adds; or None.
    ground : list of marks
        What every node shows below its own marks, such as an empty board.

    Examples
    --------
    >>> from core import TableTree
    >>> lamps = [[None, (f"M{x} 0h4v4h-4z", "#f5a623")] for x in (0, 5)]
    >>> sketch = Sketch(9, 4, lamps, ground=[("M0 0h9v4h-9z", "paper")])
    >>> tree = TableTree({"": 0.6, "0": 0.8, "1": 0.6}, sketch=sketch)
    """

    width: float
    height: float
    marks: Sequence[Sequence[Mark | None]]
    ground: Sequence[Mark] = ()

    def __post_init__(self) -> None:
        for side in ("width", "height"):
            size = getattr(self, side)
            if not isinstance(size, Real) or not 0 < float(size) < math.inf:
                raise InputError(f"A sketch's {side} is a number above 0, not {size!r:.40}.")
            object.__setattr__(self, side, float(size))
        object.__setattr__(self, "marks", tuple(map(_marks_of_label, _list(self.marks))))
        object.__setattr__(self, "ground", tuple(map(_mark, _list(self.ground))))

    def drawn(self, values: Sequence[int]) -> list[Mark]:
        """The picture of the first labels' values, each given by its index."""
        marks = list(self.ground)
        for by_value, value in zip(self.marks, values, strict=False):
            mark = by_value[value] if 0 <= value < len(by_value) else None
            if mark is not None:
                marks.append(mark)
        return marks


def _marks_of_label(given: Any) -> tuple[Mark | None, ...]:
    return tuple(None if mark is None else _mark(mark) for mark in _list(given))


def _list(given: Any) -> Sequence[Any]:
    if not isinstance(given, list | tuple):
        raise InputError(f"A sketch holds its marks in lists, not in {given!r:.60}.")
    return given


def _mark(given: Any) -> Mark:
    match given:
        case [str(path), str(colour)] if _PATH.fullmatch(path) and _COLOUR.fullmatch(colour):
            return path, colour
    raise InputError(
        'A mark is SVG path data and a colour, as in ("M0 0h4v4h-4z", "#f5a623"); '
        f"not {given!r:.60}."
    )
