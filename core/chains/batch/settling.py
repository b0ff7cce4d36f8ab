"""The exact answer for rows whose linear links depend only weakly on one another.

The intervals of h_box also bound what turning a label on can do to a leaf's probability. If it
raises that probability whatever the open labels are, the label is on in the best leaf, wherever
it stands in the chain; and likewise off. Each label that is settled so narrows the intervals of
the others. Where that stalls, the search tries both values of the first open label.

A known label is settled from the start. One that matters to a rule is never settled in that way.
"""

import numpy as np
from scipy.special import expit

from core.chains.batch.answers import Answers
from core.chains.batch.masks import UNKNOWN, RowMasks
from core.chains.coding import Floats, Indices, Marks
from core.chains.linear_chain import LinearChain
from core.progress import Progress, silent
from core.rules.mask import BARRED
from core.searching.nodes import ROUNDING

BATCH = 512  # nodes at a time
FULL_TURN_UP_TO = 25  # labels


def long_turn(max_nodes: int, depth: int) -> int:
    """A node costs more in a longer chain, so that gets fewer."""
    return 2 * max_nodes * FULL_TURN_UP_TO // max(FULL_TURN_UP_TO, depth)


class Settling:
    """A node has a sign for each label: 1 for on, −1 for off, and 0 while it is open."""

    def __init__(
        self,
        chain: LinearChain,
        base: Floats,
        known: Answers,
        max_nodes: int,
        masks: RowMasks | None = None,
    ) -> None:
        self._masks = masks
        self._weights, self._sizes = chain.weights, np.abs(chain.weights)
        # Turning a settled label round takes link j up to w_ji outside its interval. The sigmoid's
        # slope is at most a quarter, so on average that moves its probability by w_ji / 8.
        self._overshoot = np.square(chain.weights).sum(axis=0) / 8
        self._centres, self._found = base.T + chain.centres[:, 0], known
        self._left = np.full(len(self._centres), max_nodes)

    def solve(self, least_share: float = 0, progress: Progress = silent) -> Answers:
        """It passes over a row in which less than that share of the labels is settled at once."""
        rows = np.arange(len(self._centres))
        signs = np.zeros(self._centres.shape)
        if self._masks is not None:
            signs = np.where(self._masks.known == UNKNOWN, 0.0, 2 * self._masks.known - 1)
        _, signs, _ = self._settle(rows, signs)
        tried = np.abs(signs).mean(axis=1) >= least_share
        stack, whole = [(rows[tried], signs[tried])], max(1, self._left.sum())
        while stack:
            rows, signs = stack.pop()
            if len(rows) > BATCH:
                stack.append((rows[BATCH:], signs[BATCH:]))
            self._left -= np.bincount(rows[:BATCH], minlength=len(self._left))
            progress(1 - self._left.clip(0).sum() / whole, "Proving the hardest rows")
            if len(going := np.flatnonzero(self._left[rows[:BATCH]] >= 0)):
                stack.append(self._branches(rows[going], signs[going]))
        self._found.proven = tried & (self._left >= 0)
        return self._found

    def _branches(self, rows: Indices, signs: Floats) -> tuple[Indices, Floats]:
        _, signs, possible = self._settle(rows, signs)
        leaf, (log_bound, signs, still) = signs.all(axis=1), self._settle(rows, signs)
        better = log_bound > self._found.log_best[rows] + ROUNDING
        leaves = np.flatnonzero(better & leaf)
        leaves = leaves[log_bound[leaves].argsort()]  # so that a row's best is written last
        self._found.log_best[rows[leaves]] = log_bound[leaves]
        self._found.best[rows[leaves]] = signs[leaves] > 0
        going = better & possible & still & ~leaf
        rows, signs = rows[going], signs[going]
        split = np.flatnonzero(~signs.all(axis=1))
        first, others = (signs[split] == 0).argmax(axis=1), signs[split]
        signs[split, first], others[np.arange(len(split)), first] = -1, 1
        return np.concatenate([rows, rows[split]]), np.vstack([signs, others])

    def _settle(self, rows: Indices, signs: Floats) -> tuple[Floats, Floats, Marks]:
        """Each node's bound; its signs with more settled; and whether the best leaf can have them.

        Turning label i on adds to a leaf's logarithm its own score, and for each later link j the
        weight w_ji times the gap between j's value and a probability within j's interval.
        """
        is_open = signs == 0
        centres = self._centres[rows] + signs @ self._weights.T / 2
        radii = is_open @ self._sizes.T / 2
        margins = np.where(is_open, np.sign(centres), signs) * centres + radii
        low, high = expit(centres - radii), expit(centres + radii)
        gains = centres + (signs + 1 - high - low) @ self._weights / 2
        doubt = radii + (is_open + high - low) @ self._sizes / 2
        doubt += ~is_open * self._overshoot
        sure = np.sign(gains) * (np.abs(gains) > doubt + 1e-9)
        log_bound = -np.logaddexp(0, -margins).sum(axis=1)
        if (masks := self._masks) is not None:
            decided = np.where(is_open.any(axis=1), is_open.argmax(axis=1), signs.shape[1])
            states = masks.states(rows, (signs > 0).astype(np.intp), decided)
            log_bound[states == BARRED] = -np.inf
            tied = masks.mentioned | (masks.known[rows] != UNKNOWN)
            sure *= ~np.where(is_open, masks.bound_labels(states), tied)
        possible = (sure * signs >= 0).all(axis=1)
        return log_bound, np.where(is_open, sure, signs), possible
