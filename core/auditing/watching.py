"""Holding each estimate of a heuristic against what it read to make it."""

from dataclasses import replace

from core.auditing.afresh import afresh
from core.auditing.justified import worst_path
from core.auditing.report import Check
from core.auditing.shortfall import falls_short
from core.auditing.worst_case import WorstCase
from core.errors import InputError
from core.progress import Progress, silent
from core.searching.budget import OutOfBudget
from core.searching.cache import CachedTree
from core.searching.heuristic import Heuristic
from core.searching.prefixes import Prefix
from core.searching.reads import Reads
from core.searching.tree import BaseTree

MOST_HIDDEN_READS = 100_000
"""Behind memos, in one audit. A heuristic that solves the whole tree at its first call does so
again in each copy, which would take a time that grows with the square of the tree."""


class Watched(Heuristic):
    """A heuristic that gives another's values, and keeps a check of each against J.

    The checks have no h*. Only after `confirm` do those with h < J have their counter-examples.
    """

    def __init__(self, heuristic: Heuristic, tree: BaseTree, max_evaluations: int) -> None:
        self.heuristic = heuristic
        self.admissible = heuristic.admissible
        self.checks: dict[Prefix, Check] = {}
        self._tree = tree
        self._max_evaluations = max_evaluations
        self._fresh_copy = afresh(heuristic, tree)
        self._suspects: dict[Prefix, tuple[WorstCase, float]] = {}
        """For each check with h < J: the tree on which it should fail, and log h* there."""
        self._hidden_reads = 0
        self._prefixes: dict[Prefix, Prefix] = {}
        """One tuple for each node. In a deep tree, one for each read would fill the memory."""

    @property
    def name(self) -> str:
        return self.heuristic.name

    @property
    def title(self) -> str:
        return self.heuristic.title

    def defers(self, tree: CachedTree) -> bool:
        return self.heuristic.defers(tree)

    def check(self, tree: BaseTree, max_evaluations: int) -> None:
        self.heuristic.check(tree, max_evaluations)

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        log_h, reads = estimate_with_reads(self.heuristic, tree, prefix)
        self._judge(prefix, log_h, reads)
        return log_h

    def confirm(self, progress: Progress = silent) -> None:
        """Run the heuristic on the tree of each h < J, and keep those on which it does fail."""
        suspects = list(self._suspects)
        if suspects and self._forgets():
            for done, prefix in enumerate(suspects):
                if self._hidden_reads > MOST_HIDDEN_READS:
                    break
                progress(done / len(suspects), f"Trying {len(suspects):,} counter-examples")
                if not self._accuse(prefix):
                    self._look_behind_memo(prefix)
        self._suspects.clear()

    def _judge(self, prefix: Prefix, log_h: float, reads: Reads) -> None:
        path = worst_path(self._tree, prefix, reads)
        shared = self._prefixes.setdefault
        read = tuple(map(shared, reads.edges, reads.edges))
        self.checks[prefix] = Check(
            prefix,
            log_h,
            read=read,
            log_justified=path.log_justified,
            overlooked=path.end,
            bounds_at=tuple(map(shared, reads.caps, reads.caps)),
            read_weights=reads.weights,
            costs=self._tree.in_costs,
        )
        # Weights tell about edges that were not read, so a tree that changes those proves nothing.
        # So do the names of a graph's places, for which its heuristics are written.
        knows_more = reads.weights or self._tree.outline.graph
        if falls_short(log_h, path.log_justified) and not knows_more:
            kept = Reads(dict(zip(read, reads.edges.values(), strict=True)), ends=reads.ends)
            worst_case = WorstCase(self._tree.outline, kept, prefix, path.end)
            worst_case.budget = self._tree.budget
            self._suspects[prefix] = worst_case, path.log_product

    def _accuse(self, prefix: Prefix) -> bool:
        """Give the node's check its counter-example, if the heuristic does fail on that."""
        worst_case, log_h_star = self._suspects.pop(prefix)
        again = self._afresh(worst_case, prefix)
        if again is None:
            return False
        log_h, reads = again
        check = self.checks[prefix]
        # If it reads more now, then a memo hid reads the first time, and J may be too high.
        reads_more = not reads.edges.keys() <= set(check.read)
        if not falls_short(log_h, log_h_star) or (reads_more and not check.asked_bound):
            return False
        self.checks[prefix] = replace(check, counterexample=worst_case)
        return True

    def _look_behind_memo(self, prefix: Prefix) -> None:
        """Judge a node again, by all that the heuristic reads when it remembers nothing."""
        again = self._afresh(self._tree, prefix)
        if again is None:
            return
        _, reads = again
        check = self.checks[prefix]
        self._hidden_reads += len(reads.edges.keys() - set(check.read))
        if reads.weights or not reads.edges.keys() <= set(check.read):
            self._judge(prefix, check.log_h, reads)
            if prefix in self._suspects:
                self._accuse(prefix)

    def _forgets(self) -> bool:
        """False if the heuristic has a memo that `afresh` cannot reach. It is then never accused.

        With such a memo, a copy reads less than the heuristic did at first. It may use the
        memo on some levels only.
        """
        firsts: dict[int, Check] = {}
        for check in self.checks.values():
            if check.read:
                firsts.setdefault(len(check.prefix), check)
        for first in firsts.values():
            again = self._afresh(self._tree, first.prefix)
            if again is not None and len(again[1].edges) < len(first.read):
                return False
        return True

    def _afresh(self, tree: BaseTree, prefix: Prefix) -> tuple[float, Reads] | None:
        """None if it has no value there. It may be written for one kind of tree."""
        cache = CachedTree(tree, self._max_evaluations)
        try:
            return estimate_with_reads(self._fresh_copy(), cache, prefix)
        except (InputError, OutOfBudget):
            return None


class Recalled(Heuristic):
    """For a second search: the values that were checked, as a function may not repeat them."""

    def __init__(self, watched: Watched) -> None:
        self._watched = watched

    @property
    def name(self) -> str:
        return self._watched.name

    @property
    def title(self) -> str:
        return self._watched.title

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        check = self._watched.checks.get(prefix)
        return self._watched.log_h(tree, prefix) if check is None else check.log_h


def estimate_with_reads(
    heuristic: Heuristic, tree: CachedTree, prefix: Prefix
) -> tuple[float, Reads]:
    """log h at a node, and what the heuristic read for it."""
    reads = tree.reads = Reads()
    try:
        log_h = heuristic.log_h(tree, prefix)
    finally:
        tree.reads = None
    if heuristic.admissible:
        reads.cap(prefix, log_h)
    return log_h, reads
