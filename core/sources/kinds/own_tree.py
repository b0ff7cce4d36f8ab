"""A small tree whose probabilities the user sets."""

from dataclasses import dataclass
from typing import ClassVar

from core.searching.tree_text import SmallTree, parse_tree
from core.sources.kinds.worked_tree import EDGES, PAPER_TREE
from core.sources.parameters import parameter
from core.sources.source import TableSource

OWN_TREE = "own-tree"


@dataclass(frozen=True)
class OwnTree(TableSource):
    # The app's Edit button sets it, so it needs no control of its own.
    tree: str = parameter(
        "",
        "Tree",
        "The tree’s probabilities, or its scores and weights.",
        typed="such as 0.6_0.8_0.3 or linear:0.5_-1,2, as in a link",
        menu=None,
    )

    names: ClassVar = {OWN_TREE: "A small tree whose probabilities you set."}
    rank = 22
    question = "Made-up questions whose odds you set (1 is yes): which answers are likeliest?"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.table()  # refuses a text that spells no tree

    def table(self) -> SmallTree:
        return parse_tree(self.tree or EDGES[PAPER_TREE])
