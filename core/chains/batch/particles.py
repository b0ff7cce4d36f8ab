"""A weighted sample of the leaves that fit a mask, drawn level by level: a particle filter.

On each level, a node goes on with some chance, and its weight is divided by that chance. So the
sums are right on average however the chances are chosen, and a good choice only lowers their error.
Most chances follow what a node is expected to hold in the end, by `lookahead.py`. The rest are
shared evenly among all the labels' values and the rules' states, so that a rare value is still
there when a late known label turns out to need it.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.chains.batch.evidence import Evidence, extended
from core.chains.batch.lookahead import Lookahead, SampledNodes
from core.chains.coding import Floats, Indices

GROUPS = 16
"""A sample starts from so many copies of the root. Their disagreement measures its error."""
MASS_ERROR = 5  # a relative error of 5% in the mass counts as one of 0.01 in a marginal
EXPLORING = 0.35  # the share of the draws that is spread over all values and states
LEARNT_FROM = 1_500  # nodes of a level
FAINTEST = -70.0  # the logarithm of a weight that single precision can still divide by


@dataclass(frozen=True)
class Sample:
    """`leaves` is empty if no draw fitted. `nodes` has some of each level to learn from."""

    leaves: Indices
    log_weights: Floats
    groups: Indices
    nodes: list[SampledNodes]
    totals: list[Floats]
    """For each level, in proportion to its values' probabilities."""

    def error(self) -> float:
        """The largest standard error of a marginal, or that of the mass."""
        weights = np.exp(self.log_weights - self.log_weights.max())
        weights /= weights.sum()
        masses = np.bincount(self.groups, weights, GROUPS)
        # This also catches one group that holds all the weight, and so agrees with itself.
        squares = [np.square((masses - 1 / GROUPS) / MASS_ERROR).sum()]
        for values in self.leaves.T:
            cells = values.astype(np.intp) * GROUPS + self.groups
            held = np.bincount(cells, weights, (int(values.max()) + 1) * GROUPS).reshape(-1, GROUPS)
            gaps = held - held.sum(axis=1, keepdims=True) * masses
            squares.append(np.square(gaps).sum(axis=1).max())
        return math.sqrt(max(squares) * GROUPS / (GROUPS - 1))


def sample(
    evidence: Evidence,
    lookahead: dict[int, Lookahead],
    draws: int,
    chance: np.random.Generator,
    power: float = 1,
) -> Sample:
    """Up to about `draws` nodes go on from each level.

    A `power` below 1 flattens the edges. Such a sample is only good for learning from: it also
    meets the nodes in which several rare values come together.
    """
    prefixes, states = evidence.roots(GROUPS)
    groups = np.arange(GROUPS)
    log_weights = np.full(GROUPS, -math.log(GROUPS))
    one_hot = np.zeros((GROUPS, 0), np.float32)
    nodes: list[SampledNodes] = []
    totals: list[Floats] = []
    for level in range(len(evidence.arities)):
        edges, after = evidence.children(prefixes, states)
        if level < evidence.free_from:
            some = chance.permutation(len(edges))[:LEARNT_FROM]
            nodes.append(SampledNodes(one_hot[some] > 0, states[some], edges[some], after[some]))
        log_below = log_weights[:, None] + power * edges
        if log_below.max() == -np.inf:
            return Sample(prefixes[:0], log_weights[:0], groups[:0], nodes, [])

        # The marginals are summed before any child is left out, so that a rare value gets no 0.
        evidence_below = level + 1 < evidence.free_from
        if not evidence_below:
            weights = np.exp(log_below - log_below.max())
            if level + 1 == evidence.free_from:
                totals = evidence.totals(prefixes, weights.sum(axis=1))
            totals.append(weights.sum(axis=0))

        log_worth = log_below
        if level in lookahead:
            log_worth = log_below + power * lookahead[level].of_children(one_hot, after)
        worth = np.exp((log_worth - log_worth.max()).clip(FAINTEST))
        worth[log_worth == -np.inf] = 0
        shares = worth / worth.sum()
        if evidence_below:
            # The square root evens them out, in case the lookahead thinks too little of some.
            spread = _spread(np.sqrt(worth), one_hot, after)
            shares = (1 - EXPLORING) * shares + EXPLORING * spread

        expected = (shares * draws).clip(max=1)
        times = _times_drawn(expected, groups, chance)
        kept = np.nonzero(times)
        parents, values = kept
        log_weights = log_below[kept] + np.log(times[kept] / expected[kept])
        prefixes = extended(prefixes, parents, values)
        states = after[kept]
        groups = groups[parents]
        if evidence_below:
            one_hot = np.hstack([one_hot.take(parents, axis=0), evidence.one_hot(values, level)])
    return Sample(prefixes, log_weights, groups, nodes, totals)


def _spread(worth: Floats, one_hot: NDArray[np.float32], states: Indices) -> Floats:
    """The children's shares, if each value of each label gets as much, and so does each state."""

    def inverse(totals: NDArray[Any]) -> Any:
        return np.divide(1, totals, out=np.zeros_like(totals), where=totals > 0)

    earlier = one_hot @ inverse(worth.sum(axis=1, dtype=np.float32) @ one_hot)
    by_value = worth * (earlier[:, None] + inverse(worth.sum(axis=0)))
    by_state = worth * inverse(np.bincount(states.ravel(), worth.ravel()))[states]
    shares: Floats = (by_value / by_value.sum() + by_state / by_state.sum()) / 2
    return shares


def _times_drawn(expected: Floats, groups: Indices, chance: np.random.Generator) -> Floats:
    """How often each child is drawn, which is `expected` on average. A 1 is always drawn once.

    Evenly spaced draws first give each parent its number of children, so that few lines die out.
    Each parent then picks them by a random number of its own. With one number for all, a whole
    level would take the same value, and the sample would lose its variety.
    """
    running = np.where(expected < 1, expected, 0).cumsum(axis=1)
    totals = running[:, -1:]
    ends = totals.cumsum() + chance.random(GROUPS)[groups]
    counts = np.floor(ends) - np.floor(ends - totals[:, 0])
    shares = np.divide(running, totals, out=np.zeros_like(running), where=totals > 0)
    passed = np.floor(shares * counts[:, None] + chance.random((len(expected), 1)))
    times: Floats = np.diff(passed, prepend=0) + (expected == 1)
    return times
