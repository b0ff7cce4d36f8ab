"""The player's light theme, for figures. Each state keeps a line of its own for grey-scale."""

from typing import NamedTuple

INK, QUIET, PAPER = "#1f2430", "#62666e", "#ffffff"
CURRENT, ANSWER, PRUNED, VISIT, LOOK = "#1565c0", "#087a55", "#b3261e", "#c2570a", "#7b3fb3"
IN_USE = "#ffe9a3"
TINTS = {"violation": PRUNED, "exact": "#a1ccbe", "near": "#dcece7", "loose": "#f2dac9"}


class Pen(NamedTuple):
    colour: str
    width: float
    dashes: str = ""
    fill: str = PAPER


NODES = {
    "unreached": Pen("#93969c", 1.2, "1.5 3"),
    "queued": Pen(CURRENT, 1.8, "7 4"),
    "expanded": Pen(QUIET, 1.4, fill="#e9e9ea"),
    "pruned": Pen(PRUNED, 1),
    "current": Pen(CURRENT, 4, fill="#d7e5f4"),
    "answer": Pen(ANSWER, 1.8, fill="#d5e8e2"),
}
ARROW = Pen(VISIT, 2.4, "0.1 5")
EDGES = {
    "unreached": Pen("#d0d2d5", 1.3),
    "plain": Pen("#8b8d93", 1.3),
    "current": Pen(CURRENT, 3),
    "answer": Pen(ANSWER, 3),
    "better": Pen(LOOK, 2.2, "6 5"),
}
