"""A step as SVG, at the very positions that the player uses."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from explorer.exports.markup import LETTER, as_text, group, marked, text, written
from explorer.exports.palette import COLOURS, SHEET
from explorer.exports.still import Still
from explorer.scene.notation import shortened
from explorer.scene.shapes import TAG_HEIGHT, arrow_shape, shape
from explorer.scene.states import FLAGS
from explorer.scene.types import Shape, TreeEdge, TreeNode

SANS = "'Liberation Sans', Arial, Helvetica, sans-serif"
MARGIN = 14
TITLE = 34
NAME_LETTERS = 18
NAMES_ABOVE = 20
LEGEND = 26
"""The height of one line of the legend."""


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
        bottom = max(map(_bottom, nodes))
        across = left < self.left + self.width and right > self.left
        return across and top < self.top + self.height and bottom > self.top


def svg(stills: Sequence[Still]) -> str:
    return document(*body(stills))


def body(stills: Sequence[Still]) -> tuple[float, float, str]:
    """The width, the height and the markup of the panes, side by side above a legend."""
    parts = []
    x = height = 0.0
    for still in stills:
        window = around(still)
        parts.append(group(x, 0, pane(still, window)))
        title_width = LETTER * 1.15 * len(still.title) if still.shows("title") else 0
        x += max(window.width + names_width(still), title_width) + MARGIN
        height = max(height, window.height + title_height(still))
    key, lines = legend(stills, x - 2 * MARGIN)
    parts.append(group(MARGIN, height + 4, key))
    if lines:
        height += LEGEND * lines + 10
    return x, height, "".join(parts)


def document(width: float, height: float, content: str, scale: float = 1) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{math.ceil(width * scale)}" '
        f'height="{math.ceil(height * scale)}" viewBox="0 0 {width:.1f} {height:.1f}" '
        f'font-family="{SANS}" font-size="14" fill="{COLOURS["ink"]}"><style>{SHEET}</style>'
        f'<rect width="100%" height="100%" fill="{COLOURS["paper"]}"/>{content}</svg>\n'
    )


def around(still: Still) -> Window:
    nodes = [still.tree["nodes"][node] for node in still.cards]
    labels = [node["edge"] for node in nodes if node["edge"] and still.shows("edges")]
    parts: list[TreeNode | TreeEdge] = [*nodes, *labels]
    left = min(part["x"] - part["width"] / 2 for part in parts) - MARGIN
    right = max(part["x"] + part["width"] / 2 for part in parts) + MARGIN
    bottoms = [_bottom(node) for node in nodes]
    bottoms += [_bottom(still.tree["nodes"][node]) + TAG_HEIGHT for node in still.tags]
    bottom = max(bottoms) + MARGIN
    top = MARGIN + (NAMES_ABOVE if still.tree["sideways"] else 0)
    return Window(left, -top, right - left, bottom + top)


def _bottom(node: TreeNode) -> float:
    return node["y"] + node["height"] / 2


def title_height(still: Still) -> int:
    return TITLE if still.shows("title") else 0


def names_width(still: Still) -> float:
    if still.tree["sideways"]:
        return 0
    longest = max(len(name) for name, _ in still.tree["levels"])
    return MARGIN + LETTER * min(longest + 1, NAME_LETTERS)


def pane(still: Still, window: Window, scale: float = 1) -> str:
    """The title; below it the levels' names, and the tree as far as `window` shows it."""
    parts = []
    if still.shows("title"):
        title = marked(still.title)
        parts.append(text(MARGIN, TITLE / 2 + 2, title, font_size=16, font_weight="bold"))
    top = title_height(still)
    for name, middle in still.tree["levels"]:
        y = middle - window.top
        if still.tree["sideways"]:
            name = as_text(shortened(name, int(still.tree["pitch"] / LETTER)))
            x = (middle - window.left) * scale
            parts.append(text(x, top + MARGIN, name, fill=COLOURS["quiet"], text_anchor="middle"))
        elif 0 < y < window.height:
            parts += _level_name(name, top + y * scale)
    view = f"{window.left:.1f} {window.top:.1f} {window.width:.1f} {window.height:.1f}"
    size = f'width="{window.width * scale:.1f}" height="{window.height * scale:.1f}"'
    tree = "\n".join(_tree(still, window))
    parts.append(
        f'<svg x="{names_width(still):.1f}" y="{top}" {size} viewBox="{view}">{tree}</svg>'
    )
    return "".join(parts)


