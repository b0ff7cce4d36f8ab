"""What one search remembers of its tree, and the count of evaluations that follows from it."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Any

from core.searching.budget import OutOfBudget
from core.searching.linear import Linear
from core.searching.prefixes import Prefix
from core.searching.reads import Reads
from core.searching.tree import WIDE, BaseTree, LogEdges, T

WIDE_EDGES_KEPT = 10_000_000


class CachedTree(BaseTree):
    """A view of a tree that evaluates each node only once, and counts the evaluations.

    A search and its heuristic share one. So a node's estimate reuses what was read for its
    parent's, as in the paper's section 4.1.
    """

    def __init__(self, source: BaseTree, max_evaluations: float = math.inf) -> None:
        super().__init__(source.outline)
        self.source = source
        self.max_evaluations = max_evaluations
        self.costly = source.costly
        self.budget = source.budget
        self.edges: dict[Prefix, LogEdges] = {}
        self.early_leaves: set[Prefix] = set()
        self.asked: dict[Prefix, bool] | None = None
        """Set this to a dict to learn which nodes are asked for, and whether each was new."""
        self.reads: Reads | None = None
        """Set this to learn what a heuristic knows when it answers."""
        self.asked_for_weights = False
        """Whether anyone has looked at `linear`, even if it was None."""
        self.notes: dict[object, Any] = {}
        """What the heuristics work out once for a search, each under a key of its own."""
        self._counted: set[bytes | Prefix] = set()
        self._charged = 0
        self._wide_nodes: deque[Prefix] = deque()

    @property
    def evaluations(self) -> int:
        return len(self._counted) + self._charged

    def learn(self, edges: dict[Prefix, LogEdges], early_leaves: set[Prefix]) -> None:
        """Take over what a search has read already."""
        self.count(list(map(_key, edges)))
        self.edges |= edges
        self.early_leaves |= early_leaves

    def ends_at(self, prefix: Prefix) -> bool:
        ends = self.source.ends_at(prefix)
        if ends:
            self.early_leaves.add(prefix)
            if self.reads is not None:
                self.reads.ends.add(prefix)
        return ends

    def has_node(self, prefix: Prefix) -> bool:
        return prefix in self.edges or self.source.has_node(prefix)

    def bars(self, prefix: Prefix) -> bool:
        return self.source.bars(prefix)

    @property
    def linear(self) -> Linear | None:  # type: ignore[override]
        self.asked_for_weights = True
        linear = self.source.linear
        if not isinstance(linear, Linear):  # a user's subclass may have its own use for the name
            return None
        if self.reads is not None:
            self.reads.weights = True
        return linear

    def why_not_linear(self) -> str:
        return self.source.why_not_linear()

    def capability(self, kind: type[T]) -> T | None:
        return self.source.capability(kind)

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        known = self.edges
        if len(prefixes) == 1 and self.asked is None:  # by far the commonest call
            edges = known.get(prefixes[0])
            if edges:
                if self.reads is not None:
                    self.reads.edges[prefixes[0]] = edges
                return [edges]
        missing = [prefix for prefix in prefixes if prefix not in known]
        if missing or self.asked is not None:
            self.count(list(map(_key, prefixes)))
        if missing:
            known.update(zip(missing, self.source.log_edges(missing), strict=True))
        found = list(map(known.__getitem__, prefixes))
        if self.reads is not None:
            self.reads.edges.update(zip(prefixes, found, strict=True))
        if missing and len(known[missing[0]]) > WIDE:
            self._forget_old_wide_nodes(missing)
        return found

    def _forget_old_wide_nodes(self, new: list[Prefix]) -> None:
        """Bound the memory. A forgotten node that is asked for again does not count again."""
        width = len(self.edges[new[0]])
        self._wide_nodes += new
        while len(self._wide_nodes) * width > WIDE_EDGES_KEPT:
            self.edges.pop(self._wide_nodes.popleft(), None)

    def charge(self, evaluations: int) -> None:
        """Count work that belongs to no single node, such as bounding a link for h_box."""
        if len(self._counted) + self._charged + evaluations > self.max_evaluations:
            raise OutOfBudget("evaluations")
        self._charged += evaluations

    def count(self, keys: Sequence[bytes | Prefix], *, listed: bool = True) -> None:
        """Count these nodes as evaluated. If that would break the budget, count none and raise.

        Unless `listed` is false, they are also noted in `asked`.
        """
        fresh = set(keys) - self._counted
        if len(self._counted) + self._charged + len(fresh) > self.max_evaluations:
            raise OutOfBudget("evaluations")
        self._counted |= fresh
        if listed and self.asked is not None:
            for key in keys:
                self.asked.setdefault(tuple(key), key in fresh)


def _key(prefix: Prefix) -> bytes | Prefix:
    """A prefix as bytes where its values allow, since h_l makes those far faster than tuples."""
    try:
        return bytes(prefix)
    except ValueError:
        return prefix
