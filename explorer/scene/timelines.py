"""A timeline holds something that changes during a search, as each change with its step.

The player reads timelines in `player/snapshot.js`.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import TypeVar

T = TypeVar("T")


def timeline(values: Iterable[tuple[int, T]]) -> list[tuple[int, T]]:
    """From the value at each step, without those that repeat the one before."""
    changes: list[tuple[int, T]] = []
    for step, value in values:
        if not changes or value != changes[-1][1]:
            changes.append((step, value))
    return changes


def value_at(changes: Sequence[tuple[int, T]], step: int, before: T) -> T:
    """A timeline's value at a step. Until its first change, that is `before`."""
    count = bisect_right(changes, step, key=itemgetter(0))
    return changes[count - 1][1] if count else before
