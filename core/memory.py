"""What one search remembers of its tree, and the count of evaluations that follows from it."""

import math
from collections.abc import Hashable, Iterable, Sequence

from core.errors import InputError
from core.tree import BaseTree, LogEdges, Prefix, check_prefix, describe

MAX_EVALUATIONS = 1_000_000


class OutOfBudget(BaseException):
    """Unwinds a search whose `budget` is spent.

    Not an `Exception`, so that a user's heuristic cannot swallow it by accident.
    """

    def __init__(self, budget: str) -> None:
        self.budget = budget


class Memory(BaseTree):
    """A tree that puts each prefix to its link once. Heuristics are handed one of these.

    Remembering is all that the paper's reuse of a parent's evaluations (section 4.1) takes.
    """

    def __init__(self, source: BaseTree, max_evaluations: float = MAX_EVALUATIONS) -> None:
        self.source = source
        self.depth = source.depth
        self.max_evaluations = max_evaluations
        self.asked: dict[Prefix, bool] | None = None
        """While a dict: each prefix asked for, and whether that was its first evaluation."""
        self._edges: dict[Prefix, LogEdges] = {}
        self._counted: set[Hashable] = set()

    @property
    def evaluations(self) -> int:
        return len(self._counted)

    def probabilities(self, prefix: Prefix) -> tuple[float, ...]:
        prefix = check_prefix(self, prefix)
        if prefix not in self._edges:
            self._check_inner(prefix)
        return tuple(map(math.exp, self.log_edges([prefix])[0]))

    def _check_inner(self, prefix: Prefix) -> None:
        if len(prefix) == self.depth:
            raise InputError(f"The tree has no edges below {describe(prefix)}: it is a leaf.")
        self.source.check_node(prefix)

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        known = self._edges
        if self.asked is not None:
            first_time = [_key(prefix) not in self._counted for prefix in prefixes]
        if missing := [prefix for prefix in prefixes if prefix not in known]:
            self._spend(map(_key, missing))
            known.update(zip(missing, self.source.log_edges(missing), strict=True))
        if self.asked is not None:
            for prefix, fresh in zip(prefixes, first_time, strict=True):
                self.asked.setdefault(prefix, fresh)
        return [known[prefix] for prefix in prefixes]

    def count(self, prefixes: Sequence[bytes]) -> None:
        """Count prefixes that a vectorised bound evaluated without asking for their edges."""
        first_time = {} if self.asked is None else {p: p not in self._counted for p in prefixes}
        self._spend(prefixes)
        if self.asked is not None:
            for prefix, fresh in first_time.items():
                self.asked.setdefault(tuple(prefix), fresh)

    def _spend(self, keys: Iterable[Hashable]) -> None:
        fresh = set(keys) - self._counted
        if len(self._counted) + len(fresh) > self.max_evaluations:
            raise OutOfBudget("evaluations")
        self._counted |= fresh


def _key(prefix: Prefix) -> Hashable:
    """Bytes where they fit: a vectorised bound can join those far faster than tuples."""
    try:
        return bytes(prefix)
    except ValueError:
        return prefix
