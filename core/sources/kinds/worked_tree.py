"""The trees that the paper and Read's slides work by hand."""

from dataclasses import dataclass
from typing import ClassVar

from core.searching.own_trees import TableTree
from core.searching.tree_text import parse_table
from core.sources.source import TableSource

PAPER_TREE = "paper-tree"
EDGES = {
    PAPER_TREE: "0.6_0.8_0.6_0.9_0.6_0.9_0.5",
    "greedy-trap": "0.6_0.8_0.3_0.5_0.1_0.6_0.5",
}


@dataclass(frozen=True)
class WorkedTree(TableSource):
    names: ClassVar = {
        PAPER_TREE: "The worked tree of the paper’s Figures 2 to 4.",
        "greedy-trap": "The tree from Read’s slides on which greedy search misses the optimum.",
    }

    def table(self) -> TableTree:
        return parse_table(EDGES[self.name])
