"""Whether a heuristic fails on a small tree, by the ordinary audit."""

import random

from core.auditing.afresh import afresh
from core.auditing.audit import Audit
from core.auditing.cutting import TableCutter
from core.auditing.report import Report, least_justified_first
from core.auditing.watching import estimate_with_reads
from core.errors import InputError
from core.searching.budget import SCREEN_BUDGET, Budget, OutOfBudget
from core.searching.cache import CachedTree
from core.searching.heuristic import Heuristic
from core.searching.linear_tree import LinearTree
from core.searching.own_trees import TableTree
from core.searching.tree import BaseTree
from core.searching.tree_text import SmallTree

WORST_CASES_TRIED = 3
_UNSEEN_LEVEL = 40


class Failures:
    """Audits one heuristic on tree after tree. Each gets a copy of it that remembers nothing.

    `sample` is a tree on which the heuristic has a value.
    """

    def __init__(self, heuristic: Heuristic, sample: BaseTree) -> None:
        self.fresh_copy = afresh(heuristic, sample)
        if self._copies_share_a_memo():
            raise InputError(
                f"The heuristic {heuristic.title} remembers its answers in a place that cannot be "
                "emptied, so on another tree it would give those of this one. Keep its memo in a "
                "plain dict or an lru_cache."
            )

    def audit(self, tree: BaseTree) -> Report:
        return Audit(tree, self.fresh_copy(), Budget()).report

    def report(self, tree: SmallTree) -> Report | None:
        """None if the heuristic has no value here: it may be written for one kind of tree."""
        try:
            return self.audit(tree)
        except InputError:
            return None

    def violates(self, tree: SmallTree) -> bool:
        report = self.report(tree)
        return report is not None and bool(report.violations)

    def misleads(self, tree: SmallTree) -> bool:
        report = self.report(tree)
        return report is not None and bool(report.changed_answer and report.violations)

    def worst_case(self, report: Report) -> TableTree | None:
        """Where h was only lucky in a small tree, a tree of that shape with a violation."""
        for check in sorted(report.unjustified, key=least_justified_first)[:WORST_CASES_TRIED]:
            lazy = check.counterexample
            assert lazy is not None
            for table in TableCutter(lazy, check, check.overlooked).cuts(tuple(range(lazy.depth))):
                if self.violates(table):
                    return table
        return None

    def _copies_share_a_memo(self) -> bool:
        """Two copies are asked about a node that none has seen. Each must read for itself."""
        depth = _UNSEEN_LEVEL + 2
        tree = LinearTree([1] * depth, [[0] * level for level in range(depth)])
        # Not seeded, or such a memo would know the node from an earlier call.
        node = tuple(random.Random().choices((0, 1), k=_UNSEEN_LEVEL))

        def reads_anything() -> bool:
            cache = CachedTree(tree, SCREEN_BUDGET.nodes)
            _, reads = estimate_with_reads(self.fresh_copy(), cache, node)
            return bool(reads.edges or reads.weights)

        try:
            return reads_anything() and not reads_anything()
        except (InputError, OutOfBudget):
            return False
