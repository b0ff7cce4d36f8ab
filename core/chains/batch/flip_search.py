"""The exact answer for rows whose linear links are mostly sure, a whole leaf at a time.

Every leaf is greedy's with some labels flipped. A flip multiplies the odds of each later label by a
fixed factor, so one vector operation gives a leaf's probability, and with it the g of every node at
which one more flip would branch off. Only those whose g reaches the row's best leaf are followed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.chains.batch.found import FIRST_FLOOR, FLOOR_STEP, FoundLeaves
from core.chains.coding import Floats, Indices, Marks
from core.chains.linear_chain import LinearChain

BATCH_CELLS = 32_768  # stays in the processor's cache
MARGIN = 1 + 1e-11  # a leaf that merely ties does not displace another

Allowed = Callable[[Indices | Marks], Marks]
"""Which of some leaves may be answers."""


class _Leaves(NamedTuple):
    """A batch of leaves, each given by the labels in which it differs from its row's greedy one."""

    rows: Indices
    flipped: Marks
    g: Floats
    """Of the node that its last flip leads to."""
    odds: Floats
    """Of flipping each label from level `start` on. Up to the leaf's last flip, they are 0."""
    start: int


class _Flips(NamedTuple):
    """A batch of flips to try, sorted by level. `parents` are places in `above`."""

    above: _Leaves
    parents: Indices
    levels: Indices
    g: Floats


class FlipSearch:
    """A search of some rows, given greedy's leaves and the (links, rows) `scores` along them."""

    def __init__(
        self,
        chain: LinearChain,
        greedy: FoundLeaves,
        scores: Floats,
        max_nodes: int,
        allowed: Allowed | None = None,
    ) -> None:
        self._factors = chain.flip_factors
        self._allowed = allowed
        self._greedy = greedy.best.astype(bool, order="C")
        self._greedy_g = np.exp(greedy.log_best)
        self._greedy_odds = np.exp(-np.abs(scores.T))
        self._best_g = self._greedy_g.copy()
        if allowed is not None:
            self._best_g[~allowed(self._greedy)] = 0
        self._best_flipped = np.zeros(self._greedy.shape, bool)
        self._nodes_left = np.full(len(self._greedy), max_nodes - 1)
        self._floor = FIRST_FLOOR

    def solve(self) -> FoundLeaves:
        """Each leaf that is looked at counts as one node of the row's budget.

        A row in which no allowed leaf was found keeps greedy's.
        """
        rows = np.arange(len(self._greedy))
        with np.errstate(over="ignore", invalid="ignore"):
            while len(rows):
                odds = self._greedy_odds[rows]
                greedy = _Leaves(rows, np.zeros(odds.shape, bool), np.ones(len(rows)), odds, 0)
                stack = self._expand(greedy)
                while stack:
                    if leaves := self._flip(stack.pop()):
                        stack += self._expand(leaves)
                rows = rows[(self._best_g[rows] < self._floor) & (self._nodes_left[rows] >= 0)]
                self._floor /= FLOOR_STEP
        g = np.where(self._best_g > 0, self._best_g, self._greedy_g)
        return FoundLeaves(self._greedy ^ self._best_flipped, np.log(g), self._nodes_left >= 0)

    def _expand(self, leaves: _Leaves) -> list[_Flips]:
        """Note the better leaves, and give the further flips that are worth trying."""
        # By how much g has shrunk after each level, on the way from the last flip to the leaf.
        shrunk = (leaves.odds + 1).cumprod(axis=1)
        self._keep_best(leaves, leaves.g / shrunk[:, -1])
        needed = np.maximum(self._best_g[leaves.rows], self._floor)
        shares = np.divide(leaves.odds, shrunk, out=shrunk)
        hopeful = shares >= (needed / leaves.g)[:, None]
        # The same as `np.nonzero(hopeful.T)`, which takes twice as long.
        levels, parents = np.divmod(np.flatnonzero(hopeful.T), len(hopeful))
        g = leaves.g[parents] * shares[parents, levels]
        batches = []
        start = 0
        while start < len(levels):
            # A batch need not touch the levels before its own, so a later one can be larger.
            levels_below = shares.shape[1] - levels[start]
            some = slice(start, start + max(16, BATCH_CELLS // levels_below))
            batches.append(_Flips(leaves, parents[some], levels[some] + leaves.start, g[some]))
            start = some.stop
        return batches[::-1]  # so that the stack gives the earliest flips first

    def _keep_best(self, leaves: _Leaves, g: Floats) -> None:
        better = np.flatnonzero(g > self._best_g[leaves.rows] * MARGIN)
        if self._allowed is not None and len(better):
            values = self._greedy[leaves.rows[better]] ^ leaves.flipped[better]
            better = better[self._allowed(values)]
        if len(better):
            better = better[g[better].argsort()]  # so that a row's best is written last
            rows = leaves.rows[better]
            self._best_g[rows] = g[better]
            self._best_flipped[rows] = leaves.flipped[better]

    def _flip(self, flips: _Flips) -> _Leaves | None:
        """The leaves that these flips lead to. None if none of them is worth it any more."""
        above, parents, levels, g = flips
        rows = above.rows[parents]
        hopeful = (g > self._best_g[rows]) & (self._nodes_left[rows] >= 0)
        if not hopeful.all():
            parents = parents[hopeful]
            levels = levels[hopeful]
            g = g[hopeful]
            rows = rows[hopeful]
        if not len(rows):
            return None
        self._nodes_left -= np.bincount(rows, minlength=len(self._nodes_left))
        start = int(levels[0])
        depth = self._greedy.shape[1]
        each = np.arange(len(rows))
        flipped = above.flipped.take(parents, axis=0)
        flipped[each, levels] = True
        greedy = self._greedy.take(rows, axis=0)
        factors = self._factors[levels + depth * greedy[each, levels], start:]
        # Where greedy has a 1, the odds of a flip are those of a 0.
        np.reciprocal(factors, out=factors, where=greedy[:, start:])
        odds = above.odds[parents, start - above.start :]
        odds *= factors
        odds *= np.arange(start, depth) > levels[:, None]
        return _Leaves(rows, flipped, g, odds, start)
