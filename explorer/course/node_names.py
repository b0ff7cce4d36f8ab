"""What a student calls the nodes of an exercise."""

from collections import Counter
from collections.abc import Iterable

from core.searching.graph import Graph
from core.searching.prefixes import Prefix, spell, unspell

STOP = "stop"
ROOT = "root"
VIA = " via "


class NodeNames:
    """By their bits, as in 101."""

    def of(self, node: Prefix | None) -> str:
        """None, for no further node, is "stop"."""
        if node is None:
            return STOP
        return spell(node) or ROOT

    def node(self, name: str) -> Prefix | None:
        """None if an exercise's tree has no such node."""
        found = () if name == ROOT else unspell(name)
        return found if found is not None and all(value < 2 for value in found) else None


class PlaceNames(NodeNames):
    """By their places. Where the search reaches a place twice, as in "C via A"."""

    def __init__(self, graph: Graph, nodes: Iterable[Prefix]) -> None:
        self.graph = graph
        self._names: dict[Prefix, str] = {}
        ways_back = {node: self.path(node)[::-1] for node in nodes}
        length = 0
        while ways_back:
            length += 1
            names = {node: VIA.join(way[:length]) for node, way in ways_back.items()}
            counts = Counter(names.values())
            self._names |= {node: name for node, name in names.items() if counts[name] == 1}
            ways_back = {node: way for node, way in ways_back.items() if node not in self._names}
        self._nodes = {name: node for node, name in self._names.items()}

    def path(self, node: Prefix) -> list[str]:
        return [self.graph.names[place] for place in self.graph.route(node)]

    def of(self, node: Prefix | None) -> str:
        return STOP if node is None else self._names.get(node, "")

    def node(self, name: str) -> Prefix | None:
        return self._nodes.get(name)


def place_of(name: str) -> str:
    """A node's name without the way to it. On paper, a visit is written so."""
    return name.partition(VIA)[0]
