"""Rows that a fitted chain has preprocessed, and what can be asked of all their trees at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.chains.batch.exact import best_leaves, best_masked_leaves
from core.chains.batch.found import FIRST_FLOOR, FoundLeaves
from core.chains.batch.level_search import Survey, rows_at_once, search_levels
from core.chains.batch.masks import RowMasks
from core.chains.chain_tree import ChainLabels, RowTree
from core.chains.coding import Matrix, take
from core.chains.compiled import CompiledChain
from core.chains.link import Rows
from core.chains.masked_tree import masked
from core.progress import Progress, part, silent
from core.searching.tree import BaseTree

ROWS_PER_BLOCK = 2_048
CELLS_PER_BLOCK = 2_000_000


@dataclass(frozen=True)
class ChainRows:
    compiled: CompiledChain
    labels: ChainLabels
    features: Matrix

    def __len__(self) -> int:
        return int(self.features.shape[0])

    def only(self, rows: Sequence[int]) -> "ChainRows":
        return replace(self, features=take(self.features, list(rows)))

    def tree(self, row: int) -> RowTree:
        return self._tree(self.compiled.prepare(take(self.features, [row])))

    def blocks(self, most: int = ROWS_PER_BLOCK, progress: Progress = silent) -> Iterator[Rows]:
        """The rows a block at a time, so that memory does not grow with their number."""
        size = max(1, min(most, ROWS_PER_BLOCK, CELLS_PER_BLOCK // self.compiled.cells_per_row))
        count = len(self)
        for start in range(0, count, size):
            progress(start / count, f"Searched {start:,} of {count:,} rows")
            yield self.compiled.prepare(take(self.features, slice(start, start + size)))

    def best_leaves(
        self, max_nodes: int, progress: Progress = silent, masks: RowMasks | None = None
    ) -> FoundLeaves:
        """Each row's most probable leaf, or the most probable that fits its mask."""
        all_at_once = self.compiled.messages or self.compiled.linear
        most = ROWS_PER_BLOCK if all_at_once else self._searched_at_once(max_nodes)
        found = []
        done = 0
        for rows in self.blocks(most, progress):
            size = len(rows.scores)
            within = part(progress, done / size, len(self) / size)
            own = None if masks is None else masks.only(slice(done, done + size))
            tree_of = partial(self._tree_among, rows, own)
            if own is None:
                block = best_leaves(self.compiled, rows, tree_of, max_nodes, within)
            else:
                block = best_masked_leaves(self.compiled, rows, own, tree_of, max_nodes, within)
            found.append(block)
            done += size
        return FoundLeaves.joined(found)

    def survey(self, max_nodes: int, progress: Progress = silent) -> Survey:
        """Each row's most probable leaf, with greedy's probability and how hard the row is."""
        blocks = self.blocks(self._searched_at_once(max_nodes), progress)
        return Survey.joined(search_levels(self.compiled.links, rows, max_nodes) for rows in blocks)

    def _searched_at_once(self, max_nodes: int) -> int:
        return rows_at_once(len(self.compiled.links), FIRST_FLOOR, max_nodes)

    def _tree_among(self, rows: Rows, masks: RowMasks | None, row: int) -> BaseTree:
        tree = self._tree(rows.only([row]))
        return tree if masks is None else masked(tree, masks.row(row))

    def _tree(self, row: Rows) -> RowTree:
        return RowTree(self.compiled, row, self.labels)
