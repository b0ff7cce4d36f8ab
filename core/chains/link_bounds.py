"""h_box for a chain: bounds on the edges of every level below a node, from the score ranges."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.chains.coding import Floats
from core.chains.link import ConstantLink, Link, Rows
from core.chains.models.base import ExactRanges, ScoredLink, ScoreRanges, parts_of
from core.chains.models.heads import Head
from core.chains.slots import Slots
from core.rules.mask import Known
from core.searching.prefixes import Prefix
from core.searching.shortcuts import Interval
from core.searching.tree import LogEdges


class _Group(NamedTuple):
    """Models that are bounded together. An averaged link has several on one level."""

    ranges: ScoreRanges
    head: type[Head]
    width: int
    levels: list[int]

    def between(self, start: int, stop: int) -> slice:
        """Those on the levels from `start` up to `stop`."""
        return slice(bisect_left(self.levels, start), bisect_left(self.levels, stop))


class ChainBounds:
    """The part of h_box that all rows share: a chain's links, grouped by their kind and shape."""

    def __init__(self, links: Sequence[Link], arities: Sequence[int]) -> None:
        self.arities = arities
        self.models_per_level = np.array([len(parts_of(link)) for link in links])
        self.averaged = bool(self.models_per_level.max() > 1)
        self.constant = np.array([isinstance(link, ConstantLink) for link in links])
        alike: dict[object, list[tuple[int, ScoredLink]]] = defaultdict(list)
        for level, link in enumerate(links):
            for part in parts_of(link):
                alike[type(part), part.head, part.widths].append((level, part))
        slots = Slots(arities)
        self.groups: list[_Group] = []
        for members in alike.values():
            _, first = members[0]
            size = first.bounded_at_once or len(members)
            for start in range(0, len(members), size):
                levels, parts = zip(*members[start : start + size], strict=True)
                ranges = first.ranges(parts, levels, slots)
                self.groups.append(_Group(ranges, first.head, first.widths[-1], list(levels)))


class RowBounds:
    """A chain's bounds with one row's features put in."""

    def __init__(self, chain: ChainBounds, row: Rows) -> None:
        self._chain = chain
        self._groups = [(group, group.ranges.of_row(row)) for group in chain.groups]
        self._exact = {
            level: (ranges, link, group.head)
            for group, ranges in self._groups
            if isinstance(ranges, ExactRanges)
            for link, level in enumerate(group.levels)
        }

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        """The edges below nodes of one level, whose link has `ExactRanges`."""
        ranges, link, head = self._exact[len(prefixes[0])]
        logs = head.logs(ranges.scores(link, prefixes))
        return list(map(tuple, logs.tolist()))

    def log_box(self, prefix: Prefix, stop: int) -> float:
        """The sum of the highest edges of the levels from the node's own up to `stop`."""
        if self._chain.averaged:
            _, highest = self._edge_ranges(prefix)
            return float(highest[: stop - len(prefix)].max(axis=1).sum())
        total = 0.0
        for group, ranges in self._groups:
            links = group.between(len(prefix), stop)
            if links.start < links.stop:
                low, high = ranges(prefix, links)
                total += group.head.log_box(low, high, group.width)
        return total

    def intervals(self, prefix: Prefix, known: Known) -> list[Interval]:
        """Each is about the level's `known` value, or else the one whose edge can be highest."""
        lowest, highest = self._edge_ranges(prefix)
        intervals = []
        for at, likeliest in enumerate(highest.argmax(axis=1).tolist()):
            value = known.get(len(prefix) + at, likeliest)
            intervals.append(Interval(value, lowest.item(at, value), highest.item(at, value)))
        return intervals

    def _edge_ranges(self, prefix: Prefix) -> tuple[Floats, Floats]:
        """[level, value] logarithms of the lowest and highest edges, from the node's level down."""
        chain = self._chain
        start = len(prefix)
        depth = len(chain.arities)
        lowest = np.full((depth, max(chain.arities)), -math.inf)
        highest = lowest.copy()
        for group, ranges in self._groups:
            links = group.between(start, depth)
            if links.start < links.stop:
                low, high = (end.reshape(-1, group.width) for end in ranges(prefix, links))
                least = group.head.highest(high, low)
                most = group.head.highest(low, high)
                # The models of one level are summed here, and averaged below.
                np.logaddexp.at(lowest[:, : least.shape[1]], group.levels[links], least)
                np.logaddexp.at(highest[:, : most.shape[1]], group.levels[links], most)
        log_counts = np.log(np.maximum(chain.models_per_level, 1))[:, None]
        lowest -= log_counts
        highest -= log_counts
        lowest[chain.constant, 0] = 0
        highest[chain.models_per_level == 0] = 0  # a constant label, or a model that is not known
        return lowest[start:].clip(max=0), highest[start:].clip(max=0)
