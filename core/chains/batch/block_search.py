"""The exact answer for rows whose linear links are unsure, eight levels at a time.

A node is its labels as bits, so one matrix product gives the scores of all its later links, and
with them h_box. Only a node whose e beats the row's best leaf goes on into the next block of
levels. Within the block, a table says what each choice adds, and g alone prunes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.chains.batch.found import FoundLeaves
from core.chains.coding import Floats, Indices
from core.chains.linear_chain import LARGEST_SCORE, LinearChain
from core.progress import Progress, part, silent
from core.searching.nodes import ROUNDING

BLOCK = 8  # levels, which fill a byte
BATCH = 16_384  # the most nodes that go into a block at a time
MOST_CREATED = 1_000_000  # the most that may come out of it
NARROW_BEAM = 3
WIDE_BEAM = 32

# [bit, byte]
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0, bitorder="little")


class _Nodes(NamedTuple):
    """Nodes of one level. `labels` has a line of bytes for each block above them."""

    rows: Indices
    log_g: Floats
    labels: NDArray[np.uint8]

    @property
    def level(self) -> int:
        return len(self.labels) * BLOCK

    def where(self, chosen: Indices | slice) -> "_Nodes":
        return _Nodes(self.rows[chosen], self.log_g[chosen], self.labels[:, chosen])


class BlockSearch:
    """A search of some rows, given their `base` scores and the best leaves `found` so far."""

    def __init__(
        self, chain: LinearChain, base: Floats, found: FoundLeaves, max_nodes: int
    ) -> None:
        self._chain = chain
        self._base = base
        self._depth, self._n_rows = base.shape
        self._found = found
        self._max_nodes = max_nodes

    def solve(self, progress: Progress) -> FoundLeaves:
        """Each departure from the likelier edge that is followed counts as one node."""
        # A narrow beam finds a good leaf, which spares the full search much work.
        unfinished = self._search(np.arange(self._n_rows), NARROW_BEAM, silent)
        self._search(unfinished, None, part(progress, 0, 1.25))
        self._found.proven = self._nodes_left >= 0
        # Depth-first spends its budget on the last labels. A wide beam reconsiders the first.
        self._search(self._found.unproven(), WIDE_BEAM, part(progress, 4, 5))
        return self._found

    def _search(self, rows: Indices, beam: int | None, progress: Progress) -> Indices:
        """Depth-first, a batch at a time. Gives the rows that the beam or the budget cut short."""
        doing = "Proving the harder rows" if beam is None else "Improving the unproven rows"
        done = 0.0
        self._nodes_left = np.full(self._n_rows, self._max_nodes - 1)
        cut_by_beam = np.zeros(self._n_rows, bool)
        roots = _Nodes(rows, np.zeros(len(rows)), np.zeros((0, len(rows)), np.uint8))
        stack = [roots] if len(rows) else []
        while stack:
            nodes = stack.pop()
            log_needed = self._found.log_best + ROUNDING
            if beam is None:
                log_needed[self._nodes_left < 0] = np.inf
            size = _batch_size(nodes, log_needed)
            if size < len(nodes.rows):
                stack.append(nodes.where(slice(size, None)))
                nodes = nodes.where(slice(size))
            done = max(done, nodes.rows.min() / self._n_rows)
            progress(done, doing)
            nodes = self._descend(nodes, log_needed, use_h_box=beam is None)
            if not len(nodes.rows):
                continue
            if nodes.level >= self._depth:
                self._keep_best(nodes)
                continue
            if beam is not None or len(nodes.rows) > BATCH:
                nodes = _in_order(nodes)
            if beam is not None:
                beyond = _places(nodes.rows) >= beam
                cut_by_beam[nodes.rows[beyond]] = True
                nodes = nodes.where(np.flatnonzero(~beyond))
            stack.append(nodes)
        return np.flatnonzero(cut_by_beam | (self._nodes_left < 0))

    def _descend(self, nodes: _Nodes, log_needed: Floats, *, use_h_box: bool) -> _Nodes:
        """The nodes one block further down whose g exceeds what their row needs."""
        start = nodes.level
        block = slice(start, start + BLOCK)
        levels = slice(start, None) if use_h_box else block
        labels = np.unpackbits(nodes.labels, axis=0, bitorder="little").astype(np.float64)
        scores = self._chain.weights[levels, :start] @ labels
        scores += self._base[levels].take(nodes.rows, axis=1)
        # A node's `spare` is the factor by which its g may still shrink.
        log_spare = nodes.log_g - log_needed[nodes.rows]
        if use_h_box:
            origins = self._hopeful(scores, start, log_spare)
        else:
            origins = np.flatnonzero(log_spare > 0)
        log_spare = log_spare.clip(max=LARGEST_SCORE)
        spare = np.exp(log_spare[origins])  # probabilities are quicker here than logarithms
        chosen = np.zeros(len(origins), np.intp)
        departed = []
        weights = self._chain.weights[block, block]
        for bit, added in enumerate(weights @ _BITS[: len(weights)]):
            score = scores[bit].take(origins) + added.take(chosen)
            odds_against = np.exp(-np.abs(score))
            spare /= odds_against + 1
            spare_if_departing = spare * odds_against
            chosen += (score > 0) * (1 << bit)
            [stay] = (spare > 1).nonzero()
            [depart] = (spare_if_departing > 1).nonzero()
            departed.append(origins.take(depart))
            spare = np.concatenate([spare.take(stay), spare_if_departing.take(depart)])
            chosen = np.concatenate([chosen.take(stay), chosen.take(depart) ^ (1 << bit)])
            origins = np.concatenate([origins.take(stay), departed[-1]])
        departed_rows = nodes.rows[np.concatenate(departed)]
        self._nodes_left -= np.bincount(departed_rows, minlength=self._n_rows)
        log_g = np.log(spare) + (nodes.log_g - log_spare)[origins]
        packed = np.vstack([nodes.labels.take(origins, axis=1), chosen.astype(np.uint8)])
        return _Nodes(nodes.rows[origins], log_g, packed)

    def _hopeful(self, scores: Floats, start: int, log_spare: Floats) -> Indices:
        """The nodes whose e is high enough.

        This is h_box for many nodes at once, in single precision unless the call is close. With the
        formula of `Sigmoid.log_box`, predicting enron at 10% noise took twice as long.
        """
        against = scores + self._chain.centres[start:, start, None]
        np.abs(against, out=against)
        np.subtract(-self._chain.radii[start:, start, None], against, out=against)
        room = log_spare + _log_box(against, np.float32)
        close = np.flatnonzero(np.abs(room) < 1e-3)
        room[close] = log_spare[close] + _log_box(against[:, close], np.float64)
        return np.flatnonzero(room > 0)

    def _keep_best(self, leaves: _Nodes) -> None:
        leaves = _in_order(leaves)
        best = leaves.where(np.flatnonzero(_places(leaves.rows) == 0))
        values = np.unpackbits(best.labels, axis=0, count=self._depth, bitorder="little")
        self._found.log_best[best.rows] = best.log_g
        self._found.best[best.rows] = values.T


def _batch_size(nodes: _Nodes, log_needed: Floats) -> int:
    """How many of the first nodes can go through a block without filling the memory.

    A node's descendants on one level share its g. So if that is n times what its row needs, at most
    n of them can have enough.
    """
    log_ratios = nodes.log_g[:BATCH] - log_needed[nodes.rows[:BATCH]]
    most_created = np.exp(log_ratios.clip(0, np.log(2**BLOCK)))
    return max(1, int(most_created.cumsum().searchsorted(MOST_CREATED)))


def _log_box(against: Floats, precision: type) -> Floats:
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
