"""The part of a tree that a trace carries, so that it can be drawn without the model."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from core.errors import InputError
from core.search.tree import BaseTree, LogEdges, Prefix, describe


class NotRecordedError(InputError):
    """A node whose edges the excerpt lacks."""


class Excerpt(BaseTree):
    """`optimum` is the tree's best leaf, where whoever saved the trace had proven one."""

    def __init__(
        self,
        names: Sequence[str],
        order: Sequence[int],
        values: Sequence[Sequence[Any]],
        edges: Mapping[Prefix, LogEdges],
        optimum: Prefix | None = None,
    ) -> None:
        self.depth = len(values)
        self._names, self._order, self._values = list(names), list(order), list(map(list, values))
        self.edges, self.optimum = dict(edges), optimum
        if len(names) != self.depth or sorted(order) != list(range(self.depth)) or not values:
            raise InputError("its labels' names, order and values do not match")
        for prefix, below in self.edges.items():
            fits = len(prefix) < self.depth and 0 < len(below) <= len(values[len(prefix)])
            if not fits or not all(edge <= 0 for edge in below):
                raise InputError(f"the edges below {describe(prefix)} do not fit its labels")

    @classmethod
    def of(
        cls, tree: BaseTree, edges: Mapping[Prefix, LogEdges], optimum: Prefix | None = None
    ) -> "Excerpt":
        return cls(tree.names, tree.order, tree.values, edges, optimum)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Excerpt) and vars(self) == vars(other)

    def probabilities(self, prefix: Prefix) -> tuple[float, ...]:
        return tuple(map(math.exp, self.log_edges([prefix])[0]))

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        try:
            return [self.edges[prefix] for prefix in prefixes]
        except KeyError as error:
            raise NotRecordedError(
                f"The trace has no edges below {describe(*error.args)}."
            ) from None

    @property
    def arities(self) -> Sequence[int]:
        return list(map(len, self._values))

    @property
    def names(self) -> Sequence[str]:
        return self._names

    @property
    def order(self) -> Sequence[int]:
        return self._order

    @property
    def values(self) -> Sequence[Sequence[Any]]:
        return self._values
