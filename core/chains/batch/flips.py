"""The exact answer for rows whose linear links are mostly sure, a whole leaf at a time.

Every leaf is greedy's with some labels flipped. A flip multiplies the odds of each later label by a
fixed factor, so one vector operation gives a leaf's probability, and with it the g of every node at
which one more flip would branch off. Only those whose g reaches the row's best leaf are followed.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.chains.batch.answers import FIRST_FLOOR, FLOOR_STEP, Answers
from core.chains.coding import Floats, Indices, Marks
from core.chains.linear_chain import LinearChain

BATCH_CELLS = 32_768  # stays in the processor's cache
MARGIN = 1 + 1e-11  # a leaf that merely ties does not displace another

Fit = Callable[[Indices | Marks], Marks]
"""Which of some leaves may be answers."""


@dataclass(frozen=True)
class _Leaves:
    """A batch of leaves. `odds` are those of flipping each label from level `start` on."""

    rows: Indices
    flipped: Marks
    odds: Floats
    start: int


class Flips:
    """A search of some rows, given greedy's leaves and the `scores` along them."""

    def __init__(
        self,
        chain: LinearChain,
        greedy: Answers,
        scores: Floats,
        max_nodes: int,
        fit: Fit | None = None,
    ) -> None:
        self._factors, self._greedy = chain.factors, greedy.best.astype(bool)
        self._odds, self.best = np.exp(-np.abs(scores.T)), np.exp(greedy.log_best)
        self._fit, self._greedy_g = fit, self.best.copy()
        if fit is not None:
            self.best *= fit(self._greedy)
        self.flipped = np.zeros(self._greedy.shape, bool)
        self.left = np.full(len(self.best), max_nodes - 1)
        self._floor = FIRST_FLOOR

    def solve(self) -> Answers:
        """Each leaf that is looked at counts as one node of the row's budget.

        A row in which no leaf was found to fit keeps greedy's.
        """
        unproven, odds = np.arange(len(self.best)), self._odds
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
        best = np.where(self.best > 0, self.best, self._greedy_g)
        return Answers(self._greedy ^ self.flipped, np.log(best), self.left >= 0)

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
        better = np.flatnonzero(found > self.best[rows] * MARGIN)
        if self._fit is not None and len(better):
            better = better[self._fit(self._greedy[rows[better]] ^ leaves.flipped[better])]
        if len(better):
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
