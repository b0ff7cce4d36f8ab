"""Steps as pages of shapes, at the very positions that the player uses; and such a page as SVG.

A text's `data-room` is the width that it may take, for a format whose font is not known here.
"""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from explorer.exports.key import LEGEND, legend
from explorer.exports.markup import LETTER, filled, written
from explorer.exports.palette import COLOURS, SHEET
from explorer.exports.still import Still
from explorer.scene.notation import shortened
from explorer.scene.shapes import arrow_shape, moved, shape
from explorer.scene.types import Shape, TreeEdge, TreeNode

SANS = "'Liberation Sans', Arial, Helvetica, sans-serif"
MARGIN = 14
TITLE = 34
NAME_LETTERS = 18
NAMES_ABOVE = 20
SENTENCE_LINE, SENTENCE_LETTER, NARROWEST_SENTENCE = 19, 7.2, 420

Moment = Sequence[Still]
"""One step: a still for each pane."""


@dataclass(frozen=True)
class Window:
    """A part of the tree's plane."""

    left: float
    top: float
    width: float
    height: float

    def holds(self, x: float, width: float) -> bool:
        return self.left <= x - width / 2 and x + width / 2 <= self.left + self.width

    def meets(self, *nodes: TreeNode) -> bool:
        left = min(node["x"] - node["width"] / 2 for node in nodes)
        right = max(node["x"] + node["width"] / 2 for node in nodes)
        top = min(node["y"] - node["height"] / 2 for node in nodes)
        bottom = max(node["y"] + node["height"] / 2 for node in nodes)
        across = left < self.left + self.width and right > self.left
        return across and top < self.top + self.height and bottom > self.top


class Pages:
    """A page for each moment, with its panes side by side above a legend.

    All pages have one size, and a node has one place on all of them.
    """

    def __init__(self, moments: Sequence[Moment]) -> None:
        self._moments = moments
        first = moments[0][0]
        self._tells = first.shows("sentence") and bool(len(moments) > 1 or first.opened)
        columns = list(zip(*moments, strict=True))
        self._windows = list(map(around, columns))
        self._widths = list(map(self._width_of, columns, self._windows))
        self.width = sum(self._widths)
        self._sentence_top = title_height(first) + max(it.height for it in self._windows)
        self.height = self._sentence_top
        if self._tells:
            panes = (pair for moment in moments for pair in zip(moment, self._widths, strict=True))
            self.height += SENTENCE_LINE * max(len(_lines(*pair)) for pair in panes) + 4
        key, lines = legend([it for moment in moments for it in moment], self.width - 2 * MARGIN)
        self._legend = moved(MARGIN, self.height + 4, *key)
        if lines:
            self.height += LEGEND * lines + 10

    def _width_of(self, stills: Sequence[Still], window: Window) -> float:
        widths = [window.width + names_width(stills[0])]
        widths += [LETTER * 1.15 * len(still.title) for still in stills if still.shows("title")]
        if self._tells:
            widths.append(NARROWEST_SENTENCE)
        return max(widths) + MARGIN

    def __iter__(self) -> Iterator[Shape]:
        for moment in self._moments:
            panes = []
            x = 0.0
            for still, window, width in zip(moment, self._windows, self._widths, strict=True):
                parts = pane(still, window, width)
                if self._tells:
                    parts += sentence(still, self._sentence_top + SENTENCE_LINE / 2, width)
                panes.append(moved(x, 0, *parts))
                x += width
            yield shape("g", "", *panes, self._legend)

    def svgs(self, scale: float = 1) -> Iterator[str]:
        return (document(self.width, self.height, written(page), scale) for page in self)


def svg(stills: Moment) -> str:
    return next(Pages([stills]).svgs())


def document(width: float, height: float, content: str, scale: float = 1) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{math.ceil(width * scale)}" '
        f'height="{math.ceil(height * scale)}" viewBox="0 0 {width:.1f} {height:.1f}" '
        f'font-family="{SANS}" font-size="14" fill="{COLOURS["ink"]}"><style>{SHEET}</style>'
        f'<rect width="100%" height="100%" fill="{COLOURS["paper"]}"/>{content}</svg>\n'
    )


def around(stills: Sequence[Still]) -> Window:
    """It holds all that any of these stills of one pane shows."""
    xs: list[float] = []
    ys: list[float] = []
    for still in stills:
        for index in still.cards:
            node = still.tree["nodes"][index]
            reach = max(node["width"], LETTER * len(still.tags.get(index, ""))) / 2
            xs += [node["x"] - reach, node["x"] + reach]
            ys += still.extent(index)
        for index in filter(still.has_label, still.edges):
            edge = still.tree["nodes"][index]["edge"]
            assert edge is not None
            xs += [edge["x"] - edge["width"] / 2, edge["x"] + edge["width"] / 2]
    left = min(xs) - MARGIN
    top = min(ys) - MARGIN - (NAMES_ABOVE if stills[0].tree["sideways"] else 0)
    return Window(left, top, max(xs) + MARGIN - left, max(ys) + MARGIN - top)


def title_height(still: Still) -> int:
    return TITLE if still.shows("title") else 0


def names_width(still: Still) -> float:
    if still.tree["sideways"]:
        return 0
    longest = max(len(name) for name, _ in still.tree["levels"])
    return MARGIN + LETTER * min(longest + 1, NAME_LETTERS)


