"""A step as DOT with real labels, for Graphviz to lay out."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from typing import Any

import graphviz

from explorer.exports import palette
from explorer.exports.palette import EDGES, NODES, Pen
from explorer.exports.still import Still, pieces, printable

_FONT = {"fontname": "Helvetica", "fontsize": "12"}


def dot(stills: Sequence[Still]) -> str:
    graph = graphviz.Digraph(
        "search",
        graph_attr={"ordering": "out", "newrank": "true", **_FONT},
        node_attr={"shape": "box", "margin": "0.05", **_FONT},
        edge_attr={"dir": "none", **_FONT},
    )
    for number, still in enumerate(stills):
        with graph.subgraph(name=f"cluster_{number}") as pane:
            pane.attr(label=f"<{_marked(still.title)}>", peripheries="0")
            _pane(pane, still, f"p{number}")
    return str(graph.source)


def _pane(graph: Any, still: Still, tag: str) -> None:
    nodes, levels = still.tree["nodes"], defaultdict[int, list[str]](list)
    for index in sorted(still.states, key=lambda index: nodes[index]["x"]):
        node, pen = nodes[index], NODES[still.states[index]]
        levels[node["level"]].append(name := f"{tag}n{index}")
        look = _pen(pen, "rounded", "filled") | {"fillcolor": pen.fill}
        rings = 2 if still.states[index] == "answer" else 1
        graph.node(name, _label(still, index), peripheries=str(rings), **look)
        if edge := node["edge"]:
            label = f"< {_text(edge['label'])} >"
            graph.edge(f"{tag}n{edge['parent']}", name, label, **_pen(EDGES[still.role(index)]))
    for level, members in levels.items():
        title = f"<{_text(still.tree['levels'][level]['name'])} >"
        with graph.subgraph(graph_attr={"rank": "same"}) as row:
            row.node(f"{tag}l{level}", title, shape="plain", fontcolor=palette.QUIET)
            for member in members:
                row.node(member)
    for upper, lower in pairwise(sorted(levels)):
        graph.edge(f"{tag}l{upper}", f"{tag}l{lower}", style="invis")


def _label(still: Still, index: int) -> str:
    name = f"<B>{_text(still.tree['nodes'][index]['name'])}</B>"
    name = f"{name} ×" if still.states[index] == "pruned" else name
    name = f"! {name}" if still.pane["tints"].get(index) == "violation" else name
    rows = [f'<TR><TD COLSPAN="2">{name}</TD></TR>']
    for cell, value in still.cells(index):
        start = '<TD ALIGN="LEFT"' + f' BGCOLOR="{palette.IN_USE}"' * cell["inUse"] + ">"
        rows.append(f"<TR>{start}{_marked(cell['symbol'])} </TD>{start}{_text(value)}</TD></TR>")
    return f'<<TABLE BORDER="0" CELLSPACING="0">{"".join(rows)}</TABLE>>'


def _pen(pen: Pen, *styles: str) -> dict[str, str]:
    line = "solid" if not pen.dashes else "dotted" if pen is NODES["unreached"] else "dashed"
    return {"color": pen.colour, "penwidth": str(pen.width), "style": ",".join([*styles, line])}


def _text(text: str) -> str:
    # Graphviz reads \N and its like even inside an HTML label.
    return escape(printable(text)).replace("\\", "\\\\")


def _marked(text: str) -> str:
    return "".join(
        _text(run) + f"<SUB>{sub}</SUB>" * bool(sub) + f"<SUP>{sup}</SUP>" * bool(sup)
        for run, sub, sup in pieces(text)
    )
