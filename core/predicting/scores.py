"""How right a chain's answers are, and how right it expected them to be."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.chains.coding import Indices
from core.chains.estimators.answering import Inference
from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.chains.estimators.label_model import labels_of
from core.chains.estimators.label_values import LabelValues


class Scores(NamedTuple):
    """All three are in percent."""

    exact: float
    """The share of rows with all labels right."""
    hamming: float
    """The share of label cells that are right."""
    f1: float
    """The mean of each row's F1. It is NaN if a label has more than two values."""


class Judged(NamedTuple):
    rows: int
    scores: Scores
    expected: float
    """The share of rows with all labels right that the chain's probabilities promise, in percent.

    Rules limit the answers, and not which rows are scored, so they do not scale it up.
    """
    unanswered: int
    """Rows for which it found nothing that meets the rules. All their labels count as wrong."""
    proven: int


def scores_of(found: Indices, truth: Indices, positive: list[int] | None) -> Scores:
    """Compares leaves. `positive` has, for each label, the index of the value that is on."""
    f1, right = np.nan, found == truth
    if positive is not None:
        mine = found == positive
        true = np.where(truth < 0, np.equal(positive, 1), truth == positive)
        sizes = mine.sum(axis=1) + true.sum(axis=1)
        f1 = np.where(
            sizes, 2 * (mine & true).sum(axis=1) / sizes.clip(1), right.all(axis=1)
        ).mean()
    return Scores(100 * right.all(axis=1).mean(), 100 * right.mean(), 100 * f1)


def judge(
    chain: ProbabilisticClassifierChain, found: Inference, truth: NDArray[Any]
) -> Judged | None:
    """Scores the rows for which `truth` has all labels; None if there are none."""
    rows = np.flatnonzero(~pd.isna(truth).any(axis=1))
    if not len(rows):
        return None
    values = labels_of(chain)
    answers = found.labels.reshape(truth.shape)[rows]
    # No answer equals no truth, not even a value that training did not have.
    leaves = _leaves(values, answers, unknown=-2), _leaves(values, truth[rows], unknown=-1)
    return Judged(
        len(rows),
        scores_of(*leaves, values.positive),
        100 * float(found.probability[rows].mean()),
        int(np.isin(rows, list(found.unanswered)).sum()),
        int(found.proven_optimal[rows].sum()),
    )


def _leaves(values: LabelValues, Y: NDArray[Any], unknown: int) -> Indices:
    levels = []
    for column in values.order:
        places = {value: at for at, value in enumerate(values.classes[column].tolist())}
        levels.append([places.get(value, unknown) for value in Y[:, column].tolist()])
    return np.array(levels).T