def pane(still: Still, window: Window, width: float, scale: float = 1) -> list[Shape]:
    """The title; below it the levels' names, and the tree as far as `window` shows it."""
    parts = []
    if still.shows("title"):
        title = _words("title", still.title, TITLE / 2 + 2, width, font_size=16, font_weight="bold")
        parts.append(title)
    top = title_height(still)
    for name, middle in still.tree["levels"]:
        if still.tree["sideways"] and window.holds(middle, 0):
            name = shortened(name, int(still.tree["pitch"] / LETTER))
            x = (middle - window.left) * scale
            parts.append(_level_name(name, x, top + MARGIN, text_anchor="middle"))
        elif not still.tree["sideways"] and 0 < middle - window.top < window.height:
            lines = textwrap.wrap(name, NAME_LETTERS, max_lines=4, placeholder="…")
            y = top + (middle - window.top) * scale - 8 * (len(lines) - 1)
            parts += (_level_name(line, MARGIN, y + 16 * row) for row, line in enumerate(lines))
    view = {
        "x": round(names_width(still), 1),
        "y": top,
        "width": round(window.width * scale, 1),
        "height": round(window.height * scale, 1),
    }
    box = f"{window.left:.1f} {window.top:.1f} {window.width:.1f} {window.height:.1f}"
    return [*parts, shape("svg", "", *_tree(still, window), viewBox=box, **view)]


def sentence(still: Still, y: float, width: float, most_lines: int | None = None) -> list[Shape]:
    lines = enumerate(_lines(still, width, most_lines))
    return [_words("sentence", it, y + SENTENCE_LINE * n, width, font_size=15) for n, it in lines]


def _lines(still: Still, width: float, most: int | None = None) -> list[str]:
    unbroken = still.sentence.replace("`", "").replace(" = ", "\N{NBSP}=\N{NBSP}")
    return textwrap.wrap(unbroken, int((width - 2 * MARGIN) / SENTENCE_LETTER), max_lines=most)


def _words(kind: str, text: str, y: float, width: float, **look: str | float) -> Shape:
    """A line of our own words, across a pane of this width."""
    room = round(width - 2 * MARGIN)
    return shape("text", kind, text, x=MARGIN, y=y, data_marked="", data_room=room, **look)


def _level_name(name: str, x: float, y: float, **look: str) -> Shape:
    place = {"x": round(x, 1), "y": round(y, 1), "data_room": round(LETTER * (len(name) + 1))}
    return shape("text", "level", name, fill=COLOURS["quiet"], **place, **look)


def _tree(still: Still, window: Window) -> Iterable[Shape]:
    """Its layers from the back: edges, arrows, the edges' labels, nodes and tags."""
    nodes = still.tree["nodes"]
    edges = {}
    for index in still.edges:
        edge = nodes[index]["edge"]
        if edge and window.meets(nodes[index], nodes[edge["parent"]]):
            edges[index] = edge
    for index, edge in edges.items():
        yield shape("path", "edge", d=edge["path"], **_edge_attributes(still, index))
    for arrow in still.arrows():
        if window.meets(*(nodes[end] for end in arrow["ends"])):
            yield arrow_shape(arrow["kind"], arrow["line"], arrow["head"])
    for index, edge in edges.items():
        if still.has_label(index) and window.holds(edge["x"], edge["width"]):
            yield _label(still, index, edge)
    for index in still.cards:
        if window.meets(nodes[index]):
            yield _node(still, index, window)
    for index in still.tags:
        yield _tag(still, index)


def _edge_attributes(still: Still, index: int) -> dict[str, str]:
    return {
        "data-to": still.tree["nodes"][index]["prefix"],
        "data-role": still.role(index),
        "data-mark": still.marks.get(index, ""),
    }


def _label(still: Still, index: int, edge: TreeEdge) -> Shape:
    width = edge["width"]
    box = shape("rect", "", x=-width / 2, y=-8.5, width=width, height=17, rx=5)
    words = shape("text", "", still.value(index, "edge"))
    label = shape("g", "label", box, words, **_edge_attributes(still, index))
    return moved(edge["x"], edge["y"], label, scale=still.text_scale)


def _node(still: Still, index: int, window: Window) -> Shape:
    node = still.tree["nodes"][index]
    whole = filled(still.shape(index), partial(still.value, index), still.picture(index))
    attributes = whole["attributes"] = {
        **whole["attributes"],
        "data-prefix": node["prefix"],
        "data-state": still.states[index],
        "data-tint": still.tint(index),
    }
    for flag in still.flags(index):
        attributes[f"data-{flag}"] = "true"
    if still.is_open(index):
        attributes["data-inspected"] = "true"
    if not window.holds(node["x"], node["width"]):
        attributes["data-cut"] = "true"  # it is faded, as half a number reads as a wrong one
    left, top = node["x"] - node["width"] / 2, node["y"] - node["height"] / 2
    return moved(left, top, whole, scale=still.scale(index))


def _tag(still: Still, index: int) -> Shape:
    parts = still.pane["shapes"]["tag"]["children"]
    tag = shape("g", "tag", *parts, data_of=still.tree["nodes"][index]["prefix"])
    words = filled(tag, partial(still.value, index))
    return moved(*still.tag_place(index), words, scale=still.text_scale)
