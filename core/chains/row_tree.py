"""The probability tree that a fitted chain gives to one row."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

from core.chains.cascade import Cascade
from core.chains.links import Rows
from core.errors import InputError
from core.tree import BaseTree, LogEdges, Prefix, check_prefix, describe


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
        prefix = check_prefix(self, prefix)
        self.check_node(prefix)
        if len(prefix) == self.depth:
            raise InputError(f"The tree has no edges below {describe(prefix)}: it is a leaf.")
        return tuple(map(math.exp, self.log_edges([prefix])[0]))

    def check_node(self, prefix: Prefix) -> None:
        for level, (value, arity) in enumerate(zip(prefix, self.arities, strict=False)):
            if value >= arity:
                raise InputError(
                    f"The tree has no {describe(prefix)}: "
                    f"label {level + 1} of the chain has the value indices 0 to {arity - 1}."
                )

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
