"""A tree that a plug-in has made."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.errors import InputError
from core.progress import Progress, silent
from core.searching.graph_tree import GraphTree
from core.searching.tree import Tree
from core.sources.names import PLUGIN_TREE
from core.sources.problem import Problem, SingleTree
from core.sources.source import Source

if TYPE_CHECKING:
    from core.sources.resources import Resources


@dataclass(frozen=True)
class PluginTree(Source):
    """Its name is "tree:" and that of the variable which holds it."""

    rank = 5
    shares_methods = False

    @classmethod
    def claims(cls, name: str) -> bool:
        return name.startswith(PLUGIN_TREE)

    @classmethod
    def called(cls) -> list[str]:
        return ["a plug-in's tree"]

    @classmethod
    def offered(cls, resources: "Resources") -> Mapping[str, str]:
        return dict.fromkeys(resources.own_trees(), "")

    def check(self, resources: "Resources") -> None:
        self._tree(resources)

    def has_table(self, resources: "Resources") -> bool:
        tree = resources.own_trees().get(self.name)
        return isinstance(tree, GraphTree) and bool(tree.graph.log_h)

    def open(self, resources: "Resources", progress: Progress = silent) -> Problem:
        return SingleTree(self._tree(resources), slow=True)

    def _tree(self, resources: "Resources") -> Tree:
        trees = resources.own_trees()
        if self.name not in trees:
            hint = "Start with its file (--plugin FILE.py)."
            if trees:
                hint = f"They have {', '.join(trees)}."
            raise InputError(f"The plug-ins have no {self.name!r:.60}. {hint}")
        return trees[self.name]
