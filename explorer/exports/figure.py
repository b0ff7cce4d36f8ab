"""A step as SVG, at the very positions that the player uses."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from explorer.exports.markup import LETTER, as_text, group, marked, text, written
from explorer.exports.palette import COLOURS, SHEET
from explorer.exports.still import Still
from explorer.scene.shapes import arrow_shape, shape
from explorer.scene.types import TreeEdge, TreeNode

SANS = "'Liberation Sans', Arial, Helvetica, sans-serif"
MARGIN = 14
TITLE = 34
NAME_LETTERS = 18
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
        bottom = max(node["y"] + node["height"] / 2 for node in nodes)
        across = left < self.left + self.width and right > self.left
        return across and top < self.top + self.height and bottom > self.top


def svg(stills: Sequence[Still]) -> str:
    return document(*body(stills))


def body(stills: Sequence[Still]) -> tuple[float, float, str]:
    """The width, the height and the markup of the panes, side by side above a legend."""
    parts, x, height = [], 0.0, 0.0
    for still in stills:
        window = around(still)
        title = LETTER * 1.15 * len(still.title) * still.shows("title")
        width = max(window.width + names_width(still), title)
        parts.append(group(x, 0, pane(still, window)))
        x, height = x + width + MARGIN, max(height, window.height + title_height(still))
    key, lines = legend(stills, x - 2 * MARGIN)
    return (
        x,
        height + (LEGEND * lines + 10 if lines else 0),
        "".join(parts) + group(MARGIN, height + 4, key),
    )


def document(width: float, height: float, content: str, scale: float = 1) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{math.ceil(width * scale)}" '
        f'height="{math.ceil(height * scale)}" viewBox="0 0 {width:.1f} {height:.1f}" '
        f'font-family="{SANS}" font-size="14" fill="{COLOURS["ink"]}"><style>{SHEET}</style>'
        f'<rect width="100%" height="100%" fill="{COLOURS["paper"]}"/>{content}</svg>\n'
    )


def around(still: Still) -> Window:
    nodes = [still.tree["nodes"][node] for node in still.states]
    labels = [node["edge"] for node in nodes if node["edge"] and still.shows("edges")]
    parts: list[TreeNode | TreeEdge] = [*nodes, *labels]
    left = min(part["x"] - part["width"] / 2 for part in parts) - MARGIN
    right = max(part["x"] + part["width"] / 2 for part in parts) + MARGIN
    bottom = max(node["y"] + node["height"] / 2 for node in nodes) + MARGIN
    return Window(left, -MARGIN, right - left, bottom + MARGIN)


def title_height(still: Still) -> int:
    return TITLE * still.shows("title")


def names_width(still: Still) -> float:
    longest = max(len(name) for name, _ in still.tree["levels"])
    return MARGIN + LETTER * min(longest + 1, NAME_LETTERS)


def pane(still: Still, window: Window, scale: float = 1) -> str:
    """The title; below it the levels' names, and the tree as far as `window` shows it."""
    names, below = [], title_height(still)
    for name, middle in still.tree["levels"]:
        if 0 < (y := middle - window.top) < window.height:
            lines = textwrap.wrap(name, NAME_LETTERS, max_lines=4, placeholder="…")
            top = below + y * scale - 8 * (len(lines) - 1)
            names += [
                text(MARGIN, top + 16 * row, as_text(line), fill=COLOURS["quiet"])
                for row, line in enumerate(lines)
            ]
    view = f"{window.left:.1f} {window.top:.1f} {window.width:.1f} {window.height:.1f}"
    size = f'width="{window.width * scale:.1f}" height="{window.height * scale:.1f}"'
    title = text(MARGIN, TITLE / 2 + 2, marked(still.title), font_size=16, font_weight="bold")
    return (
        title * still.shows("title")
        + "".join(names)
        + f'<svg x="{names_width(still):.1f}" y="{below}" {size} viewBox="{view}">'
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
        yield written(shape("path", "edge", d=edge["path"], data_role=still.role(index)))
    for arrow in still.arrows():
        if window.meets(*(nodes[end] for end in arrow["ends"])):
            yield written(arrow_shape(arrow["line"], arrow["head"]))
    for index, edge in edges.items() if still.shows("edges") else ():
        if window.holds(x := edge["x"], width := edge["width"]):
            box = shape(
                "rect", "", x=x - width / 2, y=edge["y"] - 8.5, width=width, height=17, rx=5
            )
            label = shape("text", "", still.value(index, "edge"), x=x, y=edge["y"])
            yield written(
                shape("g", "label", box, label, data_role=still.role(index), data_mark="")
            )
    yield from (_node(still, index, window) for index in still.states if window.meets(nodes[index]))


def _node(still: Still, index: int, window: Window) -> str:
    node, state, pane = still.tree["nodes"][index], still.states[index], still.pane
    flags = {
        "better": still.finished and index == pane["better"],
        "only": index in pane["only"] and state not in ("queued", "unreached"),
        "cut": not window.holds(node["x"], node["width"]),  # half a number reads as a wrong one
    }
    looks = {f"data_{name}": "true" for name, holds in flags.items() if holds}
    parts, tint = pane["shapes"][node["kind"]]["children"], pane["tints"].get(str(index), "")
    whole = shape("g", "node", *parts, data_state=state, data_tint=tint, **looks)
    corner = node["x"] - node["width"] / 2, node["y"] - node["height"] / 2
    return group(*corner, written(whole, partial(still.value, index), still.picture(index)))


def legend(stills: Sequence[Still], width: float) -> tuple[str, int]:
    """The legend of what these stills show, and how many lines it takes."""
    if not stills[0].shows("legend"):
        return "", 0
    parts, x, line = [], 0.0, 0
    shown = {state for still in stills for state in still.states.values()}
    for name, sample in stills[0].scene["legend"]:
        if sample["attributes"].get("data-state", "") not in ("", *shown):
            continue
        if "data-better" in sample["attributes"] and not any(still.better for still in stills):
            continue
        if sample["attributes"]["class"] == "band" and not any(map(_explains_band, stills)):
            continue
        needed = 48 + sum(3.7 if letter in " fijlrt" else 7.2 for letter in name)
        if x and x + needed - 16 > width:
            x, line = 0, line + 1
        words = text(33, 8, as_text(name), font_size=13, fill=COLOURS["quiet"])
        parts.append(
            group(x, LEGEND * line + 4, f'<g transform="scale(0.75)">{written(sample)}</g>{words}')
        )
        x += needed
    return "".join(parts), line + 1


def _explains_band(still: Still) -> bool:
    """The band marks the number in use. On g, the legend explains it in terms of e."""
    return any(
        in_use and still.shows(key) and (key != "g" or still.shows("e"))
        for key, _, in_use in still.pane["cells"]
    )
