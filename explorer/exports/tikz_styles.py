"""The styles of a TikZ picture. `docs/reference/exports.md` tells authors their names."""

import re
from collections.abc import Iterator

from explorer.exports.palette import COLOURS
from explorer.scene.states import EDGE_ROLES, MARKS, STATES, Pen

UNIT = 0.72
"""Points to a pixel. The nodes' 14 pixels of text then leave a little room round 10 points."""

_LINES = {"solid": "solid", "dashed": "dashed", "dotted": "densely dotted"}
_OF_STATES = {
    "pruned": "sharp corners, text=pcc-quiet",
    "merged": "text=pcc-quiet",
    "ruled-out": "fill=pcc-rule",
    "unreached": "text=pcc-ink!60!pcc-paper",
}


def _drawn(pen: Pen) -> str:
    return f"draw=pcc-{pen.colour}, line width={pen.width * UNIT:.2g}pt, {_LINES[pen.line]}"


def _state(name: str) -> str:
    state = STATES[name]
    parts = [_drawn(state.pen)]
    if state.filled:
        parts.append(f"fill=pcc-{state.pen.colour}!15!pcc-paper")
    if name in _OF_STATES:
        parts.append(_OF_STATES[name])
    return ", ".join(parts)


STYLES = {
    "node": "draw=pcc-line, fill=pcc-paper",
    **{name: _state(name) for name in STATES},
    "better": "text=pcc-ink",
    "greedy": "draw=pcc-ink, line width=1.3pt, text=pcc-ink",
    "only": "fill=pcc-visit!17!pcc-paper",
    "open": "fill=pcc-ink, text=pcc-paper",
    "answer ring": "draw=pcc-answer, line width=1.3pt",
    "better ring": "draw=pcc-answer, line width=1.4pt, dashed",
    "violation": "fill=pcc-pruned",
    "unjustified": "fill=pcc-pruned!20!pcc-paper, draw=pcc-pruned",
    "exact": "fill=pcc-answer!38!pcc-paper",
    "near": "fill=pcc-answer!14!pcc-paper",
    "loose": "fill=pcc-ink!24!pcc-paper",
    "proven": "fill=pcc-paper, draw=pcc-answer",
    "sign": "line width=1.2pt, line cap=round, line join=round",
    "rule": "draw=pcc-rule",
    "band": "fill=pcc-in-use",
    "name": r"font=\bfseries",
    "in use": r"font=\bfseries\boldmath, text=pcc-ink",
    "edge": "line cap=round, line join=round",
    **{f"{role} edge": _drawn(pen) for role, pen in EDGE_ROLES.items()},
    **{f"{name} edge": f"{_drawn(pen)}, line cap=butt" for name, pen in MARKS.values()},
    "label": "fill=pcc-paper",
    "factor": r"fill=pcc-in-use, draw=pcc-quiet, font=\bfseries\boldmath",
    "visit": "color=pcc-visit, line width=1.7pt, line cap=round, dash pattern=on 0pt off 3.6pt",
    "meets": "color=pcc-pruned, line width=1.3pt",
    "tag": r"font=\bfseries, fill=pcc-paper, inner sep=1pt, rounded corners=2pt",
    "title": r"font=\bfseries\boldmath",
    "sentence": "",
    "level": "text=pcc-quiet",
    "legend": "text=pcc-quiet",
    "text": "draw=none, fill=none, sharp corners",
}
"""A node's text takes the node's styles too, and then "text", which leaves only the letters."""


def colours(source: str) -> Iterator[str]:
    """Those that the source uses, unless the document has defined them."""
    for name, code in COLOURS.items():
        if re.search(rf"pcc-{name}(?![\w-])", source):
            yield rf"\providecolor{{pcc-{name}}}{{HTML}}{{{code[1:].upper()}}}"


def defaults(used: set[str]) -> Iterator[str]:
    """Each goes in front of the document's own style of that name, which so has the last word."""
    return (f"pcc {name}/.prefix style={{{it}}}" for name, it in STYLES.items() if name in used)
