"""The probability tree that a fitted chain gives to one row."""

import math
import operator
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, cast

from core.annotation.optimum import KnowsOptimum, Optimum
from core.chains.batch.exact import best_below, best_leaves
from core.chains.coding import Floats
from core.chains.compiled import CompiledChain
from core.chains.linear_chain import LinearChain
from core.chains.link import Rows
from core.chains.link_bounds import RowBounds
from core.chains.models.base import AveragedLink
from core.heuristics.departures import GreedyPath, GreedyPaths
from core.rules.mask import Known
from core.searching.budget import SCREEN_BUDGET, SLOW_MODEL_BUDGET
from core.searching.linear import Linear
from core.searching.prefixes import Prefix
from core.searching.shortcuts import Interval, LinkBounds, PassesMessages, WeightSigns
from core.searching.tree import BaseTree, LogEdges, Outline


class ChainLabels(NamedTuple):
    """A chain's labels. `names` are in Y's column order; `order` and `values` in chain order."""

    names: list[str] | None
    order: list[int]
    values: list[list[Any]]

    def outline(self) -> Outline:
        names = self.names or ()
        return Outline(list(self.values), names, self.order, named_labels=bool(names))


class RowTree(BaseTree, WeightSigns, GreedyPaths, LinkBounds, KnowsOptimum, PassesMessages):
    """One row's tree. It caches no edges, so that no search is sped up by an earlier one."""

    def __init__(self, compiled: CompiledChain, row: Rows, labels: ChainLabels) -> None:
        super().__init__(labels.outline())
        self.compiled = compiled
        self.row = row
        self.budget = SCREEN_BUDGET if compiled.from_parameters else SLOW_MODEL_BUDGET

    def has_node(self, prefix: Prefix) -> bool:
        return all(map(operator.lt, prefix, self.compiled.coding.arities))

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        link = self.compiled.links[len(prefixes[0])]
        if len(prefixes) <= link.edges_from_ranges_up_to:
            return self._bounds.log_edges(prefixes)
        return link.log_edges(self.row, prefixes)

    def state(self, prefix: Prefix) -> Hashable:
        """The values of the labels that some later link still sees."""
        if not self.has_states:
            return prefix
        return tuple(prefix[level] for level in self.compiled.remembered[len(prefix)])

    @property
    def has_states(self) -> bool:
        return self.compiled.forgets

    @property
    def fewest_states(self) -> int:
        if not self.has_states:
            return self.fewest_nodes
        arities = self.compiled.coding.arities
        return sum(math.prod(map(arities.__getitem__, own)) for own in self.compiled.remembered)

    def best_below(self, prefix: Prefix) -> tuple[float, Prefix] | None:
        return best_below(self.compiled, self.row, prefix)

    def optimum(self) -> Optimum:
        # A node of that search costs no more than an evaluation.
        found = best_leaves(self.compiled, self.row, lambda _: self, self.budget.evaluations)
        return found.optimum(0)

    @cached_property
    def linear(self) -> Linear | None:  # type: ignore[override]
        chain = self.compiled.linear
        if chain is None or not chain.keeps_digits:
            return None
        return Linear(tuple(self._base.tolist()), chain.plain_weights)

    def why_not_linear(self) -> str:
        for level, link in enumerate(self.compiled.links):
            label = f"{self.names[self.order[level]]!r:.60}"
            if self.arities[level] > 2:
                return f"the label {label} has more than two values"
            if isinstance(link, AveragedLink):
                return f"the model of the label {label} is an average of several calibrated ones"
            if not self.monotone[level]:
                return f"the model of the label {label} is not of a kind that is known to be linear"
        if self.compiled.linear is None:
            return "all its labels are constant"
        return "its weights are so large that their sums would lose digits"

    @property
    def quick_paths(self) -> bool:
        return self.compiled.linear is not None

    def greedy_path(self, prefix: Prefix) -> GreedyPath:
        return cast(LinearChain, self.compiled.linear).greedy_path(self._base, prefix)

    @cached_property
    def _base(self) -> Floats:
        return cast(LinearChain, self.compiled.linear).base(self.row.scores)[:, 0]

    @property
    def monotone(self) -> Sequence[bool]:
        return self.compiled.extreme_prefixes.monotone

    def candidates(self, prefix: Prefix, level: int) -> list[Prefix]:
        if self.monotone[level]:
            return self.compiled.extreme_prefixes.below(prefix, level)
        return [prefix + rest for rest in product(*map(range, self.arities[len(prefix) : level]))]

    def level_maxima(self, prefix: Prefix, stop: int) -> tuple[float, Iterable[bytes]] | None:
        """With monotone links, the largest edge of a level is just what h_box takes for it."""
        extremes = self.compiled.extreme_prefixes
        if not extremes.has_keys:
            return None
        return self._bounds.log_box(prefix, stop), extremes.keys(prefix, stop)

    @property
    def bounded(self) -> Sequence[bool]:
        return self.compiled.known

    @cached_property
    def _bounds(self) -> RowBounds:
        return RowBounds(self.compiled.bounds, self.row)

    def __getstate__(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).items() if name != "_bounds"}

    def intervals(self, prefix: Prefix, known: Known | None = None) -> list[Interval]:
        return self._bounds.intervals(prefix, known or {})

    def log_box(self, prefix: Prefix) -> float:
        return self._bounds.log_box(prefix, self.depth)
