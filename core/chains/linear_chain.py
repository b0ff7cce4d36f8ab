"""A chain whose links are all two-valued and linear, as one matrix."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from core.chains.coding import Floats
from core.chains.link import ConstantLink, Link
from core.chains.models.linear import has_linear_odds
from core.heuristics.departures import GreedyPath
from core.searching.linear import sigmoid_edges
from core.searching.nodes import ROUNDING
from core.searching.prefixes import Prefix
from core.searching.tree import LogEdges

LARGEST_SCORE = 650  # exp() of more could overflow
LARGEST_OFFSET = 1e5  # a weight that cancels more than this leaves too few digits of the score


class LinearChain:
    """`weights[link, parent]` is what the parent's being 1 adds to the link's score.

    Together, the parents from level k on add `centres[link, k]`, give or take `radii[link, k]`.
    """

    def __init__(self, links: Sequence[Link]) -> None:
        depth = len(links)
        self.weights = np.zeros((depth, depth))
        self._columns = np.zeros(depth, np.intp)
        self._offsets = np.full(depth, -np.inf)  # a constant label is sure to be 0
        for level, link in enumerate(links):
            if has_linear_odds(link):
                self.weights[level, :level] = [added[-1] - added[0] for added in link.added]
                self._offsets[level] = sum(added[0] for added in link.added)
                self._columns[level] = link.columns.start
        halves = self.weights[:, ::-1] / 2
        self.centres = halves.cumsum(axis=1)[:, ::-1]
        self.radii = np.abs(halves).cumsum(axis=1)[:, ::-1]

    @classmethod
    def of(cls, links: Sequence[Link], arities: Sequence[int]) -> "LinearChain | None":
        linear = all(has_linear_odds(link) or isinstance(link, ConstantLink) for link in links)
        return cls(links) if linear and max(arities) == 2 else None

    @cached_property
    def plain_weights(self) -> tuple[tuple[float, ...], ...]:
        """The weights for `tree.linear`. All rows share them, so nobody may change them."""
        return tuple(map(tuple, self.weights.tolist()))

    @cached_property
    def keeps_digits(self) -> bool:
        """Whether `base` and `weights` give the links' scores to the digits that an audit needs.

        In Gaussian naive Bayes, a label's being 0 can add -1e9, which its weight must then undo.
        """
        offsets = self._offsets[self._offsets > -np.inf]
        return bool(np.abs(offsets).max() < LARGEST_OFFSET)

    @cached_property
    def flip_factors(self) -> Floats:
        """[parent, link]: by what turning the parent on multiplies the link's odds.

        A second block of lines follows, for turning each parent off.
        """
        steps = self.weights.T.clip(-LARGEST_SCORE, LARGEST_SCORE)
        factors: Floats = np.exp(np.concatenate([steps, -steps]))
        return factors

    def has_finite_odds(self, scores: Floats) -> bool:
        """Whether the odds of every edge of these `Rows.scores` can be written as floats."""
        offsets = self._offsets[self._offsets > -np.inf]
        from_labels = 2 * self.radii[:, 0].max() + np.abs(offsets).max()
        return bool(np.abs(scores).max() + from_labels < LARGEST_SCORE)

    def base(self, scores: Floats) -> Floats:
        """From `Rows.scores`, (links, rows) scores if every earlier label is 0."""
        base: Floats = scores.T[self._columns] + self._offsets[:, None]
        return base

    def greedy_leaves(self, base: Floats) -> tuple[Floats, Floats]:
        """(links, rows): the values on many rows' greedy paths, and the scores along them.

        On 483 rows of yeast this took 0.3 ms, a call to each link 2.4 ms, and `greedy_path` 22 ms.
        """
        scores = base.copy()
        values = np.zeros(base.shape)
        for level, weights in enumerate(self.weights):
            scores[level] += weights[:level] @ values[:level]
            np.greater(scores[level], ROUNDING, out=values[level])
        return values, scores

    def greedy_path(self, base: Floats, prefix: Prefix) -> GreedyPath:
        """The greedy path below a node, given one row's `base`.

        Most labels stay 0, so it goes from one 1 to the next. On the 374 labels of corel5k, A* with
        h_flip took 11 times as long when it asked each link in turn.
        """
        start = len(prefix)
        weights = self.weights[start:]
        scores = base[start:] + weights[:, :start] @ np.frombuffer(bytes(prefix), np.uint8)
        end = bytearray(prefix) + bytes(len(scores))
        at = 0
        while at < len(scores):
            at += int((scores[at:] > ROUNDING).argmax())
            if scores[at] <= ROUNDING:
                break
            end[start + at] = 1
            scores += weights[:, start + at]
            at += 1
        log_odds_against = -np.abs(scores)
        log_products = -np.log1p(np.exp(log_odds_against)).cumsum()
        log_departures = log_products + log_odds_against
        [places] = (log_departures > log_products[-1]).nonzero()
        departures = [
            (log_product, start + at, 1 - end[start + at])
            for log_product, at in zip(
                log_departures[places].tolist(), places.tolist(), strict=True
            )
        ]
        departures.sort(reverse=True)

        def edges(level: int) -> LogEdges:
            score = scores.item(level - start)
            return (0.0,) if score == -np.inf else sigmoid_edges(score)

        return GreedyPath(start, tuple(end), [0.0, *log_products.tolist()], departures, edges)
