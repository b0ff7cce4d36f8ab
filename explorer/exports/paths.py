"""Reading SVG path data, for the formats that cannot take it as it is."""

from typing import Any

from fontTools.pens.boundsPen import BoundsPen

from core.errors import InputError


def trace_path(data: str, pen: Any) -> None:
    """Draws the path with a pen of fontTools, in absolute lines and curves."""
    from fontTools.svgLib.path import parse_path  # imported late, or every start would wait for it

    try:
        parse_path(data, pen)
    except (ValueError, IndexError, TypeError) as error:
        raise InputError(f"A mark of the tree's sketch is no SVG path: {data!r:.60}.") from error


def bounds(data: str) -> tuple[float, float, float, float]:
    """Its left, top, right and bottom."""
    pen = BoundsPen(None)
    trace_path(data, pen)
    left, top, right, bottom = pen.bounds or (0, 0, 0, 0)
    return left, top, right, bottom
