"""A chain's rows beyond their best leaf: all leaves or a sample, and decisions for other losses."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from core.chains.batch.conditional import conditional_leaves
from core.chains.batch.distribution import (
    DRAWS,
    Edges,
    WeightedLeaves,
    best_for_f1,
    drawn_leaves,
    every_leaf,
    exact_up_to,
)
from core.chains.batch.evidence import Evidence
from core.chains.batch.masked_decisions import best_masked_for_f1, best_masked_for_hamming
from core.chains.batch.masks import UNKNOWN, RowMasks
from core.chains.coding import Floats, Indices
from core.chains.compiled import CompiledChain
from core.chains.link import Rows
from core.errors import InputError
from core.rules.mask import Mask

CELLS_AT_ONCE = 2_000_000


def chain_edges(compiled: CompiledChain, rows: Rows) -> Edges:
    def edges(which: Indices, prefixes: Indices) -> Floats:
        return compiled.links[prefixes.shape[1]].log_probabilities(rows, which, prefixes)

    return edges


def weighted_leaves(
    compiled: CompiledChain,
    rows: Rows,
    seed: int,
    masks: RowMasks | None = None,
    *,
    for_marginals: bool = False,
) -> Iterator[WeightedLeaves]:
    """All leaves or a sample, with weights, for a few rows at a time; under masks, for one.

    If they are only `for_marginals`, a thin chain does without the sample.
    """
    edges = chain_edges(compiled, rows)
    most = exact_up_to(compiled.from_parameters)
    if masks is not None:
        for row in range(len(rows.scores)):
            yield conditional_leaves(
                Evidence(edges, row, masks.row(row), compiled.parents), most, seed
            )
        return
    depth = len(compiled.links)
    n_leaves = math.prod(compiled.coding.arities)
    exact = n_leaves <= most
    if not exact and compiled.messages:
        draws = 1 if for_marginals else DRAWS
        for some in compiled.messages.blocks(np.arange(len(rows.scores)), draws):
            known = np.full((len(some), depth), UNKNOWN)
            chance = np.random.default_rng([seed, 5])
            yield compiled.messages.distribution(edges, some, known, draws, chance)
        return
    cells_per_row = (n_leaves if exact else DRAWS) * depth
    size = max(1, CELLS_AT_ONCE // cells_per_row)
    for start in range(0, len(rows.scores), size):
        some = np.arange(start, min(start + size, len(rows.scores)))
        yield every_leaf(edges, some, depth) if exact else drawn_leaves(edges, some, depth, seed)


def decisions(
    blocks: Iterable[WeightedLeaves], compiled: CompiledChain, positive: list[int] | None
) -> Indices:
    """The best leaves for Hamming loss; or for F1, given each level's `positive` value."""
    varies = np.array(compiled.coding.arities) > 1
    found = []
    for leaves in blocks:
        if positive is None:
            found.append(np.stack([shares.argmax(axis=1) for shares in leaves.marginals], 1))
        else:
            on = np.array(list(map(best_for_f1, leaves.values == positive, leaves.weights)))
            found.append((on & varies).astype(np.intp))
    return np.concatenate(found)


def masked_decision(
    leaves: WeightedLeaves, compiled: CompiledChain, positive: list[int] | None, mask: Mask
) -> Indices:
    """One row's best decision among those that fit a mask; -1 throughout if it has no leaves."""
    if np.isnan(leaves.weights[0, 0]):
        return np.full(len(compiled.links), -1)
    [best] = decisions([leaves], compiled, positive)
    if not mask.bars(tuple(best.tolist())):
        return np.asarray(best)
    if positive is None:
        return best_masked_for_hamming(leaves, mask)
    return best_masked_for_f1(leaves, mask, positive)


def log_joint(compiled: CompiledChain, blocks: Iterable[Rows], leaves: Indices) -> Floats:
    """The log g of one leaf for each row."""
    total = np.where((leaves < 0).any(axis=1), -np.inf, 0)
    done = 0
    for rows in blocks:
        which = np.arange(len(rows.scores))
        block = slice(done, done + len(which))
        done = block.stop
        if done > len(leaves):
            break
        own = leaves[block].clip(0)
        for level, link in enumerate(compiled.links):
            logs = link.log_probabilities(rows, which, own[:, :level])
            total[block] += logs[which, own[:, level]]
    if done != len(leaves):
        raise InputError(f"Y has {len(leaves)} rows, and X has another number.")
    return total
