"""The exact answer for rows whose linear links depend only weakly on one another.

The range of each link's score also bounds what turning a label on can do to a leaf's probability.
If that raises the probability whatever the open labels are, on dominates off: the label is on in
the best leaf, wherever it stands in the chain. The same holds for off. Each label that is settled
in this way narrows the ranges of the others. Where that stalls, the search tries both values of the
first open label.

A known label is settled from the start. One that matters to a rule is never settled by dominance.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from core.chains.batch.found import FoundLeaves
from core.chains.batch.masks import UNKNOWN, RowMasks
from core.chains.coding import Floats, Indices, Marks
from core.chains.linear_chain import LinearChain
from core.progress import Progress, silent
from core.rules.mask import BARRED
from core.searching.nodes import ROUNDING

BATCH = 512  # nodes at a time
FULL_TURN_UP_TO = 25  # labels


def long_turn(max_nodes: int, depth: int) -> int:
    """The budget of this search's last turn. A longer chain gets less, as its nodes cost more."""
    return 2 * max_nodes * FULL_TURN_UP_TO // max(FULL_TURN_UP_TO, depth)


class _Settled(NamedTuple):
    """What one look at some nodes has shown."""

    log_bound: Floats
    """No leaf of the node is likelier. For a leaf, it is its own probability."""
    signs: Floats
    """The node's signs, with more labels settled."""
    possible: Marks
    """False if a label that the node has decided is dominated, so that it lacks the best leaf."""


class DominanceSearch:
    """A node has a sign for each label: 1 for on, −1 for off, and 0 while it is open."""

    def __init__(
        self,
        chain: LinearChain,
        base: Floats,
        found: FoundLeaves,
        max_nodes: int,
        masks: RowMasks | None = None,
    ) -> None:
        self._masks = masks
        self._found = found
        self._weights = chain.weights
        self._sizes = np.abs(chain.weights)
        # Turning a settled label i round takes link j up to w_ji outside its range. The sigmoid's
        # slope is at most a quarter, so on average that moves its probability by w_ji / 8.
        self._overshoot = np.square(chain.weights).sum(axis=0) / 8
        self._centres = base.T + chain.centres[:, 0]
        self._nodes_left = np.full(len(self._centres), max_nodes)

    def solve(self, least_share: float = 0, progress: Progress = silent) -> FoundLeaves:
        """It passes over a row in which less than that share of the labels is settled at once."""
        rows = np.arange(len(self._centres))
        signs = np.zeros(self._centres.shape)
        if self._masks is not None:
            signs = np.where(self._masks.known == UNKNOWN, 0.0, 2 * self._masks.known - 1)
        signs = self._settle(rows, signs).signs
        tried = np.abs(signs).mean(axis=1) >= least_share
        whole_budget = max(1, self._nodes_left.sum())
        stack = [(rows[tried], signs[tried])]
        while stack:
            rows, signs = stack.pop()
            if len(rows) > BATCH:
                stack.append((rows[BATCH:], signs[BATCH:]))
                rows, signs = rows[:BATCH], signs[:BATCH]
            self._nodes_left -= np.bincount(rows, minlength=len(self._nodes_left))
            progress(1 - self._nodes_left.clip(0).sum() / whole_budget, "Proving the hardest rows")
            in_budget = self._nodes_left[rows] >= 0
            if in_budget.any():
                stack.append(self._expand(rows[in_budget], signs[in_budget]))
        self._found.proven = tried & (self._nodes_left >= 0)
        return self._found

    def _expand(self, rows: Indices, signs: Floats) -> tuple[Indices, Floats]:
        """Settle the nodes twice, note the better leaves, and give the others' children."""
        first = self._settle(rows, signs)
        is_leaf = first.signs.all(axis=1)
        second = self._settle(rows, first.signs)
        better = second.log_bound > self._found.log_best[rows] + ROUNDING

        leaves = np.flatnonzero(better & is_leaf)
        leaves = leaves[second.log_bound[leaves].argsort()]  # so that a row's best is written last
        self._found.log_best[rows[leaves]] = second.log_bound[leaves]
        self._found.best[rows[leaves]] = second.signs[leaves] > 0

        hopeful = better & first.possible & second.possible & ~is_leaf
        rows, signs = rows[hopeful], second.signs[hopeful]
        split = np.flatnonzero(~signs.all(axis=1))
        first_open = (signs[split] == 0).argmax(axis=1)
        turned_on = signs[split]
        turned_on[np.arange(len(split)), first_open] = 1
        signs[split, first_open] = -1
        return np.concatenate([rows, rows[split]]), np.vstack([signs, turned_on])

    def _settle(self, rows: Indices, signs: Floats) -> _Settled:
        """Turning label i on adds a gain to a leaf's logarithm, which is known up to some doubt.

        The gain is i's own score, plus for each later link j the weight w_ji times the gap between
        j's value and a probability within j's range.
        """
        is_open = signs == 0
        centres = self._centres[rows] + signs @ self._weights.T / 2
        radii = is_open @ self._sizes.T / 2
        low = expit(centres - radii)
        high = expit(centres + radii)
        gains = centres + (signs + 1 - high - low) @ self._weights / 2
        doubt = radii + (is_open + high - low) @ self._sizes / 2
        doubt += ~is_open * self._overshoot
        dominant = np.where(np.abs(gains) > doubt + 1e-9, np.sign(gains), 0)
        # This is h_box when the decided labels lie anywhere in the chain, and not only at its top.
        # On 100 weakly dependent labels, this search took 0.3 ms a row and proved them all.
        # `BlockSearch`, with the plain h_box, took 66 ms a row and proved half.
        best_odds = np.where(is_open, np.sign(centres), signs) * centres + radii
        log_bound = -np.logaddexp(0, -best_odds).sum(axis=1)
        masks = self._masks
        if masks is not None:
            lengths = np.where(is_open.any(axis=1), is_open.argmax(axis=1), signs.shape[1])
            states = masks.states(rows, (signs > 0).astype(np.intp), lengths)
            log_bound[states == BARRED] = -np.inf
            # Dominance says nothing where the mask may bar the other value.
            in_mask = masks.mentioned | (masks.known[rows] != UNKNOWN)
            dominant[np.where(is_open, masks.ruled_labels(states), in_mask)] = 0
        possible = np.asarray((dominant * signs >= 0).all(axis=1))
        return _Settled(log_bound, np.where(is_open, dominant, signs), possible)
