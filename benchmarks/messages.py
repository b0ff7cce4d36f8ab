"""Exact `predict` on a long Markov chain, against greedy search and ten times the labels."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.prediction import race
from core import ProbabilisticClassifierChain

LABELS = 150
TRAINING_ROWS = 300
CHANGE = 0.35  # how often a label differs from the one before it, which leaves each one uncertain


def markov_chain(n_labels: int) -> ProbabilisticClassifierChain:
    chance = np.random.default_rng(0)
    X = chance.normal(size=(TRAINING_ROWS, 5))
    Y = (chance.random((TRAINING_ROWS, n_labels)) < CHANGE).cumsum(axis=1) % 2
    return ProbabilisticClassifierChain(LogisticRegression(), structure="markov").fit(X, Y)


def greedy(links: list[Any], X: Any) -> Any:
    """One call to each of scikit-learn's own links, for all rows."""
    labels = [links[0].predict(X)]
    for link in links[1:]:
        labels.append(link.predict(np.column_stack([X, labels[-1]])))
    return np.column_stack(labels)


def main() -> None:
    short, long = markov_chain(LABELS), markov_chain(10 * LABELS)
    for n_rows in (20, 1_000):
        X = np.random.default_rng(1).normal(size=(n_rows, 5))
        exact, theirs, longer = race(
            partial(short.predict, X),
            partial(greedy, short.estimators_, X),
            partial(long.predict, X),
        )
        proven = short.infer(X).proven_optimal.sum()
        print(
            f"{n_rows:,} rows, {proven:,} proven: {exact:.1f} ms, which is {exact / theirs:.2f} of "
            f"greedy's time (target 1). Ten times the labels take {longer / exact:.1f} times as "
            "long (target 12).",
            flush=True,
        )


if __name__ == "__main__":
    main()
