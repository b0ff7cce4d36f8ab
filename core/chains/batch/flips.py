"""The exact answer for many rows under two-valued linear links, a whole leaf at a time.

Every leaf is greedy's with some labels flipped. A flip multiplies the odds of each later label by a
fixed factor, so one vector operation gives a leaf's probability, and with it the g of every node at
which one more flip would branch off. Only those whose g reaches the row's best leaf are followed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.chains.batch.answers import FIRST_FLOOR, FLOOR_STEP, Answers
from core.chains.coding import Coding, Floats, Indices
from core.chains.links.link import ConstantLink, Link, Rows, SigmoidLink

BATCH_CELLS = 32_768  # stays in the processor's cache
LARGEST_SCORE = 650  # exp() of more could overflow
MARGIN = 1 + 1e-11  # a leaf that merely ties does not displace another

Marks = NDArray[np.bool_]


@dataclass(frozen=True)
class _Leaves:
    """A batch of leaves. `odds` are those of flipping each label from level `start` on."""

    rows: Indices
    flipped: Marks
    odds: Floats
    start: int


class Flips:
    def __init__(self, links: Sequence[Link]) -> None:
        depth = len(links)
        self._free = np.array([isinstance(link, SigmoidLink) for link in links])
        # [link, parent]: what the parent's being 1 adds to the link's score.
        self._weights, self._offsets = np.zeros((depth, depth)), np.zeros(depth)
        for level, link in enumerate(links):
            if isinstance(link, SigmoidLink):
                self._weights[level, :level] = [added[-1] - added[0] for added in link.added]
                self._offsets[level] = sum(added[0] for added in link.added)
        self._reach = np.abs(self._weights).sum(axis=1).max() + np.abs(self._offsets).max()
        # [was 1, parent, link]: by what a flip of the parent multiplies the link's odds of 1.
        steps = self._weights.T.clip(-LARGEST_SCORE, LARGEST_SCORE)
        self._factors = np.exp(np.concatenate([steps, -steps]))

    @classmethod
    def of(cls, links: Sequence[Link], coding: Coding) -> "Flips | None":
        suited = all(isinstance(link, SigmoidLink | ConstantLink) for link in links)
        return cls(links) if suited and max(coding.arities) == 2 else None

    def suits(self, rows: Rows) -> bool:
        return bool(np.abs(rows.scores).max() + self._reach < LARGEST_SCORE)

    def solve(self, rows: Rows, max_nodes: int) -> Answers:
        """Each leaf that is looked at counts as one node of the row's budget."""
        base = np.full((len(self._free), len(rows.scores)), -np.inf)
        base[self._free] = rows.scores.T + self._offsets[self._free, None]
        scores, ones = base.copy(), np.zeros(base.shape)
        for level, weights in enumerate(self._weights):
            scores[level] += weights[:level] @ ones[:level]
            np.greater(scores[level], 1e-11, out=ones[level])
        greedy, log_greedy = ones.T.astype(bool), _log_probability(-np.abs(scores))
        search = _Search(self._factors, greedy, np.exp(log_greedy), max_nodes)
        search.run(np.exp(np.where(greedy, -scores.T, scores.T)))

        best, log_best = greedy ^ search.flipped, log_greedy.copy()
        if len(changed := np.flatnonzero(search.flipped.any(axis=1))):
            chosen = best[changed].T
            scores = base[:, changed] + self._weights @ chosen
            log_best[changed] = _log_probability(np.where(chosen, -scores, scores))
        return Answers(best.view(np.uint8), log_best, search.left >= 0)


def _log_probability(against: Floats) -> Floats:
    """From each label's log odds against the value that it has."""
    total: Floats = -np.log1p(np.exp(against)).sum(axis=0)
    return total


class _Search:
    def __init__(self, factors: Floats, greedy: Marks, best: Floats, max_nodes: int) -> None:
        self._factors, self._greedy, self.best = factors, greedy, best
        self.flipped = np.zeros(greedy.shape, bool)
        self.left = np.full(len(best), max_nodes - 1)
        self._floor = FIRST_FLOOR

    def run(self, odds: Floats) -> None:
        # Above one half, no other leaf has that much left.
        unproven = np.flatnonzero(self.best <= 0.5)
        with np.errstate(over="ignore", invalid="ignore"):
            while len(unproven):
                roots = _Leaves(unproven, np.zeros(odds[unproven].shape, bool), odds[unproven], 0)
                stack = self._branches(roots, np.ones(len(unproven)))
                while stack:
                    stack += self._branches(*self._flip(*stack.pop()))
                unproven = unproven[
                    (self.best[unproven] < self._floor) & (self.left[unproven] >= 0)
                ]
                self._floor /= FLOOR_STEP

    def _branches(
        self, leaves: _Leaves, g: Floats
    ) -> list[tuple[_Leaves, Indices, Indices, Floats]]:
        """Note the better leaves; give the next flips in batches. `g` is that at the last flip."""
        rows, odds = leaves.rows, leaves.odds
        if not len(rows):
            return []
        # Earlier levels are settled: their odds were set to 0.
        shrunk = (odds + 1).cumprod(axis=1)
        found = g / shrunk[:, -1]
        if len(better := np.flatnonzero(found > self.best[rows] * MARGIN)):
            better = better[found[better].argsort()]  # so that a row's best is written last
            self.best[rows[better]] = found[better]
            self.flipped[rows[better]] = leaves.flipped[better]
        needed = np.maximum(self.best[rows], self._floor)
        shares = np.divide(odds, shrunk, out=shrunk)
        levels, parents = np.nonzero((shares >= (needed / g)[:, None]).T)
        g = g[parents] * shares[parents, levels]
        # Late flips first, as they are taken last; a batch need not touch levels before its own.
        batches: list[tuple[_Leaves, Indices, Indices, Floats]] = []
        at = 0
        while at < len(levels):
            part = slice(at, at := at + max(16, BATCH_CELLS // (odds.shape[1] - levels[at])))
            batches.append((leaves, parents[part], levels[part] + leaves.start, g[part]))
        return batches[::-1]

    def _flip(
        self, above: _Leaves, parents: Indices, levels: Indices, g: Floats
    ) -> tuple[_Leaves, Floats]:
        rows, depth = above.rows[parents], len(self._factors) // 2
        if not (alive := (g > self.best[rows]) & (self.left[rows] >= 0)).all():
            parents, levels, g, rows = parents[alive], levels[alive], g[alive], rows[alive]
        self.left -= np.bincount(rows, minlength=len(self.left))
        start = int(levels[0]) if len(levels) else 0
        flipped = above.flipped[parents]
        flipped[np.arange(len(rows)), levels] = True
        factors = self._factors[levels + depth * self._greedy[rows, levels], start:]
        odds = above.odds[parents, start - above.start :] if len(rows) else factors
        # Where greedy has a 1, the odds of a flip are those of a 0.
        np.reciprocal(factors, out=factors, where=self._greedy[rows, start:])
        odds *= factors
        odds *= np.arange(start, depth) > levels[:, None]
        return _Leaves(rows, flipped, odds, start), g
