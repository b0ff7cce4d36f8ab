"""Asking a heuristic on behalf of a search, and reporting what it said."""

from dataclasses import replace

from core.searching.budget import Budget, OutOfBudget
from core.searching.cache import CachedTree
from core.searching.events import Estimated, Hook
from core.searching.heuristic import Heuristic
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree


class Reporter:
    """Asks the heuristic on behalf of a recorded search, and sends an event for each value."""

    def __init__(self, heuristic: Heuristic, source: BaseTree, budget: Budget, hook: Hook) -> None:
        self._heuristic, self._source, self._hook = heuristic, source, hook
        self._aside = CachedTree(source, budget.evaluations)
        self.unlisted = 0

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        event, spent = self._estimated(tree, prefix)
        self.unlisted += event.unlisted
        self._hook(event)
        if spent is not None:
            raise spent
        return event.log_h

    def for_the_record(self, prefix: Prefix) -> float:
        """Make an estimate that the search has put off, so that the trace has it all the same.

        It uses a cache of its own, so it neither adds to the search's counts nor saves it any work.
        """
        if self._aside.evaluations > self._aside.max_evaluations / 2:
            self._aside = CachedTree(self._source, self._aside.max_evaluations)
        event, _ = self._estimated(self._aside, prefix)
        self._hook(replace(event, evaluated=(), reused=(), unlisted=0, deferred=True))
        return event.log_h

    def _estimated(self, tree: CachedTree, prefix: Prefix) -> tuple[Estimated, OutOfBudget | None]:
        heuristic, before, spent = self._heuristic, tree.evaluations, None
        asked = tree.asked = dict[Prefix, bool]()
        try:
            log_h = heuristic.log_h(tree, prefix)
        except OutOfBudget as error:
            log_h, spent = 0.0, error
        tree.asked = None
        evaluated = tuple(node for node, fresh in asked.items() if fresh)
        return Estimated(
            prefix,
            log_h,
            () if spent else heuristic.edges(tree, prefix),
            evaluated,
            tuple(node for node, fresh in asked.items() if not fresh),
            () if spent else heuristic.reasons(tree, prefix),
            tree.evaluations - before - len(evaluated),
        ), spent
