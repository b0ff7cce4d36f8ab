"""A row's tree under known labels and rules, with those of its shortcuts that can respect them."""

import heapq
from collections.abc import Iterable, Sequence

from core.annotation.optimum import KnowsOptimum, Optimum
from core.chains.batch.exact import best_below, best_masked_leaves
from core.chains.batch.masks import RowMasks
from core.chains.chain_tree import RowTree
from core.chains.models.linear import has_linear_odds
from core.rules.mask import BARRED, FREE, Mask, MaskedTree
from core.searching.prefixes import Prefix
from core.searching.shortcuts import Interval, LinkBounds, PassesMessages, WeightSigns
from core.searching.tree import BaseTree


def masked(tree: BaseTree, mask: Mask) -> BaseTree:
    """The tree with its barred edges set to 0; the tree itself if the mask is empty."""
    if not mask:
        return tree
    return MaskedRowTree(tree, mask) if isinstance(tree, RowTree) else MaskedTree(tree, mask)


class MaskedRowTree(MaskedTree, WeightSigns, LinkBounds, KnowsOptimum, PassesMessages):
    """A masked tree of a chain. It keeps the shortcuts for h_l, h_box, h* and the optimum."""

    source: RowTree

    def best_below(self, prefix: Prefix) -> tuple[float, Prefix] | None:
        return best_below(self.source.compiled, self.source.row, prefix, self.mask)

    def optimum(self) -> Optimum:
        found = best_masked_leaves(
            self.source.compiled,
            self.source.row,
            RowMasks.of(self.mask),
            tree_of=lambda _: self,
            max_nodes=self.budget.evaluations,
        )
        return found.optimum(0)

    @property
    def monotone(self) -> Sequence[bool]:
        return self.source.monotone

    def candidates(self, prefix: Prefix, level: int) -> list[Prefix]:
        """For each value, the node that makes it likeliest among those where it is not barred."""
        if not self.monotone[level] or self._unmasked_below(prefix):
            return self.source.candidates(prefix, level)
        mask = self.mask
        found: list[Prefix] = []
        state = mask.state(prefix)
        for value in range(self.arities[level]):
            start = mask.book.given(state, {level: value})
            if start != BARRED and mask.known.get(level, value) == value:
                found.append(self._furthest(prefix, start, level, 1 if value else -1))
        return list(dict.fromkeys(found)) or [prefix + (0,) * (level - len(prefix))]

    def _furthest(self, prefix: Prefix, state: int, level: int, sign: int) -> Prefix:
        """The allowed node of `level` below `prefix` where that link's score is highest, or lowest.

        It is a shortest-path search, in which a value costs what it gives up against the best one.
        """
        link = self.source.compiled.links[level]
        added = link.added if has_linear_odds(link) else None
        seen: set[tuple[int, int]] = set()
        queue = [(0.0, 0, prefix, state)]
        while True:
            cost, _, node, state = heapq.heappop(queue)
            at = len(node)
            if at == level:
                return node
            if (at, state) in seen:
                continue
            seen.add((at, state))
            gains = [sign * part for part in added[at]] if added else [0.0] * self.arities[at]
            for value, after in enumerate(self.mask.after(state, at)):
                if after != BARRED:
                    given_up = 0.0 if at in self.mask.known else max(gains) - gains[value]
                    heapq.heappush(queue, (cost + given_up, -at, (*node, value), after))

    def level_maxima(self, prefix: Prefix, stop: int) -> tuple[float, Iterable[bytes]] | None:
        return self.source.level_maxima(prefix, stop) if self._unmasked_below(prefix) else None

    def _unmasked_below(self, prefix: Prefix) -> bool:
        return max(self.mask.known, default=-1) < len(prefix) and self.mask.state(prefix) == FREE

    @property
    def bounded(self) -> Sequence[bool]:
        return self.source.bounded

    def intervals(self, prefix: Prefix) -> list[Interval]:
        """A mask only lowers edges, so the bounds still hold. A known label has only one edge."""
        return self.source.intervals(prefix, self.mask.known)

    def log_box(self, prefix: Prefix) -> float:
        if max(self.mask.known, default=-1) < len(prefix):
            return self.source.log_box(prefix)
        return sum(interval.log_high for interval in self.intervals(prefix))
