"""One pane of a scene at one step: the counterpart of the player's `Snapshot`."""

import re
from bisect import bisect_left
from functools import cached_property

from explorer.scene.geometry import Json

_MARKS = re.compile(r"(`[^`]+`|\bh_n?l\b(?!\()(?:\^\w+)?)")


class Still:
    def __init__(self, scene: Json, pane: Json, position: int) -> None:
        self.tree, self.pane, self._whole = scene["tree"], pane, scene["whole"]
        self.finished = position >= len(pane["frames"]) - 1
        self.frame = pane["frames"][min(position, len(pane["frames"]) - 1)]
        self.focus: int = pane["answer"] if self.finished else self.frame["current"] or 0
        self.path = self._path_to(self.focus)
        self.better = self._path_to(pane["better"] if self.finished else None)

    @classmethod
    def at(cls, scene: Json, step: int | None) -> list["Still"]:
        """Each pane at `step`, or at the next that is drawn; for None, at the end."""
        position = len(scene["steps"]) if step is None else bisect_left(scene["steps"], step)
        return [cls(scene, pane, position) for pane in scene["panes"]]

    def _path_to(self, node: int | None) -> set[int]:
        path = set()
        while node is not None:
            path.add(node)
            edge = self.tree["nodes"][node]["edge"]
            node = edge and edge["parent"]
        return path

    @cached_property
    def states(self) -> dict[int, str]:
        """Of the nodes that show."""
        states = {}
        for node, taken in enumerate(self.pane["states"]):
            so_far = [state for step, state in taken if step <= self.frame["step"]]
            if so_far or self._whole or node in self.better:
                states[node] = so_far[-1] if so_far else "unreached"
        if self.finished or self.frame["current"] is not None:
            states[self.focus] = "answer" if self.finished else "current"
        return states

    def role(self, node: int) -> str:
        """Of the edge that leads to `node`."""
        if node in self.path:
            return "answer" if self.finished else "current"
        if node in self.better:
            return "better"
        return "unreached" if self.states[node] == "unreached" else "plain"

    def cells(self, node: int) -> list[tuple[Json, str]]:
        leaf = self.tree["nodes"][node]["level"] == len(self.tree["levels"]) - 1
        cells = self.pane["leafCells" if leaf else "cells"]
        return [(cell, self.pane["values"][cell["key"]][node]) for cell in cells]

    def arrows(self) -> list[Json]:
        step = self.frame["step"]
        return [a for a in self.pane["arrows"] if a["step"] <= step < (a["until"] or step + 1)]

    @property
    def title(self) -> str:
        return f"{self.pane['title']}, step {self.frame['step']:,}"


def pieces(text: str) -> list[tuple[str, str, str]]:
    """Our own marked text as runs, each with its subscript and superscript."""
    runs = []
    for index, piece in enumerate(_MARKS.split(text)):
        if index % 2 and not piece.startswith("`"):
            letter, sub, sup = [*re.split("[_^]", piece), ""][:3]
            runs.append((letter, sub, sup))
        else:
            runs.append((piece.strip("`") if index % 2 else piece, "", ""))
    return runs


def printable(text: str) -> str:
    """Without the control characters that XML has no way to hold."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)
