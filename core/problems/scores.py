"""How right a chain's answers are on rows that it was not fitted to."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from core.chains.coding import Indices
from core.chains.estimators.chain import infer_rows
from core.chains.estimators.label_model import labels_of
from core.data.dataset import Dataset
from core.problems.bases import Base
from core.problems.problem import Setup, held_out_rows, training_rows
from core.problems.training import label_frame, train
from core.progress import Progress


class Scores(NamedTuple):
    """All three are in percent."""

    exact: float
    """The share of rows with all labels right."""
    hamming: float
    """The share of label cells that are right."""
    f1: float
    """The mean of each row's F1. It is NaN if a label has more than two values."""


class HeldOut(NamedTuple):
    scores: Scores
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


def held_out_scores(
    setup: Setup, data: Dataset, base: Base, rules: Sequence[str], progress: Progress
) -> dict[str, HeldOut]:
    """By method, on the split that the app and `search` have for this setup."""
    rows, training = held_out_rows(setup, data), training_rows(setup, data)

    def fitted(**design: Any) -> Any:
        return train(data, data.Y, training, base, setup.seed, progress, **design)

    def scored(chain: Any) -> HeldOut:
        found = infer_rows(chain, data.X[rows], progress, None, rules, data.spellings)
        values = labels_of(chain)
        truth = values.as_leaves(label_frame(data, data.Y, rows))
        leaves = np.full(truth.shape, -2)  # -2 equals no truth, not even an unseen value (-1)
        if answered := [row for row in range(len(rows)) if row not in found.unanswered]:
            leaves[answered] = values.as_leaves(found.labels[answered])
        scores = scores_of(leaves, truth, values.positive)
        return HeldOut(scores, len(found.unanswered), int(found.proven_optimal.sum()))

    chain = fitted(**setup.design)
    return {
        "exact search": scored(chain),
        "greedy": scored(copy(chain).set_params(method="greedy")),
        "binary relevance": scored(fitted(structure="none")),
    }
