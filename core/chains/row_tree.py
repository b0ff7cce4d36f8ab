"""The probability tree that a fitted chain gives to one row."""

import math
import operator
from collections.abc import Sequence
from itertools import product
from typing import Any

from core.chains.cascade import Cascade
from core.chains.links import Rows
from core.tree import BaseTree, LogEdges, Prefix


class RowTree(BaseTree):
    """It remembers nothing, so that no search is warmed by an earlier one.

    Level j holds column `order[j]`, whose values are `classes[order[j]]`.
    """

    def __init__(
        self, cascade: Cascade, row: Rows, order: Sequence[int], classes: Sequence[Any]
    ) -> None:
        self._cascade, self._row, self._order, self._classes = cascade, row, order, classes
        self.depth = len(order)

    def probabilities(self, prefix: Prefix) -> tuple[float, ...]:
        return tuple(map(math.exp, self.log_edges([self.node(prefix, inner=True)])[0]))

    def has_values(self, prefix: Prefix) -> bool:
        return all(map(operator.lt, prefix, self.arities))

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return self._cascade.links[len(prefixes[0])].log_edges(self._row, prefixes)

    @property
    def arities(self) -> Sequence[int]:
        return self._cascade.coding.arities

    @property
    def monotone(self) -> Sequence[bool]:
        return self._cascade.extremes.monotone

    def candidates(self, prefix: Prefix, level: int) -> list[Prefix]:
        if self.monotone[level]:
            return self._cascade.extremes.prefixes(prefix, level)
        return [prefix + rest for rest in product(*map(range, self.arities[len(prefix) : level]))]

    def level_maxima(self, prefix: Prefix, stop: int) -> tuple[float, list[bytes]] | None:
        extremes = self._cascade.extremes
        if not extremes.vectorised:
            return None
        return extremes.level_maxima(self._row.scores[0], prefix, stop)

    def labels(self, prefix: Prefix) -> tuple[Any, ...]:
        by_column = sorted(zip(self._order, prefix, strict=True))
        return tuple(self._classes[column].item(value) for column, value in by_column)
