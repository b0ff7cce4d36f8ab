"""Bounds on the edges of every level below a node, from bounds on the links' scores."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from core.chains.box.additive import AdditiveSpans
from core.chains.box.kernels import RadialSpans
from core.chains.box.networks import NetworkSpans
from core.chains.box.shrunk import ShrunkTrees
from core.chains.box.spans import Spans
from core.chains.box.trees import TreeSpans
from core.chains.coding import Floats
from core.chains.links.heads import Head
from core.chains.links.kernels import RadialLink
from core.chains.links.link import (
    ConstantLink,
    Link,
    Rows,
    ScoredLink,
    SigmoidLink,
    SoftmaxLink,
    parts_of,
)
from core.chains.links.networks import NetworkLink
from core.chains.links.trees import TreeLink
from core.chains.slots import Slots
from core.heuristics.box import Interval
from core.rules.mask import Known
from core.searching.prefixes import Prefix
from core.searching.tree import LogEdges

_SPANS: dict[type[ScoredLink], type[Spans]] = {
    SigmoidLink: AdditiveSpans,
    SoftmaxLink: AdditiveSpans,
    RadialLink: RadialSpans,
    NetworkLink: NetworkSpans,
    TreeLink: TreeSpans,
}


class _Group(NamedTuple):
    """Models that are bounded together. An averaged link has several on one level."""

    spans: Spans
    head: type[Head]
    width: int
    levels: list[int]


class Box:
    """The parts of h_box that all rows share: a chain's links, grouped by their kind and shape."""

    def __init__(self, links: Sequence[Link], arities: Sequence[int]) -> None:
        slots, self.arities = Slots(arities), arities
        self.counts = np.array([len(parts_of(link)) for link in links])
        self.averaged = bool(self.counts.max() > 1)
        self.constant = np.array([isinstance(link, ConstantLink) for link in links])
        alike: dict[object, list[tuple[int, ScoredLink]]] = {}
        for level, link in enumerate(links):
            for part in parts_of(link):
                alike.setdefault((type(part), part.head, part.widths), []).append((level, part))
        self.groups: list[_Group] = []
        for members in alike.values():
            model = members[0][1]
            kind = _SPANS[type(model)]
            size = kind.most_links or len(members)
            for start in range(0, len(members), size):
                levels, parts = zip(*members[start : start + size], strict=True)
                spans = kind(parts, levels, slots)
                self.groups.append(_Group(spans, model.head, model.widths[-1], list(levels)))


class RowBox:
    """The box with one row's features put in."""

    def __init__(self, box: Box, row: Rows) -> None:
        self._box = box
        self._groups = [(group.spans.of_row(row), *group[1:]) for group in box.groups]
        self._shrunk = {
            level: (ends, at, head)
            for ends, head, _, levels in self._groups
            if isinstance(ends, ShrunkTrees)
            for at, level in enumerate(levels)
        }

    def tree_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        """The edges of a `TreeLink`, from its shrunk trees."""
        trees, link, head = self._shrunk[len(prefixes[0])]
        return list(map(tuple, head.logs(trees.scores(link, prefixes)).tolist()))

    def log_box(self, prefix: Prefix) -> float:
        if self._box.averaged:
            return float(self._edges(prefix)[1].max(axis=1).sum())
        total = 0.0
        for ends, head, width, levels in self._groups:
            if (first := bisect_left(levels, len(prefix))) < len(levels):
                total += head.log_top(*ends(prefix, first), width)
        return total

    def intervals(self, prefix: Prefix, known: Known) -> list[Interval]:
        """Each is about the level's `known` value, or else the one whose edge can be highest."""
        lowest, highest = self._edges(prefix)
        values = map(known.get, count(len(prefix)), highest.argmax(axis=1).tolist())
        tops = zip(values, lowest.tolist(), highest.tolist(), strict=True)
        return [Interval(value, low[value], high[value]) for value, low, high in tops]

    def _edges(self, prefix: Prefix) -> Floats:
        """[end, level, value]: logarithms, for the levels from the node's own down."""
        box, start = self._box, len(prefix)
        logs = np.full((2, len(box.arities), max(box.arities)), -math.inf)
        for ends, head, width, levels in self._groups:
            if (first := bisect_left(levels, start)) < len(levels):
                low, high = (end.reshape(-1, width) for end in ends(prefix, first))
                both = head.highest(high, low), head.highest(low, high)
                for total, found in zip(logs, both, strict=True):
                    np.logaddexp.at(total[:, : found.shape[1]], levels[first:], found)
        logs -= np.log(np.maximum(box.counts, 1))[:, None]
        logs[0, box.constant, 0] = logs[1, box.counts == 0] = 0
        return logs[:, start:].clip(max=0)
