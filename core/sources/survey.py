"""Greedy against the optimum on every held-out row, to find the rows worth showing."""

import numpy as np
import pandas as pd

from core.chains.estimators.label_model import labels_of
from core.progress import Progress, silent
from core.searching.nodes import exceeds
from core.sources.fitted import FittedProblem


def survey_rows(problem: FittedProblem, progress: Progress = silent) -> pd.DataFrame:
    """A line per held-out row. Where `proven` is false, `optimum` is only the best leaf found."""
    rows, chain = list(problem.held_out), problem.chain
    found = problem.rows.only(rows).survey(problem.tree(0).budget.nodes, progress)
    log_best, log_greedy = found.log_best, found.log_greedy
    best, truth = labels_of(chain).of_leaves(found.best), problem.Y[rows]
    wrong = (best.reshape(truth.shape) != truth).sum(axis=1)
    return pd.DataFrame(
        {
            "row": rows,
            "optimum": np.exp(log_best),
            "greedy": np.exp(log_greedy),
            "greedy_misses": list(map(exceeds, log_best.tolist(), log_greedy.tolist())),
            "contenders": found.contenders,
            "wrong_labels": np.where(pd.isna(truth).any(axis=1), np.nan, wrong),
            "proven": found.proven,
        }
    )


def greedy_failures(survey: pd.DataFrame) -> list[int]:
    """The rows where greedy misses the optimum, the worst miss first."""
    missed = survey[survey["greedy_misses"]]
    share = missed["greedy"] / missed["optimum"]
    return [int(row) for row in missed["row"].loc[share.sort_values(kind="stable").index]]


def hardest_row(survey: pd.DataFrame) -> int:
    """The row with the most contenders; among equals, with the least probable optimum."""
    ranked = survey.sort_values(["contenders", "optimum"], ascending=[False, True])
    return int(ranked["row"].iloc[0])
