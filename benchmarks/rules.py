"""What rules and known labels cost over plain exact `predict`, and what `count >= 1` gains.

The paper's data sets are looked for in the folder PCC_DATA_DIR. Those not found are left out.
"""

import sys
import warnings
from functools import partial
from typing import Any

import numpy as np

from benchmarks.prediction import fitted, race
from core import load_dataset
from core.errors import InputError
from core.fitting.protocols import PROTOCOLS
from core.fitting.split import random_split
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources

AT_LEAST_ONE = ["count >= 1"]
TIMED = "medical", "enron"
SCORED = "bibtex corel5k emotions enron flags image mediamill medical reuters scene slashdot yeast"


def cost(name: str) -> None:
    _, chain, X = fitted("logistic", name)
    Y = load_dataset(name).Y
    training, held_out = random_split(len(Y), 0)
    truth = Y[held_out][:, np.ptp(Y[training], axis=0) > 0]
    known = np.where(np.random.default_rng(0).random(truth.shape) < 0.3, truth, np.nan)
    questions: dict[str, dict[str, Any]] = {
        "count >= 1 (target 3)": {"rules": AT_LEAST_ONE},
        "count <= 3": {"rules": ["count <= 3"]},
        "30% of the true labels known": {"given": known},
    }
    for title, question in questions.items():
        masked, plain = race(partial(chain.predict, X, **question), partial(chain.predict, X))
        unproven = (~chain.infer(X, **question).proven_optimal).sum()
        print(
            f"{name:<10}{title:<30}{masked:8.1f} ms over {plain:5.1f} = {masked / plain:6.2f}, "
            f"{unproven} of {len(X)} unproven",
            flush=True,
        )


def gain(name: str) -> None:
    """Over the quick protocol's folds, so that each row is held out once."""
    data = load_dataset(name)
    if lacking := (data.Y.sum(axis=1) == 0).sum():
        print(f"{name:<10}left out: {lacking} rows have no label")
        return
    rows = []
    for fold in range(PROTOCOLS["quick"].folds):
        problem = DataSource(name, fold=fold).fit(data, Resources())
        X, Y = data.X[list(problem.held_out)], data.Y[list(problem.held_out)]
        plain, ruled = (problem.chain.infer(X, rules=rules) for rules in (None, AT_LEAST_ONE))
        wrong = [(found.labels != Y).any(axis=1) for found in (plain, ruled)]
        rows.append([~plain.labels.any(axis=1), *wrong, ~ruled.proven_optimal])
    empty, without, with_rule, unproven = np.hstack(rows).mean(axis=1)
    print(
        f"{name:<10}no label on {empty:6.2%}; subset 0/1 loss {without:6.2%} without the rule, "
        f"{with_rule:6.2%} with it; {unproven:.2%} unproven",
        flush=True,
    )


def main(only: list[str]) -> None:
    for work, name in [*((cost, n) for n in TIMED), *((gain, n) for n in SCORED.split())]:
        try:
            if not only or {work.__name__, name} & set(only):
                with warnings.catch_warnings(action="ignore"):
                    work(name)
        except InputError:
            print(f"{name:<10}left out: it is not in PCC_DATA_DIR")


if __name__ == "__main__":
    main(sys.argv[1:])
