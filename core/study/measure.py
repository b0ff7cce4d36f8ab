"""Nodes, evaluations and time of methods on rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from core.annotation.optimum import find_optimum
from core.errors import UnaffordableError
from core.progress import Progress, silent
from core.searching.budget import Budget
from core.searching.events import Result
from core.searching.method import Method, run_search
from core.searching.tree import BaseTree
from core.sources.problem import HasTrees

if TYPE_CHECKING:
    import pandas as pd

FEWEST_RUNS = 3
MOST_RUNS = 5
# A run this long averages out the machine's hiccups by itself, so it needs only the fewest runs.
LONG_MS = 50
# A run this long is not repeated at all.
ONCE_MS = 1_000


def within_budget(
    methods: Iterable[Method], tree: BaseTree, budget: Budget
) -> tuple[list[Method], list[tuple[Method, str]]]:
    """The methods that may stay within the budget; and the others, each with the reason."""
    affordable, refused = [], []
    for method in methods:
        try:
            method.check(tree, budget)
            affordable.append(method)
        except UnaffordableError as refusal:
            refused.append((method, str(refusal)))
    return affordable, refused


@dataclass
class Measurements:
    """`table` has a line per row and method; `left_out` says why a method has none."""

    table: "pd.DataFrame"
    left_out: dict[str, str] = field(default_factory=dict)

    def summary(self) -> "pd.DataFrame":
        """A line per method: means over the rows, and how many were solved optimally."""
        return (
            self.table.groupby(["method", "title"], sort=False)
            .agg(
                nodes=("nodes", "mean"),
                evaluations=("evaluations", lambda counts: counts.mean(skipna=False)),
                ms=("ms", "mean"),
                rows=("row", "size"),
                optimal=("optimal", lambda verdicts: verdicts.eq(True).sum()),
                unknown=("optimal", lambda verdicts: verdicts.isna().sum()),
                out_of_budget=("out_of_budget", "sum"),
            )
            .reset_index()
        )


def measure(
    problem: HasTrees,
    rows: Sequence[int],
    methods: Sequence[Method],
    budget: Budget,
    seed: int = 0,
    progress: Progress = silent,
) -> Measurements:
    """Each time is the median of a few unrecorded runs on a new tree, and includes making it."""
    import pandas as pd  # the pages call `within_budget` before they need pandas

    affordable, refused = within_budget(methods, problem.tree(rows[0]), budget)
    left_out = {method.title: why for method, why in refused}
    lines = []
    for position, row in enumerate(rows):
        times: list[list[float]] = [[] for _ in affordable]
        results: dict[int, Result] = {}
        # The methods take turns, so that a busy moment of the machine costs each at most one run.
        turns = list(product(range(MOST_RUNS), enumerate(affordable)))
        for turn, (repeat, (index, method)) in enumerate(turns):
            long_enough = ONCE_MS if repeat < FEWEST_RUNS else LONG_MS
            if min(times[index], default=0) < long_enough:
                progress((position + turn / len(turns)) / len(rows), f"Timing on row {row}")
                start = perf_counter()
                # The run is dropped here, or the next method would pay for freeing its memory.
                results[index] = run_search(problem.tree(row).afresh(), method, budget, seed)[0]
                times[index].append((perf_counter() - start) * 1000)
        tree = problem.tree(row)
        best = find_optimum(tree, tree.budget)
        lines += [
            {
                "row": row,
                "method": affordable[index].name,
                "title": affordable[index].title,
                "nodes": result.nodes,
                "evaluations": np.nan if result.read_weights else result.evaluations,
                "ms": np.median(times[index]),
                "optimal": best.reached_by(result),
                "out_of_budget": result.exhausted_budget is not None,
            }
            for index, result in results.items()
        ]
    return Measurements(pd.DataFrame(lines), left_out)
