"""Asking a heuristic on behalf of a search, at once or later, and reporting what it said."""

import math
from dataclasses import replace

from core.searching.budget import Meter, OutOfBudget
from core.searching.cache import CachedTree
from core.searching.events import Estimated, Hook
from core.searching.heuristic import Heuristic
from core.searching.nodes import Node
from core.searching.prefixes import Prefix

PACKED_FROM = 200_000
"""Evaluations. Packing takes time, which is not worth it while the edges take under 100 MB."""
TRACE_CACHE_SIZE = 100_000  # evaluations


class Estimates:
    """Gives the nodes of one search their h. Once a budget is spent, h stays as it is."""

    def __init__(
        self,
        heuristic: Heuristic | None,
        tree: CachedTree,
        meter: Meter,
        hook: Hook | None,
        explained: int | None,
    ) -> None:
        self.heuristic = heuristic
        self.deferring = False
        self.has_unlisted = False
        """Whether an estimate may have made evaluations that no event lists."""
        self._tree = tree
        self._meter = meter
        self._hook = hook
        self._left_to_explain = math.inf if explained is None else explained
        self._cache_for_the_trace: CachedTree | None = None

    @property
    def admissible(self) -> bool:
        """Whether each h is known to be an upper bound."""
        return self.heuristic is not None and self.heuristic.admissible

    def estimate(self, node: Node) -> None:
        """Give a node its h."""
        node.deferred = False
        if self.heuristic is None or self._meter.exhausted:
            return
        try:
            if self._hook is None:
                node.log_h = self.heuristic.log_h(self._tree, node.prefix)
                return
            if self._left_to_explain <= 0:
                self.has_unlisted = True
                node.log_h = _unexplained_estimate(self.heuristic, self._tree, node.prefix)
                return
            self._left_to_explain -= 1
            event, spent_budget = _explained_estimate(self.heuristic, self._tree, node.prefix)
            if event.unlisted:
                self.has_unlisted = True
            self._hook(event)
            if spent_budget is not None:
                raise OutOfBudget(spent_budget)
            node.log_h = event.log_h
        except OutOfBudget as spent:
            # The node keeps its old h, which is still a bound.
            self._meter.stop_at_next_step(spent.budget)

    def start_deferring(self) -> None:
        """From now on, estimate a node only when it reaches the front of the queue.

        This applies only to heuristics that ask for it, as it saves time only for costly ones.
        """
        if self.heuristic is not None and not self._meter.exhausted:
            self.deferring = self.heuristic.defers(self._tree)

    def defer(self, node: Node, parent_log_e: float) -> None:
        """Give a node a provisional h, which says that no leaf below it beats its parent's e."""
        if not self._meter.exhausted:
            node.deferred = True
            node.log_h = min(0.0, parent_log_e - node.log_g)

    def for_the_trace(self, prefix: Prefix) -> float:
        """Make an estimate that the search has deferred, so that the trace has it all the same.

        It uses a cache of its own, so it neither adds to the search's counts nor saves it any work.
        """
        assert self.heuristic is not None
        assert self._hook is not None
        cache = self._cache_for_the_trace
        # A new cache has a new budget, so that these estimates seldom run out of it.
        # Starting anew also bounds its memory.
        if cache is None or cache.evaluations > min(cache.max_evaluations / 2, TRACE_CACHE_SIZE):
            cache = CachedTree(self._tree.source, self._tree.max_evaluations)
            self._cache_for_the_trace = cache
        if self._left_to_explain <= 0:
            try:
                return self.heuristic.log_h(cache, prefix)
            except OutOfBudget:
                return 0.0
        self._left_to_explain -= 1
        event, _ = _explained_estimate(self.heuristic, cache, prefix)
        self._hook(replace(event, evaluated=(), reused=(), unlisted=0, deferred=True))
        return event.log_h


def _unexplained_estimate(heuristic: Heuristic, tree: CachedTree, prefix: Prefix) -> float:
    """log h. No event shows what it read, so the trace can do without those edges."""
    known = len(tree.edges)
    log_h = heuristic.log_h(tree, prefix)
    if tree.evaluations > PACKED_FROM:
        tree.pack(keep=known)
    return log_h


def _explained_estimate(
    heuristic: Heuristic, tree: CachedTree, prefix: Prefix
) -> tuple[Estimated, str | None]:
    """An estimate as an event, with the nodes that it read, and any budget that cut it short."""
    evaluations_before = tree.evaluations
    asked: dict[Prefix, bool] = {}
    spent_budget = None
    tree.asked = asked
    try:
        log_h = heuristic.log_h(tree, prefix)
    except OutOfBudget as error:
        log_h = 0.0
        spent_budget = error.budget  # the error itself would keep the whole search in a cycle
    tree.asked = None
    evaluated = tuple(node for node, is_new in asked.items() if is_new)
    event = Estimated(
        prefix,
        log_h,
        edges=() if spent_budget else heuristic.edges(tree, prefix),
        evaluated=evaluated,
        reused=tuple(node for node, is_new in asked.items() if not is_new),
        reasons=() if spent_budget else heuristic.reasons(tree, prefix),
        unlisted=tree.evaluations - evaluations_before - len(evaluated),
    )
    return event, spent_budget
