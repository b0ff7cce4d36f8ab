"""Nodes in the order of their rank, quick even when there are a million."""

import math
from heapq import heappop, heappush
from typing import Any

from core.searching.nodes import Node, ranking

_COARSE = 2.0**45
"""Subtracting a logarithm from this rounds it to a band of 1/128. That works for -inf too."""
_BAND = math.ulp(_COARSE)


class NodeHeap:
    """A heap that ranks only the nodes near its front, as a large heap is slow to take from.

    The others wait unsorted, in bands of nearly equal e, and many never get their turn. That saves
    a third of the time of a large search.
    """

    def __init__(self, weight: float, *, deepest_first: bool) -> None:
        self._rank = ranking(weight, deepest_first=deepest_first)
        self._weight = weight
        self._front: list[tuple[Any, ...]] = []
        """Each entry is a node's rank, and then the node."""
        self._front_band = math.inf if deepest_first else -math.inf
        """The front has all nodes up to this band. In a stack, which goes by depth, none waits."""
        self._waiting: dict[float, list[Node]] = {}
        self._waiting_bands: list[float] = []
        """The keys of `_waiting`, as a heap."""

    def push(self, node: Node) -> None:
        band = self._band(node)
        if band <= self._front_band:
            heappush(self._front, (*self._rank(node), node))
        elif band in self._waiting:
            self._waiting[band].append(node)
        else:
            self._waiting[band] = [node]
            heappush(self._waiting_bands, band)

    def pop(self) -> Node | None:
        """Take out the first node; None if there is none left."""
        front, bands = self._front, self._waiting_bands
        # Nodes that tie after rounding may lie on both sides of a band's edge.
        while bands and (not front or bands[0] <= self._band(front[0][-1]) + _BAND):
            self._front_band = heappop(bands)
            for node in self._waiting.pop(self._front_band):
                heappush(front, (*self._rank(node), node))
        return heappop(front)[-1] if front else None

    def _band(self, node: Node) -> float:
        return _COARSE - (node.log_g + self._weight * node.log_h)
