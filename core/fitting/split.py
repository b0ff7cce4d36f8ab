"""Which rows a chain is fitted to and tested on, and the noise that its labels get."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data.dataset import Dataset
from core.errors import InputError
from core.fitting.training import trainable

HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class Split:
    seed: int
    folds: int
    fold: int | None
    """Which of the folds is held out; None for a fifth of the rows."""

    def held_out_rows(self, data: Dataset) -> list[int]:
        """The rows to test on. A row that lacks a label is neither trained on nor held out."""
        rows = trainable(data)
        if self.fold is None and data.period:
            return list(range(data.period.held_out_from, len(data.Y)))
        if self.fold is None:
            _, held_out = random_split(len(rows), self.seed)
            return [int(row) for row in rows[held_out]]
        if len(rows) < self.folds:
            raise InputError(f"{data.name} has fewer labelled rows than the {self.folds} folds.")
        if data.period:
            return [int(row) for row in np.array_split(rows, self.folds)[self.fold]]
        shuffled = np.random.default_rng([self.seed, 2]).permutation(rows)
        return sorted(shuffled[self.fold :: self.folds].tolist())


def training_rows(data: Dataset, held_out: list[int]) -> NDArray[np.intp]:
    """The labelled rows that are not held out, and whose days overlap no held-out row's."""
    span = data.period.span if data.period else 0
    overlapping = np.add.outer(held_out, np.arange(-span, span + 1))
    return np.setdiff1d(data.labelled, overlapping)


def random_split(n_rows: int, seed: int) -> tuple[list[int], list[int]]:
    """The training rows and the held-out rows, each in ascending order."""
    shuffled = np.random.default_rng([seed, 0]).permutation(n_rows).tolist()
    count = max(1, round(n_rows * HELD_OUT_SHARE))
    return sorted(shuffled[count:]), sorted(shuffled[:count])


def unlabelled_rows(data: Dataset) -> list[int]:
    """The rows that lack any of their labels."""
    return [int(row) for row in np.delete(np.arange(len(data.Y)), data.labelled)]


def lacks_label(data: Dataset, row: int | None) -> bool:
    return row is not None and 0 <= row < len(data.Y) and row not in data.labelled


def noisy_labels(data: Dataset, noise: float, seed: int) -> NDArray[Any]:
    if not noise:
        return data.Y
    Y = data.Y.copy()
    Y[data.labelled] = add_noise(Y[data.labelled], noise, seed)
    return Y


def add_noise(Y: NDArray[Any], noise: float, seed: int) -> NDArray[Any]:
    """Change each cell, with probability `noise`, to another of its column's values.

    The draws do not depend on `noise`, so raising it only adds to the cells already changed.
    """
    chance = np.random.default_rng([seed, 1])
    noisy = Y.copy()
    for column in noisy.T:
        values, index = np.unique(column, return_inverse=True)
        changed = chance.random(len(index)) < noise
        shift = chance.integers(1, max(2, len(values)), len(index))
        column[:] = values[(index + changed * shift) % len(values)]
    return noisy
