"""The tree on which a heuristic fails if it claims more than its reads justify."""

import math
from collections.abc import Sequence
from functools import lru_cache

from core.searching.prefixes import Prefix
from core.searching.reads import Reads
from core.searching.tree import BaseTree, LogEdges, Outline


class WorstCase(BaseTree):
    """It has the edges that a heuristic read at `prefix`. Every other node has one certain edge.

    Those lead along the path to `end`, which gives J. The heuristic cannot tell this tree from the
    real one, so it gives the same h, but here h* is J. The edges are made as they are asked for,
    so the tree may have any size.
    """

    def __init__(self, outline: Outline, reads: Reads, prefix: Prefix, end: Prefix) -> None:
        super().__init__(outline)
        self.prefix = prefix
        self.end = end
        self._read = reads.edges
        self._early_leaves = reads.ends

    def __repr__(self) -> str:
        return f"WorstCase(depth={self.depth}, prefix={self.prefix}, end={self.end})"

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return [self._read.get(prefix) or self._unread(prefix) for prefix in prefixes]

    def ends_at(self, prefix: Prefix) -> bool:
        return prefix in self._early_leaves

    def has_node(self, prefix: Prefix) -> bool:
        return all(value < len(named) for value, named in zip(prefix, self.values, strict=False))

    def _unread(self, node: Prefix) -> LogEdges:
        level = len(node)
        on_path = level < len(self.end) and self.end[:level] == node
        return _certain(self.end[level] if on_path else 0, len(self.values[level]))


@lru_cache(maxsize=16)
def _certain(value: int, width: int) -> LogEdges:
    edges = [-math.inf] * width
    edges[value] = 0.0
    return tuple(edges)
