"""A search problem of one's own, typed into a small text file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from core.catalogue import GRAPH_METHOD
from core.progress import Progress, silent
from core.sources.graph_files import is_graph_file
from core.sources.problem import Problem, SingleTree
from core.sources.source import Source

if TYPE_CHECKING:
    from core.sources.resources import Resources

SMALL_UP_TO = 60  # edges; beyond that, a method that tries every path may take seconds


@dataclass(frozen=True)
class GraphSource(Source):
    names: ClassVar = {
        "romania.graph": "The road map of Russell and Norvig’s textbook, with straight-line "
        "distances as h.",
        "detour.graph": "Five places, and an admissible h that misleads graph search.",
    }
    rank = 30
    usual_method = GRAPH_METHOD
    usual_rival = "uniform-cost"
    shares_methods = False
    inputs: ClassVar[tuple[str, ...]] = ()  # rules are about labels, and a graph has none

    @classmethod
    def claims(cls, name: str) -> bool:
        return is_graph_file(name)

    @classmethod
    def called(cls) -> list[str]:
        return ["a graph"]

    @classmethod
    def offered(cls, resources: "Resources") -> Mapping[str, str]:
        own = dict.fromkeys(resources.own_graphs(), "")
        return own | {name: about for name, about in cls.names.items() if name not in own}

    def check(self, resources: "Resources") -> None:
        resources.graph_file(self.name)

    def has_table(self, resources: "Resources") -> bool:
        return True

    def open(self, resources: "Resources", progress: Progress = silent) -> Problem:
        tree, question = resources.graph(self.name)
        edges = sum(map(len, tree.graph.ways))
        return SingleTree(tree, question=question, slow=edges > SMALL_UP_TO)
