"""SVG as text: the scene's shapes, and our own sentences with their symbols."""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape

from core.searching.sketch import Sketch
from explorer.scene.notation import SYMBOL
from explorer.scene.types import Shape

LETTER = 7.6
BASELINE = 4.8  # from a line's middle

_HAIR_SPACE = "&#8202;"  # an empty tspan would not move the text
_MARKS = re.compile(f"(`[^`]+`|{SYMBOL})")


def filled(shape: Shape, value_of: Callable[[str], str], picture: Sequence[Shape] = ()) -> Shape:
    """`value_of` gives the text for an element with a `data-value`; `picture` is the node's."""
    attributes = shape["attributes"]
    children: list[Shape | str]
    if "data-picture" in attributes:
        children = [*picture]
    elif "data-value" in attributes:
        children = [value_of(str(attributes["data-value"]))]
    else:
        parts = shape["children"]
        children = [it if isinstance(it, str) else filled(it, value_of, picture) for it in parts]
    return {**shape, "children": children}


def written(shape: Shape) -> str:
    """The text of an element with `data-marked` is one of our sentences, which may have symbols."""
    tag = shape["tag"]
    attributes = dict(shape["attributes"])
    write = marked if "data-marked" in attributes else as_text
    content = "".join(write(it) if isinstance(it, str) else written(it) for it in shape["children"])
    if tag == "text":
        attributes["dy"] = "0.34em"  # centres it on its y
    return f"<{tag}{_attributes(attributes)}>{content}</{tag}>"


def sketch_svg(sketch: Sketch, values: Sequence[int] = ()) -> str:
    """A label set's picture for a page. Its ink is the text's colour, and its paper is Canvas."""
    colours = {"ink": "currentColor", "paper": "Canvas"}
    marks = (f'<path d="{d}" fill="{colours.get(c, c)}"/>' for d, c in sketch.drawn(values))
    return f'<svg viewBox="0 0 {sketch.width:g} {sketch.height:g}">{"".join(marks)}</svg>'


def text(x: float, y: float, content: str, **attributes: str | float) -> str:
    """`content` is markup already. `y` is the middle of the line."""
    return f'<text x="{x:.1f}" y="{y + BASELINE:.1f}"{_attributes(attributes)}>{content}</text>'


def marked(sentence: str) -> str:
    """One of our own sentences as markup, with h_nl^2 given its sub- and superscript."""
    return "".join(
        _symbol(run, sub, sup) if sub else as_text(run) for run, sub, sup in pieces(sentence)
    )


def _symbol(letter: str, sub: str, sup: str) -> str:
    """The superscript steps back to stand over the subscript, and the text goes on after both."""
    sub_width = sum(2.7 if character in "fil" else 6.1 for character in sub)
    back = 0.8 - sub_width if sup else 0
    onward = max(0, sub_width - 6.1 * len(sup)) if sup else 0
    return (
        f'<tspan font-style="italic">{letter}</tspan>'
        f'<tspan class="sub" dy="4">{sub}</tspan>'
        f'<tspan class="sup" dx="{back:.1f}" dy="-9">{sup or _HAIR_SPACE}</tspan>'
        f'<tspan dx="{onward:.1f}" dy="5">{_HAIR_SPACE}</tspan>'
    )


def pieces(text: str) -> list[tuple[str, str, str]]:
    """Our own marked text as runs, each with its subscript and superscript."""
    runs = []
    for index, piece in enumerate(_MARKS.split(text)):
        if index % 2 and not piece.startswith("`"):
            letter, sub, sup = [*re.split("[_^]", piece), ""][:3]
            runs.append((letter, sub, sup))
        else:
            runs.append((piece.strip("`") if index % 2 else piece, "", ""))
    return runs


def as_text(text: str) -> str:
    """Escaped, and without the control characters that XML has no way to hold."""
    return escape(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text))


def group(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})">{content}</g>'


def _attributes(attributes: Mapping[str, str | float]) -> str:
    return "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())
