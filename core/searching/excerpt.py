"""The part of a tree that a trace carries, so that it can be drawn without the model."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from core.errors import InputError
from core.searching.cache import CachedTree
from core.searching.prefixes import Prefix, describe
from core.searching.tree import WIDE, BaseTree, LogEdges, Outline

MOST_WITH_STATES = 5_000
"""The states of more nodes than this are not kept, as no trellis could show them."""


class NotRecordedError(InputError):
    """A node whose edges the excerpt lacks."""


@dataclass
class SomeValues(Sequence[Any]):
    """The values of a wide level. Only those that the trace mentions keep their names."""

    length: int
    names: dict[int, Any]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        return self.names.get(index, range(self.length)[index])


@dataclass
class Excerpt(BaseTree):
    """A tree that knows only some of its edges. Asking for others raises `NotRecordedError`."""

    outline: Outline
    edges: dict[Prefix, LogEdges]
    """The edges below each node that was read, unless it is wide."""
    early_leaves: set[Prefix] = field(default_factory=set)
    single_edges: dict[Prefix, float] = field(default_factory=dict)
    """Some edges of wide nodes, each under the child that it leads to."""
    optimum: Prefix | None = None
    """The tree's best leaf, if one was proven."""
    impossible: frozenset[Prefix] = frozenset()
    """The nodes that fit the known labels and rules, and whose g is 0 by the model's own edges."""
    states: dict[Prefix, int] = field(default_factory=dict)
    """For the nodes of a small search, numbers that are equal where their states are."""

    def __post_init__(self) -> None:
        super().__init__(self.outline)
        columns = list(range(self.depth))
        if not columns or len(self.names) != self.depth or sorted(self.order) != columns:
            raise InputError("its labels' names, order and values do not match")

    def check_edges(self) -> None:
        """Refuse edges that no tree of this outline has, as a file may hold anything."""
        for prefix, below in self.edges.items():
            is_inner = not self.is_leaf(prefix[: self.depth])
            most_edges = len(self.values[len(prefix)]) if is_inner else 0
            least = 0 if self.outline.graph else 1  # a dead end
            if not least <= len(below) <= most_edges or not all(edge <= 0 for edge in below):
                raise InputError(f"the edges below {describe(prefix)} do not fit its labels")

    @classmethod
    def of(cls, read: CachedTree, nodes: Iterable[Prefix]) -> "Excerpt":
        """The part of a tree that was `read`. Wide levels keep only the names that `nodes` use.

        To save memory it may share the dict of edges, so call this when the reading is over.
        """
        edges = read.edges
        if read.wide:
            edges = {prefix: below for prefix, below in edges.items() if len(below) <= WIDE}
        # Going through the nodes of a large search is slow, and most trees have no use for them.
        nodes = set(nodes if read.wide or read.outline.conditions or read.has_states else ())
        values = [_values_kept(read, level, nodes) for level in range(read.depth)]
        return cls(
            replace(read.outline, values=values),
            edges=edges,
            early_leaves=set(read.early_leaves),
            impossible=_impossible(read, nodes),
            states=_states(read, nodes),
        )

    def rules_out(self, prefix: Prefix) -> bool:
        """Whether a node whose g is 0 owes that to the tree's conditions, and not to the model."""
        return bool(self.outline.conditions) and prefix not in self.impossible

    def labels(self, prefix: Prefix) -> tuple[Any, ...]:
        graph = self.outline.graph
        if graph is None:
            return super().labels(prefix)
        return tuple(graph.names[place] for place in graph.route(prefix)[1:])

    def is_dead_end(self, prefix: Prefix) -> bool:
        """Whether it is known that no edge leaves this node, although it is no leaf."""
        return self.edges.get(prefix) == ()

    def ends_at(self, prefix: Prefix) -> bool:
        return prefix in self.early_leaves

    def log_edge(self, end: Prefix) -> float | None:
        """The edge that leads to a node, if it is known."""
        below = self.edges.get(end[:-1], ())
        return below[end[-1]] if end[-1] < len(below) else self.single_edges.get(end)

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        try:
            return [self.edges[prefix] for prefix in prefixes]
        except KeyError as error:
            message = f"The trace has no edges below {describe(*error.args)}."
            raise NotRecordedError(message) from None


def _values_kept(read: CachedTree, level: int, nodes: set[Prefix]) -> Sequence[Any]:
    values = read.values[level]
    if len(values) <= WIDE:
        return list(values)
    used = (node[-1] for node in nodes if len(node) == level + 1)
    return SomeValues(len(values), {index: values[index] for index in used})


def _states(read: CachedTree, nodes: set[Prefix]) -> dict[Prefix, int]:
    if not read.has_states or len(nodes) > MOST_WITH_STATES:
        return {}
    numbers: dict[Hashable, int] = {}
    return {node: numbers.setdefault(read.state_key(node), len(numbers)) for node in sorted(nodes)}


def _impossible(read: CachedTree, nodes: set[Prefix]) -> frozenset[Prefix]:
    """Those of `nodes` whose g is 0 although they break no rule and no known label."""
    # A language model's conditions, such as top-k, are no rules.
    if not read.outline.conditions or read.outline.running_text:
        return frozenset()
    zeros: set[Prefix] = set()
    for node in sorted(nodes - {()}, key=len):
        edges = read.edges.get(node[:-1])
        if node[:-1] in zeros or (edges and edges[node[-1]] == -math.inf):
            zeros.add(node)
    return frozenset(node for node in zeros if not read.bars(node))
