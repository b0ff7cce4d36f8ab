"""One node of a larger tree with only what its heuristic read, as in the paper's Figure 3."""

from collections import defaultdict
from functools import cached_property

from explorer.exports.open_node import OpenNode
from explorer.exports.still import Still
from explorer.scene.geometry import GAP
from explorer.scene.types import Arrow, Pane, Scene, TreeNode


class Alone(Still):
    """It closes the gaps that the other nodes leave."""

    def __init__(self, scene: Scene, pane: Pane, position: int, opened: OpenNode) -> None:
        super().__init__(scene, pane, position, opened=opened)
        self._nodes = [node.copy() for node in self.tree["nodes"]]
        self._children = defaultdict[int, list[int]](list)
        for index in sorted(self.pointed_at, key=lambda it: self._nodes[it]["x"]):
            if edge := self._nodes[index]["edge"]:
                self._children[edge["parent"]].append(index)
        self._top = 0
        while self._top != opened.node and self._only_leads_on(self._top):
            [self._top] = self._children[self._top]
        self._place()
        self.tree = {**self.tree, "nodes": self._nodes}

    def _only_leads_on(self, node: int) -> bool:
        children = self._children[node]
        return len(children) == 1 and children[0] not in self.marks

    @cached_property
    def cards(self) -> list[int]:
        """From the top down, and from left to right below each node."""
        found, waiting = [], [self._top]
        while waiting:
            found.append(waiting.pop())
            waiting += reversed(self._children[found[-1]])
        return found

    @cached_property
    def edges(self) -> list[int]:
        return self.cards[1:]

    def arrows(self) -> list[Arrow]:
        return []

    def _place(self) -> None:
        """The lowest nodes stand side by side, and each other one midway above its children."""
        nodes = self._nodes
        room = max(nodes[index]["width"] for index in self.cards) + GAP
        lowest = (index for index in self.cards if not self._children[index])
        for place, index in enumerate(lowest):
            nodes[index]["x"] = (place + 0.5) * room
        for index in reversed(self.cards):
            if children := [nodes[child] for child in self._children[index]]:
                nodes[index]["x"] = (children[0]["x"] + children[-1]["x"]) / 2
                for child in children:
                    _join(nodes[index], child)


def _join(parent: TreeNode, child: TreeNode) -> None:
    """A straight edge, with its label halfway."""
    assert child["edge"] is not None
    x1, y1 = parent["x"], parent["y"] + parent["height"] / 2
    x2, y2 = child["x"], child["y"] - child["height"] / 2
    path = f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"
    child["edge"] = {**child["edge"], "path": path, "x": (x1 + x2) / 2, "y": (y1 + y2) / 2}
