"""What one search remembers of its tree, and the count of evaluations that follows from it."""

import math
from collections import deque
from collections.abc import Collection, Hashable, Sequence
from itertools import chain
from typing import Any

from core.errors import InputError
from core.searching.budget import OutOfBudget
from core.searching.linear import Linear
from core.searching.packed_edges import PackedEdges
from core.searching.prefixes import Prefix, PrefixKey, key_of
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
        self._counted: set[PrefixKey] | None = None
        """The nodes that count as evaluated. None while they are just those that it holds."""
        self._packed: PackedEdges | None = None
        self._only_packed = 0
        """How many of the packed nodes are not in `edges` too."""
        self._charged = 0
        self._wide_nodes: deque[Prefix] = deque()

    @property
    def evaluations(self) -> int:
        if self._counted is None:
            return len(self.edges) + self._only_packed + self._charged
        return len(self._counted) + self._charged

    def learn(self, edges: dict[Prefix, LogEdges], early_leaves: set[Prefix]) -> None:
        """Take over what a search has read already. That counts, but is never refused."""
        if self._counted is not None:
            self._counted.update(map(key_of, edges))
        self.edges |= edges
        self.early_leaves |= early_leaves

    def ends_at(self, prefix: Prefix) -> bool:
        ends = self.source.ends_at(prefix)
        if ends:
            self.early_leaves.add(prefix)
            if self.reads is not None:
                self.reads.ends.add(prefix)
        return ends

    def probabilities(self, prefix: Prefix) -> Sequence[float]:
        if self.in_costs:  # or a heuristic that gives a probability would pass for a tiny cost
            raise InputError("this graph has costs, so ask for tree.costs(prefix) and give a cost")
        return super().probabilities(prefix)

    def state(self, prefix: Prefix) -> Hashable:
        return self.source.state(prefix)

    @property
    def has_states(self) -> bool:
        return self.source.has_states

    @property
    def fewest_states(self) -> int:
        return self.source.fewest_states

    def labels(self, prefix: Prefix) -> tuple[Any, ...]:
        return self.source.labels(prefix)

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

    def log_edges_below(self, prefix: Prefix) -> LogEdges:
        edges = self.edges.get(prefix)
        is_new = False
        if edges is None and self._packed is not None:
            edges = self._unpack(self._packed, prefix)
        if edges is None:
            is_new = bool(self._count_unread([prefix]))
            edges = self.edges[prefix] = self.source.log_edges_below(prefix)
            if len(edges) > WIDE:
                self._forget_old_wide_nodes([prefix])
        if self.asked is not None:
            self.asked.setdefault(prefix, is_new)
        if self.reads is not None:
            self.reads.edges[prefix] = edges
        return edges

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        if len(prefixes) == 1:  # by far the commonest call
            return [self.log_edges_below(prefixes[0])]
        known = self.edges
        missing = list({prefix: None for prefix in prefixes if prefix not in known})
        if self._packed is not None:
            missing = [prefix for prefix in missing if self._unpack(self._packed, prefix) is None]
        fresh: Collection[Prefix] = ()
        if missing:
            fresh = set(self._count_unread(missing))
            known.update(zip(missing, self.source.log_edges(missing), strict=True))
        found = list(map(known.__getitem__, prefixes))
        if self.asked is not None:
            for prefix in prefixes:
                self.asked.setdefault(prefix, prefix in fresh)
        if self.reads is not None:
            self.reads.edges.update(zip(prefixes, found, strict=True))
        if missing and len(known[missing[0]]) > WIDE:
            self._forget_old_wide_nodes(missing)
        return found

    def pack(self, keep: int) -> None:
        """Save memory by moving all but the first `keep` nodes out of `edges`.

        A node returns there when it is asked for, and is not evaluated again.
        """
        if self._wide_nodes:  # their memory is bounded by forgetting
            return
        if self._packed is None:
            self._packed = PackedEdges()
        while len(self.edges) > keep:
            self._packed.add(*self.edges.popitem())
            self._only_packed += 1

    def _unpack(self, packed: PackedEdges, prefix: Prefix) -> LogEdges | None:
        edges = packed.get(prefix)
        if edges is not None:
            self.edges[prefix] = edges
            self._only_packed -= 1
        return edges

    def _forget_old_wide_nodes(self, new: list[Prefix]) -> None:
        """Bound the memory. A forgotten node that is asked for again does not count again."""
        self._counted_nodes()  # as `edges` will no longer tell
        width = len(self.edges[new[0]])
        self._wide_nodes += new
        while len(self._wide_nodes) * width > WIDE_EDGES_KEPT:
            self.edges.pop(self._wide_nodes.popleft(), None)

    def charge(self, evaluations: int) -> None:
        """Count work that belongs to no single node, such as bounding a link for h_box."""
        if self.evaluations + evaluations > self.max_evaluations:
            raise OutOfBudget("evaluations")
        self._charged += evaluations

    def count(self, keys: Sequence[PrefixKey], *, listed: bool = True) -> None:
        """Count these nodes as evaluated. If that would break the budget, count none and raise.

        Unless `listed` is false, they are also noted in `asked`.
        """
        counted = self._counted_nodes()
        fresh = set(keys) - counted
        if self.evaluations + len(fresh) > self.max_evaluations:
            raise OutOfBudget("evaluations")
        counted |= fresh
        if listed and self.asked is not None:
            for key in keys:
                self.asked.setdefault(tuple(key), key in fresh)

    def _count_unread(self, prefixes: list[Prefix]) -> list[Prefix]:
        """`count` for distinct nodes that are about to enter `edges`. Gives the new ones."""
        if self._counted is None:
            if self.evaluations + len(prefixes) > self.max_evaluations:
                raise OutOfBudget("evaluations")
            return prefixes
        fresh = [prefix for prefix in prefixes if key_of(prefix) not in self._counted]
        self.count(list(map(key_of, fresh)), listed=False)
        return fresh

    def _counted_nodes(self) -> set[PrefixKey]:
        if self._counted is None:
            self._counted = set(map(key_of, chain(self.edges, self._packed or ())))
        return self._counted
