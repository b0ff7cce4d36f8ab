"""A choice of data, model, noise and seed, and the trees that follow from it."""

import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler

from core.chains.chain import ProbabilisticClassifierChain
from core.data.dataset import Dataset
from core.data.own_tree import OWN_TREE, parse_tree
from core.data.samples import load_dataset, sample
from core.errors import InputError
from core.methods.run import Budget
from core.progress import Progress, silent
from core.study.bases import BASES, LINEAR_BUDGET
from core.tree import BaseTree, TableTree

HELD_OUT_SHARE = 0.2
MAX_NOISE = 0.5
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Setup:
    """All that a fit depends on."""

    data: str = "paper-tree"
    base: str = "logistic"
    noise: float = 0.0
    seed: int = 0
    tree: str = ""
    """The probabilities of `own-tree`, as a link spells them."""

    def __post_init__(self) -> None:
        sample(self.data)
        if self.tree:
            parse_tree(self.tree)
        if self.base not in BASES:
            known = ", ".join(BASES)
            raise InputError(f"There is no base model {self.base!r:.60}. They are {known}.")
        if not 0 <= self.noise <= MAX_NOISE:
            raise InputError(f"Noise is a probability from 0 to {MAX_NOISE}, not {self.noise}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed is a whole number from 0 to {MAX_SEED}, not {self.seed}.")

    @property
    def worked_tree(self) -> TableTree | None:
        """None for a data set."""
        if self.data == OWN_TREE and self.tree:
            return parse_tree(self.tree)
        return sample(self.data).tree


@dataclass(frozen=True)
class WorkedProblem:
    """A tree given by hand: one row, no model and no true labels."""

    table: BaseTree
    held_out: tuple[int, ...] = (0,)
    budget: Budget = LINEAR_BUDGET
    quick: bool = True

    def tree(self, row: int) -> BaseTree:
        if row != 0:
            raise InputError(f"There is no row {row}: a worked tree has only row 0.")
        return self.table


@dataclass(frozen=True)
class FittedProblem:
    """A chain fitted on all rows but `held_out`. `Y` is the labels after noise."""

    data: Dataset
    Y: NDArray[Any]
    chain: ProbabilisticClassifierChain
    held_out: tuple[int, ...]
    budget: Budget
    quick: bool
    """Whether its links are read from weights, so that even many searches take little time."""

    def tree(self, row: int) -> BaseTree:
        if not 0 <= row < len(self.Y):
            last = len(self.Y) - 1
            raise InputError(f"There is no row {row}: {self.data.name} has rows 0 to {last}.")
        return self.chain.tree(self.data.X[row])

    def truth(self, row: int) -> tuple[Any, ...]:
        return tuple(self.Y[row].tolist())


Problem = WorkedProblem | FittedProblem


def prepare(setup: Setup, progress: Progress = silent) -> Problem:
    """Load the data, add the noise, split, and fit."""
    if (table := setup.worked_tree) is not None:
        return WorkedProblem(table)
    data, base = load_dataset(setup.data), BASES[setup.base]
    Y = add_noise(data.Y, setup.noise, setup.seed)
    training, held_out = split(len(Y), setup.seed)
    chain = ProbabilisticClassifierChain(base.make(setup.seed), preprocessor=StandardScaler())

    def on_link(done: int) -> None:
        progress(done / Y.shape[1], f"Fitting link {done + 1} of {Y.shape[1]}")

    with warnings.catch_warnings():
        # The bases stop early on purpose.
        warnings.simplefilter("ignore", ConvergenceWarning)
        chain._fit(data.X[training], pd.DataFrame(Y[training], columns=data.label_names), on_link)
    progress(1, "Fitted")
    return FittedProblem(data, Y, chain, tuple(held_out), base.budget, base.linear)


def held_out_rows(setup: Setup) -> tuple[int, list[int]]:
    """How many rows there are, and which are held out; known without a fit."""
    count = 1 if setup.worked_tree else _row_count(setup.data)
    return count, split(count, setup.seed)[1]


@cache
def _row_count(name: str) -> int:
    return len(load_dataset(name).Y)


def split(n_rows: int, seed: int) -> tuple[list[int], list[int]]:
    """The training rows and the held-out rows, each in ascending order."""
    shuffled = np.random.default_rng([seed, 0]).permutation(n_rows).tolist()
    count = max(1, round(n_rows * HELD_OUT_SHARE))
    return sorted(shuffled[count:]), sorted(shuffled[:count])


def add_noise(Y: NDArray[Any], noise: float, seed: int) -> NDArray[Any]:
    """Change each cell, with probability `noise`, to another of its column's values.

    The draws do not depend on `noise`, so raising it only adds to the cells already changed.
    """
    chance, noisy = np.random.default_rng([seed, 1]), Y.copy()
    for column in noisy.T:
        values, index = np.unique(column, return_inverse=True)
        changed = chance.random(len(index)) < noise
        shift = chance.integers(1, max(2, len(values)), len(index))
        column[:] = values[(index + changed * shift) % len(values)]
    return noisy
