"""One pane of a scene at one step: the counterpart of the player's `Snapshot`."""

from bisect import bisect_left
from functools import cached_property

from explorer.scene.types import Arrow, Pane, Scene, Shape


def position_of(scene: Scene, step: int | None) -> int:
    """The slider's position for `step`, or for the next step that is drawn. None is the end."""
    last = len(scene["steps"]) - 1
    return last if step is None else min(last, bisect_left(scene["steps"], step))


class Still:
    def __init__(self, scene: Scene, pane: Pane, position: int) -> None:
        self.scene, self.tree, self.pane = scene, scene["tree"], pane
        self.finished = position >= len(pane["frames"]) - 1
        self.frame = pane["frames"][min(position, len(pane["frames"]) - 1)]
        self.focus: int = pane["answer"] if self.finished else self.frame["current"] or 0
        self.path = self._path_to(self.focus)
        self.better = self._path_to(pane["better"] if self.finished else None)

    @classmethod
    def at(cls, scene: Scene, step: int | None) -> list["Still"]:
        """A still for each of the scene's panes."""
        return [cls(scene, pane, position_of(scene, step)) for pane in scene["panes"]]

    def _path_to(self, node: int | None) -> set[int]:
        path = set()
        while node is not None:
            path.add(node)
            edge = self.tree["nodes"][node]["edge"]
            node = edge["parent"] if edge else None
        return path

    @cached_property
    def states(self) -> dict[int, str]:
        """The state of each node that is visible at this step."""
        states: dict[int, str] = {}
        for node, taken in enumerate(self.pane["states"]):
            so_far = [state for step, state in taken if step <= self.frame["step"]]
            if so_far or self.scene["whole"] or node in self.better:
                states[node] = so_far[-1] if so_far else "unreached"
        if self.finished or self.frame["current"] is not None:
            states[self.focus] = "answer" if self.finished else "current"
        return states

    def role(self, node: int) -> str:
        """How the edge that leads to `node` is drawn."""
        if node in self.path:
            return "answer" if self.finished else "current"
        if node in self.better:
            return "better"
        return "unreached" if self.states[node] in ("unreached", "ruled-out") else "plain"

    def value(self, node: int, key: str) -> str:
        """A node's name, its detail, the label of its edge, or one of its numbers."""
        own = self.tree["nodes"][node]
        texts = {"name": own["name"], "detail": own["detail"]}
        texts["edge"] = own["edge"]["label"] if own["edge"] else ""
        for step, changed in self.pane["groups"].get(str(node), ()):
            texts |= changed if step <= self.frame["step"] else {}
        return texts[key] if key in texts else self.pane["values"][key][node]

    def picture(self, node: int) -> list[Shape]:
        if (picture := self.tree["picture"]) is None:
            return []
        return [
            *picture["ground"],
            *(picture["marks"][n] for n in self.tree["nodes"][node]["marks"]),
        ]

    def shows(self, part: str) -> bool:
        return part not in self.scene["hidden"]

    def arrows(self) -> list[Arrow]:
        step = self.frame["step"]
        return [a for a in self.pane["arrows"] if a["step"] <= step < (a["until"] or step + 1)]

    @property
    def title(self) -> str:
        title = f"{self.pane['title']}, step {self.frame['step']:,}"
        title += ", in −ln costs" * bool(self.scene["costs"])
        return ". ".join(filter(None, [title, self.scene["given"]]))
