"""Running the real heuristic on real trees, to confirm what the runs on unknown edges found."""

import math
import random
from collections.abc import Sequence
from itertools import product

from core.auditing.decoy import misleading_trees
from core.auditing.failures import Failures
from core.auditing.proving.questions import Ones
from core.auditing.proving.runs import HUGE, Run
from core.auditing.proving.terms import Term, Values
from core.auditing.proving.ways import Example
from core.auditing.report import Check, worst
from core.auditing.rounding import rounded
from core.auditing.shortfall import falls_short
from core.auditing.watching import estimate_with_reads
from core.errors import InputError
from core.heuristics.bounds import BestPath
from core.searching.cache import CachedTree
from core.searching.own_trees import TableTree
from core.searching.prefixes import Prefix, spell
from core.searching.tree import BaseTree
from core.searching.tree_text import SmallTree

ROUNDING = 1e-9  # how far floats may be from exact arithmetic
MARGINS = (0.1, 0.01, 0.0)
"""A counter-example's edges stay this far from 0 if they can, as an impossible branch explains
little."""


def inner_nodes(depth: int) -> list[Prefix]:
    return [node for level in range(depth) for node in product((0, 1), repeat=level)]


def random_example(seed: int, depth: int) -> Example:
    chance = random.Random(f"{seed} {depth}")
    return Example({node: chance.random() for node in inner_nodes(depth)}, depth)


class Refuted(Exception):
    """The ordinary audit has found a violation, so there is nothing more to do."""


class RealTrees:
    """Each tree gets a copy of the heuristic with empty memos, so the user's own stay unspoilt."""

    def __init__(self, failures: Failures, depth: int) -> None:
        self._failures = failures
        self._depth = depth
        self.failure: tuple[SmallTree, Check] | None = None
        """The latest tree on which the audit found violations, and the worst of them."""
        self.error: str | None = None
        """The first error that the heuristic raised, and the tree on which it did."""

    def try_tree(self, tree: SmallTree) -> None:
        """If the heuristic fails on it, round its numbers and raise `Refuted`."""
        if self._fails_on(tree):
            self._make_it_matter(rounded(tree, self._fails_on))
            raise Refuted

    def _make_it_matter(self, tree: SmallTree) -> None:
        """A wrong answer of A* shows more than a harmless violation, if the depth allows one."""
        if isinstance(tree, TableTree) and not self._failures.misleads(tree):
            for misleading in misleading_trees(tree, self._failures, self._depth):
                if all(len(edges) == 2 for edges in misleading.table.values()):
                    self._fails_on(misleading)
                    return

    def try_edges(self, ones: Ones, depth: int) -> None:
        """The same for a tree with these edges. The others are nearly certain, for a large h*."""
        for margin in MARGINS:
            table = {}
            for node in inner_nodes(depth):
                one = min(max(ones.get(node, 1.0), margin), 1 - margin)
                table[node] = (round(1 - one, 15), one)
            self.try_tree(TableTree(table))

    def _fails_on(self, tree: SmallTree) -> bool:
        try:
            violation = worst(self._failures.audit(tree).violations)
        except InputError as error:
            self._note(error, tree)
            return False
        if violation:
            self.failure = tree, violation
        return violation is not None

    def agrees(self, run: Run, others: Sequence[Run], tree: Example) -> bool:
        """Whether the real heuristic reads and gives on this tree what a run on unknowns did.

        At a tie, rounding may send it another way, so any of the node's `others` will do as well.
        """
        heuristic = self._failures.fresh_copy()
        try:
            log_h, reads = estimate_with_reads(heuristic, CachedTree(tree), run.node)
        except InputError as error:
            self._note(error, tree)
            return False
        values = Values(CachedTree(tree))
        real_h = min(math.exp(log_h), HUGE)
        if falls_short(log_h, BestPath("all").log_h(CachedTree(tree), run.node)):
            return False  # the term gives the same in floats, so only this shows a gross rounding
        real_reads = reads.edges.keys()

        def is_alike(other: Run) -> bool:
            way = other.way
            return (
                other.h is not None
                and (way.read <= real_reads if way.asked_bound else way.read == real_reads)
                and all(_nearly_holds(condition, values) for condition in way.conditions)
                and _is_near(values[other.h], real_h)
            )

        return is_alike(run) or any(map(is_alike, others))

    def _note(self, error: InputError, tree: BaseTree) -> None:
        if self.error is None:
            self.error = f"{str(error).removesuffix('.')}. That was on {_in_words(tree)}."


def _nearly_holds(condition: Term, values: Values) -> bool:
    left, right = condition.parts
    return bool(values[condition]) or _is_near(values[left], values[right])


def _is_near(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=ROUNDING, abs_tol=ROUNDING / 1000)


def _in_words(tree: BaseTree) -> str:
    if tree.depth > 3 or tree.linear:
        return f"a tree of depth {tree.depth}"
    ones = {spell(node): tree.probabilities(node)[-1] for node in inner_nodes(tree.depth)}
    entries = ", ".join(f'"{node}": {one:.6g}' for node, one in ones.items())
    return f"TableTree({{{entries}}})"
