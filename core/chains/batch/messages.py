"""Message passing on a chain whose links see few labels: exact, in a time linear in its length.

The variables are the labels, and the state of the rules after each label that they mention. Each
link is a table over its parents and itself, and each such label has a table of the steps between
states.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.chains.batch.distribution import Edges, WeightedLeaves, no_leaves
from core.chains.batch.elimination import Clique, Elimination, Table, cliques_of
from core.chains.batch.found import FoundLeaves
from core.chains.batch.masks import UNKNOWN, RowMasks
from core.chains.coding import Indices
from core.rules.mask import BARRED, Mask

MOST_CELLS = 2**16  # of one table, for one row
CELLS_AT_ONCE = 12_000_000


@dataclass(frozen=True)
class MessagePassing:
    """How to pass messages along one structure. A label's variable is its level.

    Its methods take the `edges` of some `rows`, and their (rows, levels) `known` value indices.
    """

    arities: Sequence[int]
    sizes: dict[int, int]
    """The number of values of each variable."""
    seen: list[list[int]]
    """For each link, its parents that are variables."""
    rules: list[Table]
    cliques: list[Clique]

    @classmethod
    def of(
        cls,
        arities: Sequence[int],
        parents: Sequence[Sequence[int]],
        most_nodes: int,
        most_cells: int,
        mask: Mask | None = None,
        fixed: Collection[int] = (),
    ) -> "MessagePassing | None":
        """None if a link would be asked about too many nodes, or a table would be too large.

        The `mask` gives the rules. Levels that are `fixed`, as all rows know them, cost nothing.
        """
        sizes = {n: arity for n, arity in enumerate(arities) if arity > 1 and n not in fixed}
        seen = [[parent for parent in own if parent in sizes] for own in parents]
        if any(math.prod(map(sizes.__getitem__, own)) > most_nodes for own in seen):
            return None
        rules = [] if mask is None else _rule_tables(mask, most_cells)
        if rules is None:
            return None
        for table in rules:
            sizes.update(zip(table.variables, table.logs.shape, strict=False))
        families = [[*own, level] if level in sizes else own for level, own in enumerate(seen)]
        cliques = cliques_of([*families, *(table.variables for table in rules)], sizes, most_cells)
        return None if cliques is None else cls(arities, sizes, seen, rules, cliques)

    def blocks(self, rows: Indices, draws: int = 0) -> Iterator[Indices]:
        """A few rows at a time, which bounds the memory."""
        tables = [self._cells(clique) for clique in self.cliques]
        nodes = max(map(self._cells, self.seen))
        size = max(1, CELLS_AT_ONCE // (sum(tables) + (nodes + draws) * len(self.arities)))
        for start in range(0, len(rows), size):
            yield rows[start : start + size]

    def best(self, edges: Edges, rows: Indices, known: Indices, top: int = 0) -> FoundLeaves:
        """Max-product. With `top`, the edges above that level do not count, as in h*."""
        tables = self._tables(edges, rows, known, top)
        passed = Elimination(tables, self.cliques, len(rows), np.maximum)
        leaves = self._leaves(known, passed.best_values())
        return FoundLeaves(leaves.astype(np.intp), passed.log_total, np.ones(len(rows), bool))

    def distribution(
        self, edges: Edges, rows: Indices, known: Indices, draws: int, chance: np.random.Generator
    ) -> WeightedLeaves:
        """Sum-product: exact marginals, with leaves drawn from the exact distribution.

        Under a mask, give one row at a time, as each has a mass of its own.
        """
        tables = self._tables(edges, rows, known)
        passed = Elimination(tables, self.cliques, len(rows), np.logaddexp)
        log_mass = float(passed.log_total[0])
        if log_mass == -math.inf:
            return no_leaves(self.arities)
        found = passed.marginals()
        marginals = [
            found[level] if level in found else np.eye(arity)[known[:, level].clip(0)]
            for level, arity in enumerate(self.arities)
        ]
        leaves = self._leaves(known.repeat(draws, axis=0), passed.drawn_values(draws, chance))
        by_row = leaves.reshape(len(rows), draws, -1)
        weights = np.full((len(rows), draws), 1 / draws)
        return WeightedLeaves(by_row, weights, marginals, log_mass=log_mass)

    def _cells(self, variables: Sequence[int]) -> int:
        return math.prod(map(self.sizes.__getitem__, variables))

    def _leaves(self, known: Indices, values: dict[int, Indices]) -> Indices:
        by_level = np.zeros(known.T.shape, np.int16)
        for level in range(len(self.arities)):
            by_level[level] = values.get(level, 0)
        return np.where(known == UNKNOWN, by_level.T, known.astype(np.int16))

    def _tables(self, edges: Edges, rows: Indices, known: Indices, top: int = 0) -> Iterator[Table]:
        yield from self.rules
        # All links share these nodes. Each sets its own parents, and ignores the other labels.
        most = max(map(self._cells, self.seen))
        nodes = np.tile(known.clip(0).astype(np.int16), (most, 1))
        which = np.tile(rows, most)
        has_known = (known != UNKNOWN).any(axis=0)
        for level, parents in enumerate(self.seen):
            shape = [self.arities[parent] for parent in parents]
            count = math.prod(shape) * len(rows)
            if level < top:
                logs = np.zeros((count, self.arities[level]))
            else:
                settings = np.indices([*shape, len(rows)]).reshape(-1, count)
                nodes[:count, parents] = settings[:-1].T
                logs = edges(which[:count], nodes[:count, :level])
            logs = logs.reshape(*shape, len(rows), -1).swapaxes(-1, -2)
            if has_known[level]:
                own = known[:, level]
                fits = (own == UNKNOWN) | (own == np.arange(self.arities[level])[:, None])
                logs = np.where(fits, logs, -np.inf)
            logs = np.ascontiguousarray(logs)  # numpy is quick only along the last axis in memory
            if level in self.sizes:
                yield Table([*parents, level], logs)
            else:
                yield Table(parents, logs.max(axis=-2))  # only one value fits


def _rule_tables(mask: Mask, most_cells: int) -> list[Table] | None:
    """The states' variables are numbered after the labels'. None if there are too many states."""
    masks = RowMasks.of(mask)
    states = np.array([mask.start])
    [ruled] = masks.ruled_labels(states)
    tables = []
    for before, level in enumerate(np.flatnonzero(ruled).tolist(), len(ruled)):
        after = masks.after(np.zeros(len(states), np.intp), states, level)
        states = np.unique(after[after != BARRED])
        if after.size * len(states) > most_cells:
            return None
        steps = np.where(after[..., None] == states, 0, -np.inf)
        tables.append(Table([before, level, before + 1], steps[..., None]))
    return tables
