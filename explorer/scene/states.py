"""The states of a node and the roles of an edge.

To add one, give it a line here and a look in `player/tree/tree.css`. The player, the legend and
every export then know it.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Pen:
    """A line, for the formats that take no style sheet. `colour` is a name in `palette.css`."""

    colour: str
    width: float
    line: Literal["solid", "dashed", "dotted"] = "solid"


@dataclass(frozen=True)
class NodeState:
    """`words` name it in the legend. `edge` is the role of the edge to such a node.

    `pen`, `filled` and `sign` draw it in the formats that take no style sheet.
    """

    words: str
    pen: Pen
    edge: str = "plain"
    filled: bool = False
    sign: str = ""


_FAINT = Pen("line", 1.2, "dotted")

# In the order of the legend.
STATES = {
    "current": NodeState("current", Pen("current", 3), filled=True),
    "queued": NodeState("queued", Pen("current", 1.8, "dashed")),
    "expanded": NodeState("expanded", Pen("quiet", 1.4), filled=True),
    "pruned": NodeState("pruned", Pen("pruned", 1), sign="×"),
    "merged": NodeState("merged", Pen("pruned", 1, "dashed"), edge="merged", sign="↣"),
    "ruled-out": NodeState("ruled out", _FAINT, edge="unreached"),
    "answer": NodeState("answer", Pen("answer", 2), filled=True),
    "unreached": NodeState("not reached", _FAINT, edge="unreached"),
}

EDGE_ROLES = {
    "plain": Pen("quiet", 1.4),
    "unreached": _FAINT,
    "merged": Pen("pruned", 1.2, "dashed"),
    "current": Pen("current", 3),
    "answer": Pen("answer", 2),
    "asked": Pen("current", 2.6, "dotted"),
    "better": Pen("answer", 2.2, "dashed"),
    "greedy": Pen("quiet", 2.4, "dashed"),
}

# The edges that an open node's heuristic read. `types.py` explains these letters.
MARKS = {
    "n": ("read", Pen("look", 4.5)),
    "i": ("inherited", Pen("quiet", 3.5, "dashed")),
    "o": ("overlooked", Pen("pruned", 6, "dashed")),
    "b": ("unread", Pen("answer", 2.2, "dashed")),
}


@dataclass(frozen=True)
class Flag:
    """Something that a node can be in any state. Without `words`, the legend leaves it out."""

    words: str = ""
    sign: str = ""


FLAGS = {
    "better": Flag("better leaf", "☆"),
    "only": Flag("visited only here", "◆"),
    "more": Flag("has more below"),
    "greedy": Flag(),  # it has a tag instead
}
