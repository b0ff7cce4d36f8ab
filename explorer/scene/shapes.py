"""The SVG of a node, for the player and the figures alike.

`player/tree/tree.css` gives each state its look, and shows the signs that belong to it.
"""

import re
from collections.abc import Iterable, Sequence

from core.searching.sketch import Mark
from explorer.scene.types import Shape

FONT, HEADER, PADDING = 14, 22, 7
TAG_HEIGHT = 17

# These signs tell states apart without colour. They are paths, because not every font has them.
_SIGNS = {
    "star": "M0-6 1.5-2 5.7-1.9 2.4.8 3.5 4.9 0 2.5-3.5 4.9-2.4.8-5.7-1.9-1.5-2Z",
    "cross": "M-4-4 4 4M4-4-4 4",
    "join": "M-5-4 0 0 5 0M-5 4 0 0M2-3 5 0 2 3",
    "diamond": "M0-5 5 0 0 5-5 0Z",
    "alert": "M0-5.5V1M0 4.5V5",
    "query": "M-3-3C-3-6.8 3.2-6.8 3.2-3 3.2-.8 0-.9 0 1.6M0 5V5.3",
}


def shape(tag: str, classes: str, *children: Shape | str, **attributes: str | float) -> Shape:
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    return {"tag": tag, "attributes": {"class": classes, **named}, "children": list(children)}


def moved(x: float, y: float, *parts: Shape, scale: float = 1) -> Shape:
    transform = f"translate({x:.1f} {y:.1f})"
    if scale != 1:
        transform += f" scale({scale:.4g})"
    return shape("g", "", *parts, transform=transform)


def node_shape(
    width: float, height: float, header: float, heading: Iterable[Shape], cells: Sequence[Shape]
) -> Shape:
    """A node with its numbers. The origin is its top left corner."""
    parts = frame_shapes(width, height, header, inset=11)
    if cells:
        parts.append(shape("path", "rule", d=f"M5 {header}H{width - 5}"))
    return shape("g", "node", *parts, *heading, *cells)


def frame_shapes(width: float, height: float, header: float, inset: float) -> list[Shape]:
    """A node's outline and its signs, which stand `inset` from its left or right side."""
    parts = [
        shape("rect", "ring", x=-4, y=-4, width=width + 8, height=height + 8, rx=10),
        shape("rect", "box", width=width, height=height, rx=7),
        shape("rect", "tint", x=2, y=2, width=width - 4, height=header - 2, rx=5),
    ]
    right = width - inset
    xs = {
        "star": right,
        "cross": right,
        "join": right,
        "diamond": inset,
        "alert": inset,
        "query": inset,
    }
    y = min(header, HEADER) / 2
    for sign, x in xs.items():
        parts.append(shape("path", f"sign {sign}", d=_SIGNS[sign], transform=f"translate({x} {y})"))
    return parts


def cell_shape(
    key: str, symbol: str, in_use: bool, xs: tuple[float, float, float], y: float, height: float
) -> Shape:
    """One number. `xs` has where its symbol begins, where its value does, and where it ends."""
    left, value, right = xs
    letter, *scripts = re.split("[_^]", symbol)
    parts = []
    if in_use:
        width = right - left + 4
        parts.append(
            shape("rect", "band", x=left - 4, y=y - height / 2, width=width, height=height, rx=4)
        )
    parts.append(shape("text", "letter", letter, x=left, y=y))
    for kind, down, script in zip(("sub", "sup"), (4.5, -5), scripts, strict=False):
        parts.append(shape("text", kind, script, x=left + 8, y=y + down))
    parts.append(shape("text", "value", x=value, y=y, data_value=key))
    return shape("g", "cell", *parts, data_key=key, data_in_use=str(in_use).lower())


def tag_shape() -> Shape:
    """Words below a node. The origin is the middle of the node's lower side."""
    return shape("g", "tag", shape("text", "", y=11, font_size=12, data_value="tag"))


def mark_shape(mark: Mark) -> Shape:
    path, colour = mark
    if colour.startswith("#"):
        return shape("path", "", d=path, fill=colour[:7], opacity=_opacity(colour))
    return shape("path", colour, d=path)


def _opacity(colour: str) -> float:
    return round(int(colour[7:] or "ff", 16) / 255, 2)


def arrow_shape(kind: str, line: str, head: str) -> Shape:
    parts = shape("path", "line", d=line), shape("path", "head", d=head)
    return shape("g", "arrow", *parts, data_kind=kind)
