"""The row that the app opens on, stored so that it can be searched before any chain is fitted.

`python -m tests.opening` writes the file again.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from core.searching.linear_tree import LinearTree
from core.searching.sketch import Sketch
from core.searching.tree import BaseTree
from core.sources.problem import Problem
from explorer.scene.row import RowFacts

OPENING_FILE = Path(__file__).with_name("opening.json")


@dataclass(frozen=True)
class StoredRow(Problem):
    """One row of a linear chain. It has no tree for the other rows that are `held_out`."""

    index: int
    row_count: int
    """How many rows its data set has."""
    scores: list[float]
    weights: list[list[float]]
    looks: dict[str, Any]
    """The fields of the tree's outline."""
    facts: RowFacts
    """All but greedy's answer."""

    @property
    def instant(self) -> bool:
        return True

    def new_tree(self, row: int) -> BaseTree:
        if row != self.index:
            raise LookupError(f"Only row {self.index} is stored.")
        tree = LinearTree(self.scores, self.weights)
        tree.redraw(**self.looks)
        return tree


@cache
def opening_row() -> StoredRow:
    stored = json.loads(OPENING_FILE.read_bytes())
    stored["held_out"] = tuple(range(*stored["held_out"]))
    stored["looks"]["sketch"] = Sketch(**stored["looks"]["sketch"])
    stored["facts"] = RowFacts(**stored["facts"])
    return StoredRow(**stored)
