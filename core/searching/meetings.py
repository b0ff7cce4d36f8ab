"""Of the nodes that have one state, keeping only the best."""

from collections.abc import Hashable

from core.searching.nodes import Node, exceeds
from core.searching.run import Run


class Meetings:
    """The node that stands for each state. In a tie, the earlier one stays.

    Unless it `reopens` states, a visited node stays too, even if a better way there turns up.
    """

    def __init__(self, run: Run, *, reopens: bool) -> None:
        self._run = run
        self._reopens = reopens
        self._kept: dict[Hashable, Node] = {}

    def meet(self, node: Node) -> None:
        """If an earlier node has this one's state, merge one of the two into the other."""
        state = self._run.state(node)
        earlier = self._kept.setdefault(state, node)
        if earlier is node:
            return
        if exceeds(node.log_g, earlier.log_g) and (self._reopens or not earlier.visited):
            self._kept[state] = node
            if not earlier.visited:
                self._run.merge(earlier, into=node)
        else:
            self._run.merge(node, into=earlier)
