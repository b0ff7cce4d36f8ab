"""Greedy against the optimum on every held-out row, to find the rows worth showing."""

import numpy as np
import pandas as pd

from core.chains.estimators.label_model import labels_of
from core.progress import Progress, silent
from core.searching.nodes import exceeds
from core.sources.fitted import FittedProblem

# How far `telling_row` looks. A visitor is waiting, and a short search is easier to follow.
ROWS_TRIED = 100
ROWS_TRIED_IF_SLOW = 10
NODES_BEYOND_GREEDY = 300


def survey_rows(problem: FittedProblem, progress: Progress = silent) -> pd.DataFrame:
    """A line per held-out row. Where `proven` is false, `optimum` is only the best leaf found."""
    return _survey(problem, list(problem.held_out), problem.tree(0).budget.nodes, progress)


def telling_row(problem: FittedProblem, progress: Progress = silent) -> int:
    """Of the first held-out rows, the hardest. A miss of greedy's and a short search come first."""
    count = ROWS_TRIED if problem.rows.compiled.from_parameters else ROWS_TRIED_IF_SLOW
    nodes = problem.tree(0).depth + NODES_BEYOND_GREEDY
    try:
        survey = _survey(problem, list(problem.held_out[:count]), nodes, progress)
    except ValueError:  # a user's own model may refuse some row, which nobody has asked for yet
        return problem.held_out[0]
    for wanted in ("greedy_misses", "proven"):
        if survey[wanted].any():
            survey = survey[survey[wanted]]
    return hardest_row(survey)


def _survey(
    problem: FittedProblem, rows: list[int], max_nodes: int, progress: Progress
) -> pd.DataFrame:
    found = problem.rows.only(rows).survey(max_nodes, progress)
    log_best, log_greedy = found.log_best, found.log_greedy
    best, truth = labels_of(problem.chain).of_leaves(found.best), problem.Y[rows]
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
