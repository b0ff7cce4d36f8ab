"""The curves between nodes that are placed already. Only this module calls Graphviz."""

import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from core.searching.prefixes import Prefix
from explorer.scene.types import Curve, Point

# Routing arrows round the nodes took 0.16 s for 61 nodes, and over a minute for 801.
ROUTED_UP_TO = 40
LONGEST_BOW = 1500
POINTS_PER_INCH = 72

_GRAPHVIZ = threading.Lock()  # the library keeps global state

Hop = tuple[Prefix, Prefix]


@dataclass(frozen=True)
class Rectangle:
    """A node's centre and size. y grows downwards."""

    x: float
    y: float
    width: float
    height: float


def _native(source: str) -> str:
    import pygraphviz  # imported late, because the site's Python in the browser lacks it

    with _GRAPHVIZ:
        placed = pygraphviz.AGraph(string=source)
        placed.has_layout = True  # keep our positions
        return bytes(placed.draw(format="json")).decode()


engine: Callable[[str], str] = _native
"""From DOT to Graphviz's JSON, as `neato -n2` makes it. The site's worker puts its own here."""


def draw(
    boxes: dict[Prefix, Rectangle], parents: dict[Prefix, Prefix], hops: Sequence[Hop]
) -> tuple[dict[Prefix, str], list[Curve]]:
    """The path of the edge that leads to each node, and an arrow for each hop."""
    names = {prefix: f"n{index}" for index, prefix in enumerate(boxes)}
    children = [prefix for prefix in boxes if prefix]
    tree = _graph(boxes, names, routed=False)
    for index, prefix in enumerate(children):
        edge = f"{names[parents[prefix]]}:s -> {names[prefix]}:n"
        tree.append(_statement(edge, id=str(index), dir="none"))
    routed = len(boxes) <= ROUTED_UP_TO
    visits = _graph(boxes, names, routed=routed)
    bowed = set()
    bottom = max(box.y for box in boxes.values())
    for index, (tail, head) in enumerate(hops):
        a, b = boxes[tail], boxes[head]
        course = {}
        if head[:-1] == tail:
            course = _beside_the_edge(a, b)
        # Below the last row, Graphviz's own route would leave the picture.
        elif a.y == b.y and (not routed or a.y == bottom) and _apart(a, b):
            course = _below_the_row(a, b)
            bowed.add(index)
        edge = f"{names[tail]} -> {names[head]}"
        visits.append(_statement(edge, id=str(index), arrowsize="0.8", **course))
    edges = [_path(line, "C") for line, _ in _drawn(tree)]
    arrows = [
        Curve(
            line=_path(line, "C"),
            head=_path(head, "L"),
            straight=not routed and i not in bowed,
        )
        for i, (line, head) in enumerate(_drawn(visits))
    ]
    return dict(zip(children, edges, strict=True)), arrows


def _apart(a: Rectangle, b: Rectangle) -> bool:
    return 2 * a.width < abs(a.x - b.x) < LONGEST_BOW


def _beside_the_edge(parent: Rectangle, child: Rectangle) -> dict[str, str]:
    side = "w" if child.x < parent.x else "e"
    return {"tailport": f"s{side}", "headport": f"n{side}"}


def _below_the_row(tail: Rectangle, head: Rectangle) -> dict[str, str]:
    """A straight arrow would seem to start from the last node that it passes behind."""
    ahead = 1 if head.x > tail.x else -1
    y = -(tail.y + tail.height / 2)
    start = tail.x + ahead * tail.width * 0.4
    end = head.x - ahead * head.width * 0.4
    points = [(start, 0), (start + 25 * ahead, 15), (end - 25 * ahead, 15), (end - 7 * ahead, 5)]
    return {"pos": f"e,{end},{y} " + " ".join(f"{x},{y - down}" for x, down in points)}


def _graph(boxes: dict[Prefix, Rectangle], names: dict[Prefix, str], *, routed: bool) -> list[str]:
    return [
        _statement("graph", notranslate="true", splines="true" if routed else "line", esep="+6"),
        _statement("node", shape="box", fixedsize="true", label=""),
        *(
            _statement(
                names[prefix],
                pos=f"{box.x:.1f},{-box.y:.1f}",
                width=f"{box.width / POINTS_PER_INCH:.4f}",
                height=f"{box.height / POINTS_PER_INCH:.4f}",
            )
            for prefix, box in boxes.items()
        ),
    ]


def _statement(subject: str, **attributes: str) -> str:
    """One statement in DOT. No user's text comes here, so nothing needs escaping."""
    listed = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f"{subject} [{listed}]"


def _drawn(graph: list[str]) -> list[tuple[list[Point], list[Point]]]:
    """Each edge's Bézier points and arrowhead, in the order of their ids."""
    drawn = json.loads(engine("\n".join(["digraph {", *graph, "}"])))
    edges = sorted(drawn.get("edges", []), key=lambda edge: int(edge["id"]))
    return [(_points(edge, "_draw_"), _points(edge, "_hdraw_")) for edge in edges]


def _points(edge: dict[str, Any], part: str) -> list[Point]:
    shapes = (op["points"] for op in edge.get(part, []) if "points" in op)
    return [(round(x, 1), round(-y, 1)) for x, y in next(shapes, [])]


def _path(points: list[Point], command: str) -> str:
    pairs = [f"{x} {y}" for x, y in points]
    return f"M{pairs[0]}{command}{' '.join(pairs[1:])}" if pairs else ""
