"""One search's progress against the clock."""

import math
from array import array
from dataclasses import dataclass
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from core.progress import Progress, silent
from core.searching.budget import Budget
from core.searching.method import Method, run_search
from core.sources.problem import HasTrees
from core.study.measure import MOST_RUNS

MOST_POINTS = 300
REPEAT_WITHIN_MS = 200
REPORT_EVERY_SECONDS = 0.02


@dataclass(frozen=True)
class Timeline:
    """Steps of a search, each with the nodes so far and the time since before the row's set-up.

    It has step 0 and the last step. Of a long search it has only some of those between.
    """

    steps: list[int]
    nodes: list[int]
    ms: list[float]

    @property
    def has_every_step(self) -> bool:
        return len(self.steps) == self.steps[-1] + 1


class _TooLong(BaseException):
    """Not an `Exception`, so that a user's method does not catch it."""


def timeline(
    problem: HasTrees,
    row: int,
    method: Method,
    budget: Budget,
    seed: int,
    progress: Progress = silent,
    most_seconds: float = math.inf,
) -> Timeline | None:
    """None if the search takes more than `most_seconds`, after which it is stopped.

    A short search is run several times, and each step gets the shortest of its durations. Other
    work, such as sending the page, can only add to them.
    """
    runs: list[tuple[NDArray[np.int64], NDArray[np.float64]]] = []
    spent = 0.0
    while len(runs) < MOST_RUNS and spent < REPEAT_WITHIN_MS:
        try:
            nodes, ms = _timed_steps(problem, row, method, budget, seed, progress, most_seconds)
        except _TooLong:
            return None
        runs.append((nodes, np.diff(ms, prepend=0)))
        spent += ms[-1]
    # A user's method may take another course each time.
    alike = [durations for its_nodes, durations in runs if np.array_equal(its_nodes, nodes)]
    ms = np.min(alike, axis=0).cumsum()
    steps = _thinned(ms)
    return Timeline(steps.tolist(), nodes[steps].tolist(), ms[steps].tolist())


def _timed_steps(
    problem: HasTrees,
    row: int,
    method: Method,
    budget: Budget,
    seed: int,
    progress: Progress,
    most_seconds: float,
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """By step, the nodes and the milliseconds so far. The clock stops while `progress` runs."""
    nodes = array("q", [0])
    seconds = array("d", [0])
    next_report = REPORT_EVERY_SECONDS
    start = perf_counter()

    def note_step(nodes_so_far: int) -> None:
        nonlocal start, next_report
        elapsed = perf_counter() - start
        nodes.append(nodes_so_far)
        seconds.append(elapsed)
        if elapsed >= next_report:
            if elapsed > most_seconds:
                raise _TooLong
            progress(min(1, nodes_so_far / budget.nodes), f"Timing: {nodes_so_far:,} nodes so far")
            next_report = elapsed + REPORT_EVERY_SECONDS
            start = perf_counter() - elapsed

    tree = problem.tree(row).afresh()
    run_search(tree, method, budget, seed, None, note_step)
    return np.asarray(nodes), np.asarray(seconds) * 1000


def _thinned(ms: NDArray[np.float64]) -> NDArray[np.intp]:
    """The steps to keep: some evenly spread over the steps, and some over the time.

    Each moment keeps the steps on both sides of it, so that a pause stays flat in a chart.
    """
    if len(ms) <= MOST_POINTS:
        return np.arange(len(ms))
    count = MOST_POINTS // 3
    by_number = np.linspace(0, len(ms) - 1, count).round().astype(np.intp)
    after = np.searchsorted(ms, np.linspace(0, ms[-1], count)[1:])
    return np.unique(np.concatenate([by_number, after - 1, after]))
