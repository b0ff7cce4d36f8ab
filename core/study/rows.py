"""Greedy against the optimum on every held-out row, to find the rows worth showing."""

import numpy as np
import pandas as pd

from core.methods.run import exceeds
from core.progress import Progress, silent
from core.study.problem import FittedProblem


def survey_rows(problem: FittedProblem, progress: Progress = silent) -> pd.DataFrame:
    """A line per held-out row. Where `proven` is false, `optimum` is only the best leaf found."""
    rows, chain, parts = list(problem.held_out), problem.chain, []
    progress(0, f"Searching {len(rows)} rows")
    for answers in chain._sweeps(problem.data.X[rows], problem.budget.nodes):
        parts.append(answers)
        done = sum(len(part.proven) for part in parts)
        progress(done / len(rows), f"Searched {done} of {len(rows)} rows")
    log_best = np.concatenate([part.log_best for part in parts])
    log_greedy = np.concatenate([part.log_greedy for part in parts])
    best = chain._labels(np.vstack([part.best for part in parts]))
    return pd.DataFrame(
        {
            "row": rows,
            "optimum": np.exp(log_best),
            "greedy": np.exp(log_greedy),
            "greedy_misses": list(map(exceeds, log_best.tolist(), log_greedy.tolist())),
            "contenders": np.concatenate([part.contenders for part in parts]),
            "wrong_labels": (best != problem.Y[rows]).sum(axis=1),
            "proven": np.concatenate([part.proven for part in parts]),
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
