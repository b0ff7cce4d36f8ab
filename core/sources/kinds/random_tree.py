"""A small tree for each seed."""

from dataclasses import dataclass
from typing import ClassVar

from core.searching.own_trees import TableTree
from core.sources.fair_trees import random_tree
from core.sources.source import TableSource


@dataclass(frozen=True)
class RandomTree(TableSource):
    names: ClassVar = {
        "random": "A small tree for each seed, fair to work by hand, on which greedy search goes "
        "wrong."
    }
    rank = 21

    def table(self) -> TableTree:
        return random_tree(self.seed)
