"""For a cell of a study's table, a timed row that shows what the cell says."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from core.study.results import COSTS, Results
from core.study.tables import EXACT


@dataclass(frozen=True)
class Example:
    line: dict[Any, Any]
    """A line of `Results.rows`."""
    versus: str | None = None
    """An exact method, which found the more probable answer that this one missed."""


def example(
    results: Results, base: str, noise: float, dataset: str, method: str, measure: str
) -> Example:
    """`method` is a column of `tables.by_method`, so it may stand for all exact methods."""
    rows = results.rows
    rows = rows[(rows["dataset"] == dataset) & (rows["base"] == base) & (rows["noise"] == noise)]
    exact_methods = [name for name in set(rows["method"]) if results.info(name).exact]
    exact = rows[rows["method"].isin(exact_methods)]
    if method == EXACT:
        method = str(exact.groupby("method", sort=False)["nodes"].mean().idxmin())
    own = rows[rows["method"] == method]
    if measure in COSTS:
        return Example(_typical(own, measure))
    if measure == "out_of_budget":
        cut = own[own["out_of_budget"]]
        return Example(_typical(cut if len(cut) else own, "nodes"))
    # A loss differs from that of exact search only on the rows where the optimum is missed.
    missed = own[own["optimal"].eq(False)]
    if missed.empty:
        return Example(_typical(own, "nodes"))
    line = _typical(missed, "nodes")
    better = exact[(exact["row"] == line["row"]) & exact["optimal"].eq(True)]
    if better.empty:
        return Example(line)
    return Example(line, versus=str(better["method"][better["nodes"].idxmin()]))


def _typical(lines: pd.DataFrame, measure: str) -> dict[Any, Any]:
    """The line that is nearest the mean."""
    distances = (lines[measure] - lines[measure].mean()).abs()
    return lines.loc[[distances.idxmin()]].to_dict("records")[0]
