"""Nodes, evaluations and time of methods on rows."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from time import perf_counter

import pandas as pd

from core.errors import UnaffordableError
from core.methods.astar import AStar
from core.methods.bounds import BestPath, LevelMaxima
from core.methods.method import Method
from core.methods.run import Budget, Run, exceeds
from core.study.problem import Problem, Progress, silent
from core.trace import Hook, Result
from core.tree import BaseTree

REPEATS = 3


def solve(
    tree: BaseTree, method: Method, budget: Budget, seed: int = 0, hook: Hook | None = None
) -> Result:
    """`search`, but refusing whatever is sure not to fit this very budget."""
    method.check(tree, budget)
    return method.execute(Run(tree, method.heuristic, budget, hook, seed))


def optimum(tree: BaseTree, budget: Budget) -> Result:
    """The best leaf by the built-in search that suits the tree; proven unless the budget ends."""
    bound = LevelMaxima("all") if all(tree.monotone) else BestPath(2)
    return solve(tree, AStar(bound), budget)


def is_optimal(result: Result, best: Result) -> bool | None:
    """Whether `result` is as probable as the optimum; None if nothing proves either way."""
    if exceeds(best.log_probability, result.log_probability):
        return False
    return True if result.proven_optimal or best.proven_optimal else None


class _ClockedRun(Run):
    """Reads the clock once per step, which costs far less than building events."""

    readings: list[tuple[float, int]]

    def _spend(self, nodes: int) -> None:
        super()._spend(nodes)
        self.readings.append((perf_counter(), self.nodes))


def timeline(problem: Problem, row: int, method: Method, seed: int) -> pd.DataFrame:
    """One run's progress: `nodes` so far against `ms`, from before the row's set-up."""
    start = perf_counter()
    run = _ClockedRun(problem.tree(row), method.heuristic, problem.budget, None, seed)
    run.readings = [(start, 0)]
    method.execute(run)
    return pd.DataFrame([((t - start) * 1000, n) for t, n in run.readings], columns=["ms", "nodes"])


@dataclass
class Measurements:
    """`table` has a line per row and method; `left_out` says why a method has none."""

    table: pd.DataFrame
    left_out: dict[str, str] = field(default_factory=dict)

    def summary(self) -> pd.DataFrame:
        """A line per method: means over the rows, and how many were solved optimally."""
        return (
            self.table.groupby(["method", "title"], sort=False)
            .agg(
                nodes=("nodes", "mean"),
                evaluations=("evaluations", "mean"),
                ms=("ms", "mean"),
                rows=("row", "size"),
                optimal=("optimal", lambda verdicts: verdicts.eq(True).sum()),
                unknown=("optimal", lambda verdicts: verdicts.isna().sum()),
                out_of_budget=("out_of_budget", "sum"),
            )
            .reset_index()
        )


def measure(
    problem: Problem,
    rows: Sequence[int],
    methods: Sequence[Method],
    budget: Budget,
    seed: int = 0,
    progress: Progress = silent,
) -> Measurements:
    """Times are medians of a few runs: no hook, nothing remembered, set-up included."""
    lines, left_out = [], {}
    for position, row in enumerate(rows):
        best = optimum(problem.tree(row), problem.budget)
        for index, method in enumerate(methods):
            done = (position + index / len(methods)) / len(rows)
            times = []
            try:
                for _ in range(REPEATS):
                    progress(done, f"Timing the methods on row {row}")
                    start = perf_counter()
                    result = solve(problem.tree(row), method, budget, seed)
                    times.append((perf_counter() - start) * 1000)
            except UnaffordableError as refusal:
                left_out[method.title] = str(refusal)
                continue
            lines.append(
                (
                    *(row, method.name, method.title, result.nodes, result.evaluations),
                    *(statistics.median(times), is_optimal(result, best)),
                    result.exhausted_budget is not None,
                )
            )
    columns = ["row", "method", "title", "nodes", "evaluations", "ms", "optimal", "out_of_budget"]
    return Measurements(pd.DataFrame(lines, columns=columns), left_out)
