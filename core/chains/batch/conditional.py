"""A row's distribution under known labels and rules: exact, or measured to be close, or refused."""

import math

import numpy as np

from core.chains.batch.distribution import DRAWS, WeightedLeaves, no_leaves
from core.chains.batch.evidence import Evidence, extended
from core.chains.batch.lookahead import Lookahead, SampledNodes, learn
from core.chains.batch.messages import MOST_CELLS, MessagePassing
from core.chains.batch.particles import sample
from core.chains.coding import Floats, Indices

# Standard errors of a marginal. The second is accepted once no more work is allowed.
ERROR_AIMED_AT = 0.0125
LARGEST_ERROR = 0.02
ERRORS_APART = 4  # how far a sample's marginals may lie from those of the one before it
TRIAL_DRAWS = 1_000
TRIAL_POWERS = (0.1, 0.3, 0.6)
ROUNDS = (4_000, 8_000, 16_000, 32_000, 64_000, 128_000)

UNSETTLED = (
    "The probabilities under these known labels and rules could not be estimated: samples of "
    f"{ROUNDS[-1]:,} draws still disagreed. Use fewer of them, or ask for the most probable label "
    "set, which needs no draws."
)
NONE_DRAWN = (
    f"None of {ROUNDS[-1]:,} draws gave a label set that fits and has a probability above 0."
)
REFUSALS = UNSETTLED, NONE_DRAWN


def conditional_leaves(evidence: Evidence, most: int, seed: int) -> WeightedLeaves:
    """One row's leaves that fit, weighted as if there were no others.

    They are all there if no level has over `most` nodes that fit.
    """
    chance = np.random.default_rng([seed, 5])
    return (
        _enumerated(evidence, most)
        or _by_messages(evidence, most, chance)
        or _estimated(evidence, chance)
    )


def _enumerated(evidence: Evidence, most: int) -> WeightedLeaves | None:
    prefixes, states = evidence.roots(1)
    log_g = np.zeros(1)
    for _ in evidence.arities:
        edges, after = evidence.children(prefixes, states)
        parents, values = np.nonzero(edges > -np.inf)
        if not len(parents):
            return no_leaves(evidence.arities)
        if len(parents) > most:
            return None
        prefixes = extended(prefixes, parents, values)
        states = after[parents, values]
        log_g = log_g[parents] + edges[parents, values]
    totals = evidence.totals(prefixes, np.exp(log_g - log_g.max()))
    return _weighted(prefixes, log_g, totals, exact=True)


def _by_messages(
    evidence: Evidence, most: int, chance: np.random.Generator
) -> WeightedLeaves | None:
    """Even a full chain is thin once most of its labels are known."""
    mask = evidence.mask
    passing = MessagePassing.of(
        evidence.arities, evidence.parents, most, MOST_CELLS, mask, fixed=mask.known
    )
    if passing is None:
        return None
    row = np.zeros(1, np.intp)
    return passing.distribution(
        lambda _, prefixes: evidence.edges(prefixes), row, evidence.known, DRAWS, chance
    )


def _estimated(evidence: Evidence, chance: np.random.Generator) -> WeightedLeaves:
    """Each sample is steered by what those before it have met, and only the last one counts."""
    lookahead: dict[int, Lookahead] = {}
    for power in TRIAL_POWERS:
        nodes = sample(evidence, lookahead, TRIAL_DRAWS, chance, power).nodes
        lookahead = learn(nodes)
    n_leaves = math.prod(evidence.arities[level] for level in evidence.free)
    previous = None
    for draws in ROUNDS:
        if n_leaves <= 8 * draws:  # reading every leaf is then no more work than a sample
            every = _enumerated(evidence, n_leaves)
            if every is not None:
                return every
        found = sample(evidence, lookahead, draws, chance)
        if len(found.leaves):
            leaves = _weighted(found.leaves, found.log_weights, found.totals, exact=False)
            error = found.error()
            if previous is not None:
                # After one sample has failed, the next may pass by luck. So the two must agree.
                error = max(error, _gap(leaves, previous) / ERRORS_APART)
            if error <= (LARGEST_ERROR if draws == ROUNDS[-1] else ERROR_AIMED_AT):
                return leaves
            previous = leaves
        merged = list(map(SampledNodes.followed_by, nodes, found.nodes))
        nodes = merged + found.nodes[len(nodes) :]
        lookahead = learn(nodes)
    return no_leaves(evidence.arities, UNSETTLED if previous else NONE_DRAWN)


def _gap(first: WeightedLeaves, second: WeightedLeaves) -> float:
    return float(np.abs(np.hstack(first.marginals) - np.hstack(second.marginals)).max())


def _weighted(
    leaves: Indices, log_weights: Floats, totals: list[Floats], *, exact: bool
) -> WeightedLeaves:
    top = log_weights.max()
    weights = np.exp(log_weights - top)
    marginals = [(each / each.sum())[None] for each in totals]
    log_mass = top + math.log(weights.sum())
    return WeightedLeaves(leaves[None], weights[None] / weights.sum(), marginals, exact, log_mass)
