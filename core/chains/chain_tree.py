"""The probability tree that a fitted chain gives to one row."""

import operator
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, cast

from core.annotation.optimum import KnowsOptimum, Optimum
from core.chains.batch.exact import best_leaves
from core.chains.box.box import RowBox
from core.chains.cascade import Cascade
from core.chains.coding import Floats
from core.chains.linear_chain import LinearChain
from core.chains.links.link import Rows
from core.chains.links.trees import TreeLink
from core.heuristics.bounds import WeightSigns
from core.heuristics.box import Interval, LinkBounds
from core.heuristics.departures import GreedyPath, GreedyPaths
from core.rules.mask import Known
from core.searching.budget import SCREEN_BUDGET, SLOW_MODEL_BUDGET
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, LogEdges, Outline

# Up to so many nodes, it is quicker to use h_box's shrunk copy of a forest than to call each tree.
FEW_PREFIXES = 64


class ChainLabels(NamedTuple):
    """A chain's labels. `names` are in Y's column order; `order` and `values` in chain order."""

    names: list[str] | None
    order: list[int]
    values: list[list[Any]]

    def outline(self) -> Outline:
        names = self.names or ()
        return Outline(list(self.values), names, self.order, named_labels=bool(names))


class RowTree(BaseTree, WeightSigns, GreedyPaths, LinkBounds, KnowsOptimum):
    """One row's tree. It caches no edges, so that no search is sped up by an earlier one."""

    def __init__(self, cascade: Cascade, row: Rows, labels: ChainLabels) -> None:
        super().__init__(labels.outline())
        self.cascade, self.row = cascade, row
        self.budget = SCREEN_BUDGET if cascade.from_parameters else SLOW_MODEL_BUDGET

    def has_node(self, prefix: Prefix) -> bool:
        return all(map(operator.lt, prefix, self.cascade.coding.arities))

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        link = self.cascade.links[len(prefixes[0])]
        if type(link) is TreeLink and len(prefixes) <= FEW_PREFIXES:
            return self._box.tree_edges(prefixes)
        return link.log_edges(self.row, prefixes)

    def optimum(self) -> Optimum:
        # A node of that search costs no more than an evaluation.
        found = best_leaves(self.cascade, self.row, lambda _: self, self.budget.evaluations)
        return found.optimum(0)

    @property
    def quick_paths(self) -> bool:
        return self.cascade.linear is not None

    def greedy_path(self, prefix: Prefix) -> GreedyPath:
        return cast(LinearChain, self.cascade.linear).greedy_path(self._base, prefix)

    @cached_property
    def _base(self) -> Floats:
        return cast(LinearChain, self.cascade.linear).base(self.row.scores)[:, 0]

    @property
    def monotone(self) -> Sequence[bool]:
        return self.cascade.extremes.monotone

    def candidates(self, prefix: Prefix, level: int) -> list[Prefix]:
        if self.monotone[level]:
            return self.cascade.extremes.prefixes(prefix, level)
        return [prefix + rest for rest in product(*map(range, self.arities[len(prefix) : level]))]

    def level_maxima(self, prefix: Prefix, stop: int) -> tuple[float, Iterable[bytes]] | None:
        extremes, scores = self.cascade.extremes, self.row.scores[0]
        return extremes.level_maxima(scores, prefix, stop) if extremes.vectorised else None

    @property
    def bounded(self) -> Sequence[bool]:
        return self.cascade.known

    @cached_property
    def _box(self) -> RowBox:
        return RowBox(self.cascade.box, self.row)

    def __getstate__(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).items() if name != "_box"}

    def intervals(self, prefix: Prefix, known: Known | None = None) -> list[Interval]:
        return self._box.intervals(prefix, known or {})

    def log_box(self, prefix: Prefix) -> float:
        return self._box.log_box(prefix)
