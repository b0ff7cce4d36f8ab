"""A step as DOT with real labels, for Graphviz to lay out."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import graphviz

from explorer.exports.markup import as_text, pieces
from explorer.exports.palette import COLOURS
from explorer.exports.still import Still
from explorer.scene.states import EDGE_ROLES, FLAGS, MARKS, STATES, Pen

_FONT = {"fontname": "Helvetica", "fontsize": "12"}
_TINT_SIGNS = {"violation": "!", "unjustified": "?"}
_FILL_OPACITY = "28"  # in hexadecimal
_OPEN = {"style": "rounded,filled", "fillcolor": COLOURS["line"], "penwidth": "3"}


def dot(stills: Sequence[Still]) -> str:
    graph = graphviz.Digraph(
        "search",
        graph_attr={"ordering": "out", "newrank": "true", **_FONT},
        node_attr={"shape": "box", "margin": "0.05", **_FONT},
        edge_attr={"dir": "none", **_FONT},
    )
    for number, still in enumerate(stills):
        with graph.subgraph(name=f"cluster_{number}") as pane:
            title = f"<{_marked(still.title)}>" if still.shows("title") else ""
            pane.attr(label=title, peripheries="0")
            _pane(pane, still, f"p{number}")
    return str(graph.source)


def _pane(graph: Any, still: Still, tag: str) -> None:
    nodes = still.tree["nodes"]
    drawn_edges = set(still.edges)
    levels = defaultdict[int, list[str]](list)
    for index in sorted(still.cards, key=lambda index: nodes[index]["x"]):
        name = f"{tag}n{index}"
        levels[nodes[index]["level"]].append(name)
        look = _OPEN if still.is_open(index) else _node_look(still.states[index])
        graph.node(name, _label(still, index), **look)
        edge = nodes[index]["edge"]
        if edge and index in drawn_edges:
            label = f"< {_text(still.value(index, 'edge'))} >" if still.shows("edges") else None
            mark = MARKS.get(still.marks.get(index, "").lower())
            look = _line(mark[1] if mark else EDGE_ROLES[still.role(index)])
            graph.edge(f"{tag}n{edge['parent']}", name, label, **look)
    for arrow in still.arrows():
        if arrow["kind"] == "meets":
            tail, head = (f"{tag}n{end}" for end in arrow["ends"])
            graph.edge(tail, head, dir="forward", constraint="false", **_line(EDGE_ROLES["merged"]))
    for level, members in levels.items():
        title = f"<{_text(still.tree['levels'][level][0])} >"
        with graph.subgraph(graph_attr={"rank": "same"}) as row:
            row.node(f"{tag}l{level}", title, shape="plain", fontcolor=COLOURS["quiet"])
            for member in members:
                row.node(member)
    for upper, lower in pairwise(sorted(levels)):
        graph.edge(f"{tag}l{upper}", f"{tag}l{lower}", style="invis")


def _label(still: Still, index: int) -> str:
    name = f"<B>{_text(still.value(index, 'name'))}</B>"
    alert = _TINT_SIGNS.get(still.tint(index), "")
    signs = [STATES[still.states[index]].sign, *(FLAGS[flag].sign for flag in still.flags(index))]
    rows = [_wide_row(" ".join(filter(None, [alert, name, *signs])))]
    if detail := still.value(index, "detail"):
        rows.append(_wide_row(_text(detail)))
    for key, symbol, in_use in still.pane["numbers"][still.tree["nodes"][index]["kind"]]:
        band = f' BGCOLOR="{COLOURS["in-use"]}"' if in_use else ""
        start = f'<TD ALIGN="LEFT"{band}>'
        value = _text(still.value(index, key))
        rows.append(f"<TR>{start}{_marked(symbol)} </TD>{start}{value}</TD></TR>")
    if index in still.tags:
        rows.append(_wide_row(f"<I>{_text(still.tags[index])}</I>"))
    return f'<<TABLE BORDER="0" CELLSPACING="0">{"".join(rows)}</TABLE>>'


def _wide_row(content: str) -> str:
    return f'<TR><TD COLSPAN="2">{content}</TD></TR>'


def _node_look(name: str) -> dict[str, str]:
    state = STATES[name]
    styles = ["rounded", "filled"] if state.filled else ["rounded"]
    look = _line(state.pen, *styles)
    look["fillcolor"] = look["color"] + _FILL_OPACITY
    look["peripheries"] = "2" if name == "answer" else "1"
    return look


def _line(pen: Pen, *styles: str) -> dict[str, str]:
    style = ",".join([*styles, pen.line])
    return {"color": COLOURS[pen.colour], "penwidth": str(pen.width), "style": style}


def _text(text: str) -> str:
    # Graphviz reads \N and its like even inside an HTML label.
    return as_text(text).replace("\\", "\\\\")


def _marked(text: str) -> str:
    marked = ""
    for run, sub, sup in pieces(text):
        marked += _text(run)
        if sub:
            marked += f"<SUB>{sub}</SUB>"
        if sup:
            marked += f"<SUP>{sup}</SUP>"
    return marked
