"""The probability tree that a fitted chain gives to one row."""

import math
import operator
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

from core.chains.cascade import Cascade
from core.chains.links.link import Rows
from core.search.tree import BaseTree, LogEdges, Prefix


class ChainLabels(NamedTuple):
    """`names` go by column, if Y had any; `order` and `values` by level."""

    names: list[str] | None
    order: list[int]
    values: list[list[Any]]


class RowTree(BaseTree):
    """It remembers nothing, so that no search is warmed by an earlier one."""

    def __init__(self, cascade: Cascade, row: Rows, labels: ChainLabels) -> None:
        self._cascade, self._row, self._labels = cascade, row, labels
        self.depth = len(labels.order)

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
    def quick(self) -> bool:
        """Whether every link is read from its parameters."""
        return self._cascade.quick

    @property
    def monotone(self) -> Sequence[bool]:
        return self._cascade.extremes.monotone

    def candidates(self, prefix: Prefix, level: int) -> list[Prefix]:
        if self.monotone[level]:
            return self._cascade.extremes.prefixes(prefix, level)
        return [prefix + rest for rest in product(*map(range, self.arities[len(prefix) : level]))]

    def level_maxima(self, prefix: Prefix, stop: int) -> tuple[float, Iterable[bytes]] | None:
        extremes = self._cascade.extremes
        if not extremes.vectorised:
            return None
        return extremes.level_maxima(self._row.scores[0], prefix, stop)

    @property
    def names(self) -> Sequence[str]:
        return self._labels.names or super().names

    @property
    def order(self) -> Sequence[int]:
        return self._labels.order

    @property
    def values(self) -> Sequence[Sequence[Any]]:
        return self._labels.values
