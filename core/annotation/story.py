"""What became of one node in a search."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from core.searching.events import Others
from core.searching.nodes import Node

State = Literal["unreached", "queued", "expanded", "pruned", "merged", "ruled-out"]


@dataclass(eq=False)
class Story:
    """The states that a node went through, each with the step at which it began.

    With `others`, it is about all the uncreated children of a wide node.
    """

    node: Node
    states: list[tuple[int, State]] = field(default_factory=list)
    others: Others | None = None

    @property
    def state(self) -> State | None:
        return self.states[-1][1] if self.states else None

    @property
    def drawn(self) -> list[tuple[int, State]]:
        """`states` for the picture, where a node stays visited or pruned when a search restarts."""
        found = self.states[:1]
        visited = False
        for (_, before), (step, state) in pairwise(self.states):
            visited = visited or (before == "expanded" and self.others is None)
            if state != "unreached":
                found.append((step, state))
            elif before == "queued":
                found.append((step, "expanded" if visited else "pruned"))
        return found
