"""The heuristics' values at all nodes of a search, and not only at those that are drawn."""

import math
from array import array
from collections.abc import Sequence

from core.annotation.columns import Column
from core.annotation.lookahead import bounds_everywhere
from core.annotation.replay import Replay
from core.annotation.selection import Selection
from core.heuristics.bounds import BestPath, LevelMaxima
from core.progress import Progress
from core.searching.cache import CachedTree
from core.searching.tree import BaseTree

EVALUATIONS_PER_VISIT = 3
"""That pays for d = 3 in a binary tree, where the search itself looks no level ahead."""

Estimates = dict[str, "array[float]"]
"""By a column's key, its logarithm at each node of a ledger. NaN was not computed."""


def estimates_everywhere(
    replay: Replay,
    columns: Sequence[Column],
    read: CachedTree,
    source: BaseTree | None,
    selection: Selection,
    progress: Progress,
) -> Estimates:
    """The search's own h is known at every node, and the paper's bounds at the visited ones."""
    ledger = replay.ledger
    found = {column.key: array("d", [math.nan]) * len(ledger.created) for column in columns}
    depths = {
        column.key: column.bound.d
        for column in columns
        if type(column.bound) in (LevelMaxima, BestPath) and column.bound and not column.in_use
    }
    if selection.skips and depths and not read.wide:
        [d, *_] = depths.values()
        allowance = _allowance(source, replay)
        levels = read.depth if d == "all" else d
        bounds = bounds_everywhere(ledger, read.edges, source or read, levels, allowance, progress)
        found.update({key: bounds[key] for key in depths})
    for column in columns:
        if column.in_use:
            found[column.key] = _own(replay)
        for prefix, look in column.looks.items():
            if prefix in ledger.numbers:
                found[column.key][ledger.numbers[prefix]] = look.log_h
    return found


def _allowance(source: BaseTree | None, replay: Replay) -> int:
    """How many more nodes may be evaluated. A stored trace has no tree to ask."""
    if source is None:
        return 0
    in_step = EVALUATIONS_PER_VISIT * replay.result.nodes
    return in_step if source.costly else max(in_step, source.budget.evaluations)


def _own(replay: Replay) -> "array[float]":
    ledger = replay.ledger
    log_h = array("d", [event.log_h for event in ledger.created])
    first_late = ledger.created_by[max(0, ledger.last_within_budget - 1)]
    for node in range(first_late, len(log_h)):
        if not replay.is_estimated(node):
            log_h[node] = math.nan
    return log_h
