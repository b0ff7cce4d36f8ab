"""A step as SVG, at the very positions that the player uses."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from explorer.exports import palette
from explorer.exports.legend import LEGEND, legend
from explorer.exports.markup import LETTER, box, group, marked, star, stroke, text
from explorer.exports.palette import EDGES, INK, NODES, PAPER, QUIET
from explorer.exports.still import Still, printable
from explorer.scene.geometry import Json

SANS = "'Liberation Sans', Arial, Helvetica, sans-serif"
MARGIN = 14
TITLE = 34
NAME_LETTERS = 18


@dataclass(frozen=True)
class Window:
    """A part of the tree's plane."""

    left: float
    top: float
    width: float
    height: float

    def holds(self, x: float, width: float) -> bool:
        return self.left <= x - width / 2 and x + width / 2 <= self.left + self.width

    def meets(self, *nodes: Json) -> bool:
        left = min(node["x"] - node["width"] / 2 for node in nodes)
        right = max(node["x"] + node["width"] / 2 for node in nodes)
        top = min(node["y"] - node["height"] / 2 for node in nodes)
        bottom = max(node["y"] + node["height"] / 2 for node in nodes)
        across = left < self.left + self.width and right > self.left
        return bool(across and top < self.top + self.height and bottom > self.top)


def svg(stills: Sequence[Still]) -> str:
    return document(*body(stills))


def body(stills: Sequence[Still]) -> tuple[float, float, str]:
    """All that shows, with the panes side by side over a legend; after its width and height."""
    parts, x, height = [], 0.0, 0.0
    for still in stills:
        window = around(still)
        width = max(window.width + names_width(still), LETTER * 1.15 * len(still.title))
        parts.append(group(x, 0, pane(still, window)))
        x, height = x + width + MARGIN, max(height, window.height + TITLE)
    key, lines = legend(stills, x - 2 * MARGIN)
    return x, height + LEGEND * lines + 10, "".join(parts) + group(MARGIN, height + 4, key)


def document(width: float, height: float, content: str, scale: float = 1) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{math.ceil(width * scale)}" '
        f'height="{math.ceil(height * scale)}" viewBox="0 0 {width:.1f} {height:.1f}" '
        f'font-family="{SANS}" font-size="14" fill="{INK}">'
        f'<rect width="100%" height="100%" fill="{PAPER}"/>{content}</svg>\n'
    )


def around(still: Still) -> Window:
    nodes = [still.tree["nodes"][node] for node in still.states]
    left = min(node["x"] - node["width"] / 2 for node in nodes) - MARGIN
    right = max(node["x"] + node["width"] / 2 for node in nodes) + MARGIN
    bottom = max(node["y"] + node["height"] / 2 for node in nodes) + MARGIN
    return Window(left, -MARGIN, right - left, bottom + MARGIN)


def names_width(still: Still) -> float:
    longest = max(len(level["name"]) for level in still.tree["levels"])
    return MARGIN + LETTER * min(longest + 1, NAME_LETTERS)


def pane(still: Still, window: Window, scale: float = 1) -> str:
    """The title; below it the levels' names, and the tree as far as `window` shows it."""
    names = []
    for level in still.tree["levels"]:
        if 0 < (y := level["y"] - window.top) < window.height:
            lines = textwrap.wrap(
                printable(level["name"]), NAME_LETTERS, max_lines=4, placeholder="…"
            )
            top = TITLE + y * scale - 8 * (len(lines) - 1)
            names += [
                text(MARGIN, top + 16 * row, escape(line), fill=QUIET)
                for row, line in enumerate(lines)
            ]
    view = f"{window.left:.1f} {window.top:.1f} {window.width:.1f} {window.height:.1f}"
    size = f'width="{window.width * scale:.1f}" height="{window.height * scale:.1f}"'
    return (
        text(MARGIN, TITLE / 2 + 2, marked(still.title), font_size=16, font_weight="bold")
        + "".join(names)
        + f'<svg x="{names_width(still):.1f}" y="{TITLE}" {size} viewBox="{view}">'
        + "\n".join(_tree(still, window))
        + "</svg>"
    )


def _tree(still: Still, window: Window) -> Iterable[str]:
    nodes = still.tree["nodes"]
    edges = {
        index: edge
        for index in still.states
        if (edge := nodes[index]["edge"]) and window.meets(nodes[index], nodes[edge["parent"]])
    }
    for index, edge in edges.items():
        yield f'<path d="{edge["path"]}" fill="none"{stroke(EDGES[still.role(index)])}/>'
    dots = stroke(palette.ARROW)
    for arrow in still.arrows():
        if window.meets(*(nodes[end] for end in arrow["ends"])):
            yield f'<path d="{arrow["line"]}" fill="none" stroke-linecap="round"{dots}/>'
            yield f'<path d="{arrow["head"]}" fill="{palette.VISIT}"/>'
    for index, edge in edges.items():
        x, y, width = edge["x"], edge["y"], edge["width"]
        if not window.holds(x, width):
            continue
        yield box(x - width / 2, y - 8.5, width, 17, rx=5, fill=PAPER)
        ink = QUIET if still.role(index) == "unreached" else INK
        yield text(x, y, escape(edge["label"]), text_anchor="middle", fill=ink)
    for index, state in still.states.items():
        if window.meets(node := nodes[index]):
            corner = node["x"] - node["width"] / 2, node["y"] - node["height"] / 2
            shape = group(*corner, "".join(_node(still, index, state)))
            # Half a number reads as a wrong one.
            yield (
                shape if window.holds(node["x"], node["width"]) else f'<g opacity="0.3">{shape}</g>'
            )


def _node(still: Still, index: int, state: str) -> Iterable[str]:
    node, pen, header = still.tree["nodes"][index], NODES[state], still.tree["header"]
    width, height, tint = node["width"], node["height"], still.pane["tints"].get(index)
    better = still.finished and index == still.pane["better"]
    ink = QUIET if state in ("unreached", "pruned") and not better else INK
    if state == "answer" or better:
        ring = EDGES["better"] if better else pen
        yield box(-4, -4, width + 8, height + 8, stroke(ring), rx=10, fill="none")
    yield box(0, 0, width, height, stroke(pen), rx=0 if state == "pruned" else 7, fill=pen.fill)
    yield f'<path d="M5 {header}H{width - 5}" stroke="#c9cbce"/>'
    if tint:
        yield box(2, 2, width - 4, header - 2, rx=5, fill=palette.TINTS[tint])
    style: Json = {"font_weight": "bold", "text_anchor": "middle"}
    style["fill"] = PAPER if tint == "violation" else ink
    yield text(width / 2, header / 2 + 1, escape(printable(node["name"])), **style)
    if state == "answer" or better:
        yield star(width - 10, header / 2, ring.colour, filled=not better)
    elif state == "pruned":
        yield text(width - 11, header / 2 + 1, "×", **style | {"fill": pen.colour})
    if tint == "violation":
        yield text(11, header / 2 + 1, "!", **style)
    for cell, value in still.cells(index):
        used = cell["inUse"] and state != "unreached"
        if used:
            x, top = cell["left"] - 4, cell["y"] - cell["height"] / 2
            yield box(x, top, cell["right"] - x + 4, cell["height"], rx=4, fill=palette.IN_USE)
        style = {"fill": ink, "font_weight": "bold" if used else "normal"}
        symbol = marked(cell["symbol"]) if "_" in cell["symbol"] else None
        italic = {} if symbol else {"font_style": "italic"}
        yield text(cell["left"], cell["y"], symbol or escape(cell["symbol"]), **style, **italic)
        yield text(cell["value"], cell["y"], escape(value), **style)
