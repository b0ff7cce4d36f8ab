"""The pieces of SVG that figures are made of."""

import math
from html import escape

from explorer.exports.palette import Pen
from explorer.exports.still import pieces, printable

LETTER = 7.6
BASELINE = 4.8  # from a line's middle


def text(x: float, y: float, content: str, **attributes: object) -> str:
    """`content` is markup already. `y` is the middle of the line."""
    return f'<text x="{x:.1f}" y="{y + BASELINE:.1f}"{_attributes(attributes)}>{content}</text>'


def marked(sentence: str) -> str:
    """One of our own sentences as markup, with h_nl^2 given its sub- and superscript."""
    parts = []
    for run, sub, sup in pieces(sentence):
        parts.append(f'<tspan font-style="italic">{run}</tspan>' if sub else escape(printable(run)))
        if sub:
            below = 2.5 + 6.1 * (len(sub) - 1)  # an l, and before it perhaps an n
            back, on = (0.8 - below) * bool(sup), max(0, below - 6.1 * len(sup))
            parts.append(
                f'<tspan font-size="11" dy="4" font-style="italic">{sub}</tspan>'
                f'<tspan font-size="11" dx="{back:.1f}" dy="-9">{sup or "&#8202;"}</tspan>'
                f'<tspan dx="{on * bool(sup):.1f}" dy="5">&#8202;</tspan>'
            )
    return "".join(parts)


def group(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})">{content}</g>'


def star(x: float, y: float, colour: str, *, filled: bool) -> str:
    """Drawn, as the font that renders PNG and PDF has no star."""
    corners = ((6 if n % 2 == 0 else 2.5, n * math.pi / 5) for n in range(10))
    points = " ".join(f"{x + r * math.sin(a):.1f},{y - r * math.cos(a):.1f}" for r, a in corners)
    return f'<polygon points="{points}" stroke="{colour}" fill="{colour if filled else "none"}"/>'


def box(x: float, y: float, width: float, height: float, pen: str = "", **more: object) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f"<rect {place}{pen}{_attributes(more)}/>"


def stroke(pen: Pen) -> str:
    dashes = {"stroke_dasharray": pen.dashes} if pen.dashes else {}
    return _attributes({"stroke": pen.colour, "stroke_width": pen.width, **dashes})


def _attributes(attributes: dict[str, object]) -> str:
    return "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())
