"""A guess at how likely a node is to fit the known labels and rules that lie below it.

That probability is the sum, over a node's edges, of the edge times the child's own. So it is learnt
from the last level upwards, on the nodes that a sample has met, by regressing its logarithm on
their labels and states. This is the idea of Heng et al.'s "Controlled sequential Monte Carlo".
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.chains.coding import Floats, Indices

Singles = NDArray[np.float32]

MOST_STATES = 64  # on a level; the rarer ones are judged by their labels alone
STRONG = 1.0  # values whose part is so large also get a part for each pair of them
MOST_STRONG = 16
RIDGES = 0.01, 1.0, 0.1  # of the values, the states and the pairs
DEAD_END = 3.0  # a node that has no way on counts as so far below the worst of the others


@dataclass(frozen=True)
class SampledNodes:
    """Some nodes of one level."""

    one_hot: NDArray[np.bool_]
    """Their free labels, with a column for each value."""
    states: Indices
    edges: Floats
    """(n, values) logarithms, with -inf for a barred edge."""
    states_after: Indices

    def followed_by(self, later: "SampledNodes") -> "SampledNodes":
        """Half of these stay: a guess that learnt only from its own draws would swing about."""
        parts = zip(vars(self).values(), vars(later).values(), strict=True)
        return SampledNodes(*(np.concatenate([old[::2], new]) for old, new in parts))


@dataclass(frozen=True)
class Lookahead:
    """For one level: a logarithm to which each label's value and the rules' state add a part."""

    base: float
    by_value: Floats
    strong: Indices
    by_pair: Singles
    """What each two of the `strong` values add together, as when only both explain a label."""
    by_state: Floats
    """Its last entry is 0, and stands for all later states too."""
    low: float
    """The least that it was learnt on.

    A guess that is too high only wastes draws, which shows in the error and is then unlearnt. One
    that is too low could hide a part of the distribution from all draws alike.
    """

    def of_children(self, one_hot: Singles, states_after: Indices) -> Floats:
        """(n, values) guesses, given the parents' labels."""
        width = one_hot.shape[1]
        earlier = self.strong < width
        own = ~earlier
        strong = one_hot.take(self.strong[earlier], axis=1)
        logs = self.by_state.take(states_after, mode="clip") + self.base
        logs += (one_hot @ self.by_value[:width].astype(np.float32))[:, None]
        logs += ((strong @ self.by_pair[earlier][:, earlier]) * strong).sum(axis=1, keepdims=True)
        if len(self.by_value) > width:  # the children's own label is free
            logs += self.by_value[width:]
            logs[:, self.strong[own] - width] += strong @ self.by_pair[earlier][:, own]
        return logs.clip(self.low, 0)


def learn(levels: list[SampledNodes]) -> dict[int, Lookahead]:
    """By level, for the children of its nodes. Those of the last level have nothing left to fit."""
    found: dict[int, Lookahead] = {}
    for level in range(len(levels) - 1, 0, -1):
        nodes = levels[level]
        one_hot = nodes.one_hot.astype(np.float32)
        width = one_hot.shape[1]
        logs = nodes.edges
        prior = np.zeros(width)
        if level in found:
            logs = logs + found[level].of_children(one_hot, nodes.states_after)
            prior = found[level].by_value[:width]
        logs = np.logaddexp.reduce(logs, axis=1)
        alive = logs > -np.inf
        logs = np.where(alive, logs, logs[alive].min(initial=0) - DEAD_END)
        found[level - 1] = _fitted(one_hot, nodes.states, logs, prior)
    return found


def _fitted(one_hot: Singles, states: Indices, logs: Floats, prior: Floats) -> Lookahead:
    """A value that these nodes say nothing of keeps its part from `prior`."""
    shares = np.ones(len(one_hot), np.float32) @ one_hot / len(one_hot)
    varied = np.flatnonzero((shares > 0) & (shares <= 0.5))  # a label's usual value adds nothing
    counts = np.bincount(states)
    common = np.argsort(-counts, kind="stable")[: min(MOST_STATES, np.count_nonzero(counts))]
    blocks = [one_hot.take(varied, axis=1), states[:, None] == common]
    rest = logs - one_hot @ prior
    base, parts = _ridge(blocks, rest)
    strengths = np.abs(prior[varied] + parts[0])
    strongest = np.argsort(-strengths)[:MOST_STRONG]
    strong = np.sort(varied[strongest[strengths[strongest] > STRONG]])
    by_pair = np.zeros((len(strong), len(strong)), np.float32)
    if len(strong) > 1:
        first, second = np.triu_indices(len(strong), 1)
        pairs = one_hot.take(strong[first], axis=1) * one_hot.take(strong[second], axis=1)
        base, parts = _ridge([*blocks, pairs], rest)
        by_pair[first, second] = parts[2]
    by_value = prior.copy()
    by_value[varied] += parts[0]
    by_state = np.zeros(len(counts) + 1)
    by_state[common] = parts[1]
    return Lookahead(base, by_value, strong, by_pair, by_state, logs.min())


def _ridge(blocks: list[NDArray[Any]], targets: Floats) -> tuple[float, list[Floats]]:
    """The intercept, and the weights of each block of 0/1 columns."""
    columns = np.hstack(blocks)
    widths = [block.shape[1] for block in blocks]
    products = (columns.T @ columns).astype(np.float64)  # counts, which lose no digits
    sums = products.diagonal().copy()
    products += np.diag(np.repeat(RIDGES[: len(blocks)], widths))
    products -= np.outer(sums, sums) / len(targets)
    weights = np.linalg.solve(products, (targets - targets.mean()) @ columns)
    base = targets.mean() - sums @ weights / len(targets)
    return float(base), np.split(weights, np.cumsum(widths[:-1]))
