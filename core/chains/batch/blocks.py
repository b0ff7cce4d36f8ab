"""The exact answer for rows whose linear links are unsure, eight levels at a time.

A node is its labels as bits, so one matrix product gives the scores of all its later links, and
with them h_box. Only a node whose e beats the row's best leaf goes on into the next block of
levels. Within the block, a table says what each choice adds, and g alone prunes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.chains.batch.answers import Answers
from core.chains.coding import Floats, Indices
from core.chains.linear_chain import LARGEST_SCORE, LinearChain
from core.progress import Progress, part, silent
from core.searching.nodes import ROUNDING

BLOCK = 8  # levels, which fill a byte
BATCH, MOST_CREATED = 16_384, 1_000_000  # nodes that go into a block at a time, and come out
NARROW, WIDE = 3, 32  # beams

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0, bitorder="little")


class _Nodes(NamedTuple):
    """Nodes of one level. `labels` has a line for each block above them."""

    rows: Indices
    log_g: Floats
    labels: NDArray[np.uint8]

    def where(self, chosen: Indices | slice) -> "_Nodes":
        return _Nodes(self.rows[chosen], self.log_g[chosen], self.labels[:, chosen])


class Blocks:
    """A search of some rows, given their `base` scores and the best leaves `known` so far."""

    def __init__(self, chain: LinearChain, base: Floats, known: Answers, max_nodes: int) -> None:
        self._chain, self._base, self._depth = chain, base, len(base)
        self._found, self._max_nodes = known, max_nodes

    def solve(self, progress: Progress) -> Answers:
        """Each departure from the likelier edge that is followed counts as one node."""
        # A narrow beam finds a good leaf, which spares the full search much work.
        self._run(
            self._run(np.arange(self._base.shape[1]), NARROW, silent), None, part(progress, 0, 1.25)
        )
        self._found.proven = self._left >= 0
        # Depth-first spends a budget on the last labels; a wide beam reconsiders the first.
        self._run(np.flatnonzero(~self._found.proven), WIDE, part(progress, 4, 5))
        return self._found

    def _run(self, rows: Indices, width: int | None, progress: Progress) -> Indices:
        """Depth-first, a batch at a time. Gives the rows that had more nodes than `width`."""
        count, done = self._base.shape[1], 0.0
        doing = "Proving the harder rows" if width is None else "Improving the unproven rows"
        self._left = np.full(count, self._max_nodes - 1)
        crowded, roots = np.zeros(count, bool), np.zeros((0, len(rows)), np.uint8)
        stack = [_Nodes(rows, np.zeros(len(rows)), roots)] if len(rows) else []
        while stack:
            needed, nodes = self._found.log_best + ROUNDING, stack.pop()
            if width is None:
                needed[self._left < 0] = np.inf
            # No more nodes can beat a leaf than its probability goes into their ancestor's.
            most = np.exp((nodes.log_g[:BATCH] - needed[nodes.rows[:BATCH]]).clip(0, np.log(256)))
            if (size := int(most.cumsum().searchsorted(MOST_CREATED)) or 1) < len(nodes.rows):
                stack.append(nodes.where(slice(size, None)))
                nodes = nodes.where(slice(size))
            progress(done := max(done, nodes.rows.min() / count), doing)
            nodes = self._descend(nodes, needed, boxed=width is None)
            if not len(nodes.rows):
                continue
            if len(nodes.labels) * BLOCK >= self._depth:
                self._improve(nodes)
                continue
            if width is not None or len(nodes.rows) > BATCH:
                nodes = _in_order(nodes)
            if width is not None:
                beyond = _places(nodes.rows) >= width
                crowded[nodes.rows[beyond]] = True
                nodes = nodes.where(np.flatnonzero(~beyond))
            stack.append(nodes)
        return np.flatnonzero(crowded | (self._left < 0))

    def _descend(self, nodes: _Nodes, needed: Floats, *, boxed: bool) -> _Nodes:
        """The nodes one block further down whose g exceeds what their row needs."""
        start, chain = len(nodes.labels) * BLOCK, self._chain
        levels = slice(start, None if boxed else start + BLOCK)
        ones = np.unpackbits(nodes.labels, axis=0, bitorder="little").astype(np.float64)
        scores = chain.weights[levels, :start] @ ones
        scores += self._base[levels].take(nodes.rows, axis=1)
        log_spare = nodes.log_g - needed[nodes.rows]
        origins = (
            self._hopeful(scores, start, log_spare) if boxed else np.flatnonzero(log_spare > 0)
        )
        # By what factor g may still shrink. Probabilities are quicker here than logarithms.
        spare = np.exp(log_spare[origins].clip(max=LARGEST_SCORE))
        chosen, departed = np.zeros(len(origins), np.intp), []
        block = chain.weights[start : start + BLOCK, start : start + BLOCK]
        for bit, added in enumerate(block @ _BITS[: len(block)]):
            score = scores[bit].take(origins) + added.take(chosen)
            odds = np.exp(-np.abs(score))
            spare /= odds + 1
            odds *= spare
            chosen += (score > 0) * (1 << bit)
            [stay], [depart] = (spare > 1).nonzero(), (odds > 1).nonzero()
            departed.append(origins.take(depart))
            spare = np.concatenate([spare.take(stay), odds.take(depart)])
            chosen = np.concatenate([chosen.take(stay), chosen.take(depart) ^ (1 << bit)])
            origins = np.concatenate([origins.take(stay), departed[-1]])
        self._left -= np.bincount(nodes.rows[np.concatenate(departed)], minlength=len(needed))
        log_g = np.log(spare) + (nodes.log_g - log_spare.clip(max=LARGEST_SCORE))[origins]
        labels = np.vstack([nodes.labels.take(origins, axis=1), chosen.astype(np.uint8)])
        return _Nodes(nodes.rows[origins], log_g, labels)

    def _hopeful(self, scores: Floats, start: int, log_spare: Floats) -> Indices:
        """The nodes whose e is high enough. Single precision is quicker, and decides for most."""
        against = scores + self._chain.centres[start:, start, None]
        np.subtract(-self._chain.radii[start:, start, None], np.abs(against, out=against), against)
        room = log_spare + _log_likeliest(against, np.float32)
        close = np.flatnonzero(np.abs(room) < 1e-3)
        room[close] = log_spare[close] + _log_likeliest(against[:, close], np.float64)
        return np.flatnonzero(room > 0)

    def _improve(self, leaves: _Nodes) -> None:
        leaves = _in_order(leaves)
        rows, log_g, labels = leaves.where(np.flatnonzero(_places(leaves.rows) == 0))
        self._found.log_best[rows] = log_g
        self._found.best[rows] = np.unpackbits(labels, 0, self._depth, bitorder="little").T


def _log_likeliest(against: Floats, precision: type) -> Floats:
    """log h_box, from each later link's lowest log odds against its likelier value."""
    factors = np.exp(against, dtype=precision)
    factors += 1
    with np.errstate(over="ignore"):
        log_h: Floats = -np.log(factors.prod(axis=0, dtype=np.float64).clip(max=1e300))
    return log_h


def _in_order(nodes: _Nodes) -> _Nodes:
    """By row, and within a row the likeliest first."""
    by_g = np.argsort(-nodes.log_g)
    rows = nodes.rows[by_g].astype(np.min_scalar_type(nodes.rows.max()))  # small ones sort quickly
    return nodes.where(by_g[rows.argsort(kind="stable")])


def _places(rows: Indices) -> Indices:
    """Each node's place among those of its row. They are sorted by row."""
    return np.arange(len(rows)) - rows.searchsorted(rows)