def _level_name(name: str, middle: float) -> Iterable[str]:
    lines = textwrap.wrap(name, NAME_LETTERS, max_lines=4, placeholder="…")
    top = middle - 8 * (len(lines) - 1)
    for row, line in enumerate(lines):
        yield text(MARGIN, top + 16 * row, as_text(line), fill=COLOURS["quiet"])


def _tree(still: Still, window: Window) -> Iterable[str]:
    """Its layers from the back: edges, arrows, the edges' labels, nodes and tags."""
    nodes = still.tree["nodes"]
    edges = {}
    for index in still.edges:
        edge = nodes[index]["edge"]
        if edge and window.meets(nodes[index], nodes[edge["parent"]]):
            edges[index] = edge
    for index, edge in edges.items():
        yield written(shape("path", "edge", d=edge["path"], **_edge_attributes(still, index)))
    for arrow in still.arrows():
        if window.meets(*(nodes[end] for end in arrow["ends"])):
            yield written(arrow_shape(arrow["kind"], arrow["line"], arrow["head"]))
    for index, edge in edges.items():
        if still.has_label(index) and window.holds(edge["x"], edge["width"]):
            yield _label(still, index, edge)
    for index in still.cards:
        if window.meets(nodes[index]):
            yield _node(still, index, window)
    for index in still.tags:
        yield _tag(still, index)


def _edge_attributes(still: Still, index: int) -> dict[str, str]:
    return {"data-to": still.tree["nodes"][index]["prefix"], "data-role": still.role(index)}


def _label(still: Still, index: int, edge: TreeEdge) -> str:
    x, y, width = edge["x"], edge["y"], edge["width"]
    box = shape("rect", "", x=x - width / 2, y=y - 8.5, width=width, height=17, rx=5)
    words = shape("text", "", still.value(index, "edge"), x=x, y=y)
    return written(shape("g", "label", box, words, data_mark="", **_edge_attributes(still, index)))


def _node(still: Still, index: int, window: Window) -> str:
    node = still.tree["nodes"][index]
    attributes = {
        "data-prefix": node["prefix"],
        "data-state": still.states[index],
        "data-tint": still.tint(index),
    }
    for flag in still.flags(index):
        attributes[f"data-{flag}"] = "true"
    if not window.holds(node["x"], node["width"]):
        attributes["data-cut"] = "true"  # it is faded, as half a number reads as a wrong one
    parts = still.shape(index)["children"]
    whole = shape("g", "node", *parts, **attributes)
    markup = written(whole, partial(still.value, index), still.picture(index))
    return group(node["x"] - node["width"] / 2, node["y"] - node["height"] / 2, markup)


def _tag(still: Still, index: int) -> str:
    node = still.tree["nodes"][index]
    parts = still.pane["shapes"]["tag"]["children"]
    tag = shape("g", "tag", *parts, data_of=node["prefix"])
    return group(node["x"], _bottom(node), written(tag, partial(still.value, index)))


def legend(stills: Sequence[Still], width: float) -> tuple[str, int]:
    """The legend of what these stills show, and how many lines it takes."""
    if not stills[0].shows("legend"):
        return "", 0
    parts = []
    x = 0.0
    line = 0
    for name, sample in stills[0].scene["legend"]:
        if not any(_has(still, sample) for still in stills):
            continue
        needed = 48 + sum(3.7 if letter in " fijlrt" else 7.2 for letter in name)
        if x and x + needed - 16 > width:
            x = 0
            line += 1
        picture = f'<g transform="scale(0.75)">{written(sample)}</g>'
        words = text(33, 8, as_text(name), font_size=13, fill=COLOURS["quiet"])
        parts.append(group(x, LEGEND * line + 4, picture + words))
        x += needed
    return "".join(parts), line + 1


def _has(still: Still, sample: Shape) -> bool:
    """Whether a still shows what this entry of the legend explains."""
    attributes = sample["attributes"]
    if "data-state" in attributes:
        return attributes["data-state"] in {still.states[it] for it in still.edges + still.cards}
    if "data-kind" in attributes:
        return not still.trellis
    for flag in FLAGS:
        if f"data-{flag}" in attributes:
            return any(flag in still.flags(node) for node in still.states)
    if attributes["class"] == "band":
        return _explains_band(still)
    return True


def _explains_band(still: Still) -> bool:
    """The band marks the number in use. On g, the legend explains it in terms of e."""
    return not still.trellis and any(
        in_use and still.shows(key) and (key != "g" or still.shows("e"))
        for key, _, in_use in still.pane["cells"]
    )
