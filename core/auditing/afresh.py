"""Copies of a user's heuristic that remember nothing.

A memo hides what a heuristic reads. If its key is only the prefix, it also answers for the wrong
tree, and would be spoilt by a run on another one. So such runs are given a copy of the function.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from core.auditing.copying import CLEARED, Copier, Place, contents, is_array
from core.errors import InputError
from core.searching.budget import SCREEN_BUDGET, OutOfBudget
from core.searching.cache import CachedTree
from core.searching.heuristic import Heuristic, UserHeuristic
from core.searching.prefixes import Prefix
from core.searching.reads import Reads
from core.searching.tree import BaseTree

BLANKS = (None, math.nan, -1, 0)
"""What may stand for "not known yet" in a memo that is a list or an array."""
LARGE_TABLE = 1000  # entries; to copy more for each of many nodes would take too long

_ORIGINS: WeakKeyDictionary[Heuristic, "_Original"] = WeakKeyDictionary()


def afresh(heuristic: Heuristic, tree: BaseTree) -> Callable[[], Heuristic]:
    """A function that makes copies of the heuristic as it is now, each with empty memos.

    The first copies are tried at a few nodes of `tree`, to tell memos from tables of constants.
    """
    if not isinstance(heuristic, UserHeuristic):
        return lambda: heuristic
    return (_ORIGINS.get(heuristic) or _Original(heuristic, tree)).fresh_copy


class _Original:
    """A copy that is never run, from which the others are made."""

    def __init__(self, heuristic: UserHeuristic, tree: BaseTree) -> None:
        code = heuristic.code()
        self._home = code.co_filename if code else ""
        self._title = heuristic.title
        self._tree = tree
        copier = Copier(self._home, {})
        self._function = copier.copy(heuristic.function)
        self._containers = copier.containers

    def fresh_copy(self) -> Heuristic:
        copier = Copier(self._home, self._memos, self._large_tables)
        heuristic = UserHeuristic(copier.copy(self._function), self._title)
        _ORIGINS[heuristic] = self
        return heuristic

    @cached_property
    def _memos(self) -> dict[Place, object]:
        """Where the memos are that hold something, and how to empty each."""
        memos: dict[Place, object] = {}
        known = -1
        # A full memo can keep the heuristic from ever reaching another one.
        while len(memos) > known:
            known = len(memos)
            for place, containers in self._containers.items():
                if place not in memos and any(map(_size, containers)):
                    memos |= self._as_memo(place, memos)
        return memos

    def _as_memo(self, place: Place, others: dict[Place, object]) -> dict[Place, object]:
        """The place with the way to empty it, or nothing if it holds constants."""
        containers = self._containers[place]
        if not any(map(is_array, containers)):
            for node in self._trial_nodes:
                copier = Copier(self._home, others | {place: CLEARED})
                copes = self._reads(copier.copy(self._function), node) is not None
                if copes and any(copier.containers[place]):
                    return {place: CLEARED}
        if all(is_array(each) or type(each) is list for each in containers):
            before = self._count_reads(others)
            for blank in BLANKS:
                after = self._count_reads(others | {place: blank})
                if any(0 <= old < new for old, new in zip(before, after, strict=True)):
                    return {place: blank}
        return {}

    def _count_reads(self, emptied: dict[Place, object]) -> list[int]:
        """How much such a copy reads at each trial node, or -1 where it has no value."""
        counts = []
        for node in self._trial_nodes:
            reads = self._reads(Copier(self._home, emptied).copy(self._function), node)
            counts.append(len(reads.edges) + len(reads.caps) + reads.weights if reads else -1)
        return counts

    @cached_property
    def _large_tables(self) -> set[int]:
        """The ids of all that lies in large containers which calls leave as they are."""
        large = [
            containers
            for place, containers in self._containers.items()
            if place not in self._memos and sum(map(_size, containers)) > LARGE_TABLE
        ]
        changed = self._changed_by_calls() if large else set()
        shared = set()
        for containers in large:
            copier = Copier(self._home, {})
            copier.copy(containers)
            reached = {id(thing) for thing, _ in copier.pairs}
            if reached.isdisjoint(changed):
                shared |= reached
        return shared

    def _changed_by_calls(self) -> set[int]:
        copier = Copier(self._home, self._memos)
        function = copier.copy(self._function)
        copies = [
            (id(thing), new, contents(new)) for thing, new in copier.pairs if new is not thing
        ]
        for node in self._trial_nodes:
            self._reads(function, node)
        changed = {key for key, new, before in copies if contents(new) != before}
        return changed | {id(each) for place in self._memos for each in self._containers[place]}

    @cached_property
    def _trial_nodes(self) -> list[Prefix]:
        """The top, middle and bottom of a path, as a memo may be used on some levels only."""
        last: Prefix = ()
        while not self._tree.is_leaf((*last, 0)):
            last = (*last, 0)
        return list(dict.fromkeys([(), last[: len(last) // 2], last]))

    def _reads(self, function: Any, node: Prefix) -> Reads | None:
        """None if the function has no value there."""
        tree = CachedTree(self._tree, min(self._tree.budget.evaluations, SCREEN_BUDGET.evaluations))
        tree.reads = Reads()
        with suppress(InputError, OutOfBudget):
            UserHeuristic(function).log_h(tree, node)
            return tree.reads
        return None


def _size(container: Any) -> int:
    return int(container.size) if is_array(container) else len(container)
