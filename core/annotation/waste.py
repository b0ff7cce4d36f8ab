"""Where a search's visits went.

A visit is wasted unless it is the first to a node on the answer's path. With h = h*, A* wastes
none.
"""

from dataclasses import dataclass
from itertools import compress

from core.annotation.ledger import NONE, Ledger
from core.searching.prefixes import Prefix


@dataclass(frozen=True)
class Waste:
    by_level: list[int]
    subtrees: list[tuple[Prefix, int]]
    """Those that branch off the answer's path, each with its visits."""
    on_path: int
    """The visits that come back to a node of the answer's path."""

    @property
    def total(self) -> int:
        return sum(self.by_level)


def waste_of(ledger: Ledger, answer: Prefix, depth: int) -> Waste:
    path = ledger.path(ledger.numbers[answer])
    wasted = ledger.visits.tolist()
    for node in path:
        wasted[node] = max(0, wasted[node] - 1)
    by_level = [0] * (depth + 1)
    below = list(wasted)
    parents = ledger.parents
    for node in compress(range(len(wasted)), wasted):
        by_level[len(ledger.created[node].prefix)] += wasted[node]
    for node in reversed(range(1, len(below))):
        below[parents[node]] += below[node]
    on_path = set(path)
    tops = [child for node in path for child in ledger.children(node) if child not in on_path]
    subtrees = [(ledger.created[top].prefix, below[top]) for top in tops if below[top]]
    return Waste(by_level, subtrees, sum(wasted[node] for node in path))


def twins(ledger: Ledger, other: Ledger) -> list[int]:
    """Each node's number in another search of the same tree, if that created it."""
    return [other.numbers.get(event.prefix, NONE) for event in ledger.created]
