"""A chain whose links are all two-valued and linear, as one matrix."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from core.chains.coding import Coding, Floats
from core.chains.links.link import ConstantLink, Link, SigmoidLink, two_edges
from core.heuristics.departures import GreedyPath
from core.searching.nodes import ROUNDING
from core.searching.prefixes import Prefix
from core.searching.tree import LogEdges

LARGEST_SCORE = 650  # exp() of more could overflow


class LinearChain:
    """`weights[link, parent]` is what the parent's being 1 adds to the link's score.

    Together, the parents from level k on add `centres[link, k]`, give or take `radii[link, k]`.
    """

    def __init__(self, links: Sequence[Link]) -> None:
        depth = len(links)
        self.weights, self._columns = np.zeros((depth, depth)), np.zeros(depth, np.intp)
        self._offsets = np.full(depth, -np.inf)  # a constant label is sure to be 0
        for level, link in enumerate(links):
            if isinstance(link, SigmoidLink):
                self.weights[level, :level] = [added[-1] - added[0] for added in link.added]
                self._offsets[level] = sum(added[0] for added in link.added)
                self._columns[level] = link.columns.start
        halves = self.weights[:, ::-1] / 2
        self.centres = halves.cumsum(axis=1)[:, ::-1]
        self.radii = np.abs(halves).cumsum(axis=1)[:, ::-1]

    @classmethod
    def of(cls, links: Sequence[Link], coding: Coding) -> "LinearChain | None":
        suited = all(isinstance(link, SigmoidLink | ConstantLink) for link in links)
        return cls(links) if suited and max(coding.arities) == 2 else None

    @cached_property
    def factors(self) -> Floats:
        """[was 1 and parent, link]: by what a flip of the parent multiplies the link's odds."""
        steps = self.weights.T.clip(-LARGEST_SCORE, LARGEST_SCORE)
        factors: Floats = np.exp(np.concatenate([steps, -steps]))
        return factors

    def has_finite_odds(self, scores: Floats) -> bool:
        """Whether the odds of every edge of these rows can be written as floats."""
        reach = 2 * self.radii[:, 0].max() + np.abs(self._offsets[self._offsets > -np.inf]).max()
        return bool(np.abs(scores).max() + reach < LARGEST_SCORE)

    def base(self, scores: Floats) -> Floats:
        """From `Rows.scores`, (links, rows) scores if every earlier label is 0."""
        base: Floats = scores.T[self._columns] + self._offsets[:, None]
        return base

    def greedy_path(self, base: Floats, prefix: Prefix) -> GreedyPath:
        """Below a node, given one row's `base`."""
        start, end, weights = len(prefix), bytearray(prefix), self.weights[len(prefix) :]
        scores = base[start:] + weights[:, :start] @ np.frombuffer(end, np.uint8)
        end, at = end + bytes(len(scores)), 0
        while at < len(scores):  # most labels stay 0, so go from one 1 to the next
            at += int((scores[at:] > ROUNDING).argmax())
            if scores[at] <= ROUNDING:
                break
            end[start + at] = 1
            scores += weights[:, start + at]
            at += 1
        against = -np.abs(scores)
        sums = -np.log1p(np.exp(against)).cumsum()
        others = sums + against
        [places] = (others > sums[-1]).nonzero()
        departures = [
            (log_product, start + at, 1 - end[start + at])
            for log_product, at in zip(others[places].tolist(), places.tolist(), strict=True)
        ]
        departures.sort(reverse=True)

        def edges(level: int) -> LogEdges:
            score = scores.item(level - start)
            return (0.0,) if score == -np.inf else two_edges(score)

        return GreedyPath(start, tuple(end), [0.0, *sums.tolist()], departures, edges)
