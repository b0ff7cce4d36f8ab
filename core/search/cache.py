"""What one search remembers of its tree, and the count of evaluations that follows from it."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from core.search.tree import BaseTree, LogEdges, Prefix

MAX_EVALUATIONS = 1_000_000

Key = bytes | Prefix
"""A prefix, as bytes where it fits: a vectorised bound joins those far faster than tuples."""


class OutOfBudget(BaseException):
    """Unwinds a search whose `budget` is spent.

    Not an `Exception`, so that a user's heuristic cannot swallow it by accident.
    """

    def __init__(self, budget: str) -> None:
        self.budget = budget


class CachedTree(BaseTree):
    """A tree that puts each prefix to its link once. Heuristics are handed one of these.

    Remembering is all that the paper's reuse of a parent's evaluations (section 4.1) takes.
    """

    def __init__(self, source: BaseTree, max_evaluations: float = MAX_EVALUATIONS) -> None:
        self._source = source
        self.depth = source.depth
        self.max_evaluations = max_evaluations
        self.asked: dict[Prefix, bool] | None = None
        """While a dict: each prefix asked for, and whether that was its first evaluation."""
        self.edges: dict[Prefix, LogEdges] = {}
        self._counted: set[Key] = set()

    @property
    def evaluations(self) -> int:
        return len(self._counted)

    def probabilities(self, prefix: Prefix) -> tuple[float, ...]:
        return tuple(map(math.exp, self.log_edges([self.node(prefix, inner=True)])[0]))

    def has_values(self, prefix: Prefix) -> bool:
        return prefix in self.edges or self._source.has_values(prefix)

    @property
    def arities(self) -> Sequence[int]:
        return self._source.arities

    @property
    def monotone(self) -> Sequence[bool]:
        return self._source.monotone

    def candidates(self, prefix: Prefix, level: int) -> list[Prefix] | None:
        return self._source.candidates(prefix, level)

    def level_maxima(self, prefix: Prefix, stop: int) -> tuple[float, Iterable[bytes]] | None:
        return self._source.level_maxima(prefix, stop)

    @property
    def names(self) -> Sequence[str]:
        return self._source.names

    @property
    def order(self) -> Sequence[int]:
        return self._source.order

    @property
    def values(self) -> Sequence[Sequence[Any]]:
        return self._source.values

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        known = self.edges
        missing = [prefix for prefix in prefixes if prefix not in known]
        if missing or self.asked is not None:
            self.count(list(map(_key, prefixes)))
        if missing:
            known.update(zip(missing, self._source.log_edges(missing), strict=True))
        return [known[prefix] for prefix in prefixes]

    def count(self, keys: Sequence[Key]) -> None:
        """Count these prefixes as evaluated: all of them or, past the budget, none."""
        fresh = set(keys) - self._counted
        if len(self._counted) + len(fresh) > self.max_evaluations:
            raise OutOfBudget("evaluations")
        self._counted |= fresh
        if self.asked is not None:
            for key in keys:
                self.asked.setdefault(tuple(key), key in fresh)


def _key(prefix: Prefix) -> Key:
    try:
        return bytes(prefix)
    except ValueError:
        return prefix
