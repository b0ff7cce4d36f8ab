"""The tree as a Graphviz graph: boxes at tidy positions, joined by Graphviz's curves."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import graphviz
import pygraphviz

from core.tree import Prefix

# Routing arrows round the nodes took 0.16 s for 61 nodes, and over a minute for 801.
ROUTED_UP_TO = 40
POINTS_PER_INCH = 72

_GRAPHVIZ = threading.Lock()  # the library keeps global state

Hop = tuple[Prefix, Prefix]
Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    """A node's centre and size. y grows downwards."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Curve:
    """SVG path data for a line and for its arrowhead; and its two ends, unless it was routed."""

    line: str
    head: str
    straight: list[Point] | None


def draw(boxes: dict[Prefix, Box], hops: Sequence[Hop]) -> tuple[dict[Prefix, Curve], list[Curve]]:
    """The edge that leads to each node, and an arrow for each hop."""
    names = {prefix: f"n{index}" for index, prefix in enumerate(boxes)}
    children = [prefix for prefix in boxes if prefix]
    tree = _graph(boxes, names, routed=False)
    for index, prefix in enumerate(children):
        tree.edge(f"{names[prefix[:-1]]}:s", f"{names[prefix]}:n", id=str(index), dir="none")
    visits = _graph(boxes, names, routed=len(boxes) <= ROUTED_UP_TO)
    for index, (tail, head) in enumerate(hops):
        ports = _ports(boxes[tail], boxes[head]) if head[:-1] == tail else {}
        visits.edge(names[tail], names[head], id=str(index), arrowsize="0.8", **ports)
    return dict(zip(children, _curves(tree), strict=True)), _curves(visits) if hops else []


def _ports(parent: Box, child: Box) -> dict[str, str]:
    """Corner to corner on the outer side, so that the arrow runs beside the edge."""
    side = "w" if child.x < parent.x else "e"
    return {"tailport": f"s{side}", "headport": f"n{side}"}


def _graph(boxes: dict[Prefix, Box], names: dict[Prefix, str], *, routed: bool) -> Any:
    graph = graphviz.Digraph(
        graph_attr={"notranslate": "true", "splines": "true" if routed else "line", "esep": "+6"},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
    )
    for prefix, box in boxes.items():
        graph.node(
            names[prefix],
            pos=f"{box.x:.1f},{-box.y:.1f}",
            width=f"{box.width / POINTS_PER_INCH:.4f}",
            height=f"{box.height / POINTS_PER_INCH:.4f}",
        )
    return graph


def _curves(graph: Any) -> list[Curve]:
    with _GRAPHVIZ:
        placed = pygraphviz.AGraph(string=graph.source)
        placed.has_layout = True  # keep our positions
        drawn = json.loads(placed.draw(format="json"))
    curves = []
    for edge in sorted(drawn.get("edges", []), key=lambda edge: int(edge["id"])):
        line, head = _points(edge, "_draw_"), _points(edge, "_hdraw_")
        straight = [line[0], line[-1]] if line and drawn["splines"] == "line" else None
        curves.append(Curve(_path(line, "C"), _path(head, "L"), straight))
    return curves


def _points(edge: dict[str, Any], part: str) -> list[Point]:
    shapes = (op["points"] for op in edge.get(part, []) if "points" in op)
    return [(round(x, 1), round(-y, 1)) for x, y in next(shapes, [])]


def _path(points: list[Point], command: str) -> str:
    pairs = [f"{x} {y}" for x, y in points]
    return f"M{pairs[0]}{command}{' '.join(pairs[1:])}" if pairs else ""
