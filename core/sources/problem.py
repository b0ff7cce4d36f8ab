"""A choice of data, model, noise and seed, and the trees that follow from it."""

import re
from collections.abc import Container
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from core.chains.batch.many_leaves import log_joint
from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.chains.estimators.label_model import rows_of
from core.chains.estimators.naming import output_names
from core.chains.estimators.structures import check_names
from core.chains.prepared import ChainRows
from core.data.dataset import Dataset
from core.data.loading import load_dataset
from core.data.random_tree import MAX_SEED, RANDOM_TREE, random_tree
from core.data.samples import NEXT_WORDS, SAMPLES, TEXT_SOURCES
from core.data.tables.labels import Spellings
from core.errors import InputError, UnaffordableError
from core.fitting.bases import Base
from core.fitting.protocols import PROTOCOLS, under_protocol
from core.fitting.training import train, trainable
from core.language.decoding import Decoding
from core.language.tree import LanguageTree
from core.predicting.saved_chain import SAVED_BASE, SavedChain
from core.progress import Progress, silent
from core.searching.budget import Budget
from core.searching.own_trees import TableTree
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree
from core.searching.tree_text import OWN_TREE, parse_tree
from core.sources.resources import Resources

HELD_OUT_SHARE = 0.2
INSTANT_UP_TO = 32  # labels
MAX_NOISE, MAX_TOKENS = 0.5, 100
PROMPTING = "prompt", "tokens", "temperature", "top_k", "top_p"
"""The fields of a `Setup` that only a language model reads."""


@dataclass(frozen=True)
class Setup:
    """All that a fit depends on."""

    data: str = "paper-tree"
    base: str = "logistic"
    noise: float = 0.0
    seed: int = 0
    tree: str = ""
    """The probabilities of `own-tree`, as a link spells them."""
    protocol: str = "quick"
    fold: int | None = None
    """Which of the protocol's folds is held out; None for a fifth of the rows."""
    order: str = "given"
    """A name, or columns as in 2,0,1."""
    structure: str = "full"
    """A name, or edges from parent to child as in 0-1,0-2."""
    prompt: str = ""
    """This and the rest are for a language model. An empty prompt stands for an example."""
    tokens: int = 4
    temperature: float = Decoding.temperature
    top_k: int | None = Decoding.top_k
    top_p: float = Decoding.top_p

    def __post_init__(self) -> None:
        if self.protocol not in PROTOCOLS:
            raise InputError(
                f"The protocol is {' or '.join(PROTOCOLS)}, not {self.protocol!r:.60}."
            )
        if self.fold is not None and not 0 <= self.fold < (folds := PROTOCOLS[self.protocol].folds):
            raise InputError(f"This protocol's folds are 0 to {folds - 1}, not {self.fold}.")
        check_names(**self.design)
        if self.tree:
            parse_tree(self.tree)
        if not 0 <= self.noise <= MAX_NOISE:
            raise InputError(f"Noise is a probability from 0 to {MAX_NOISE}, not {self.noise}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed is a whole number from 0 to {MAX_SEED}, not {self.seed}.")
        if not 1 <= self.tokens <= MAX_TOKENS:
            raise InputError(f"A text has from 1 to {MAX_TOKENS} tokens here, not {self.tokens}.")
        Decoding(**self.decoding)

    @property
    def decoding(self) -> dict[str, Any]:
        return {"temperature": self.temperature, "top_k": self.top_k, "top_p": self.top_p}

    @property
    def is_text(self) -> bool:
        """Whether its tree is a language model's."""
        return self.data in TEXT_SOURCES

    @property
    def has_rows(self) -> bool:
        """Whether it names a data set, and not a single tree."""
        return self.data not in SAMPLES or SAMPLES[self.data].read is not None

    @property
    def design(self) -> dict[str, Any]:
        """The order and the structure, as the chain takes them."""
        order: Any = None if self.order == "given" else self.order
        structure: Any = self.structure
        if re.fullmatch(r"[0-9]{1,4}(,[0-9]{1,4})*", self.order):
            order = list(map(int, self.order.split(",")))
        if re.fullmatch(r"([0-9]{1,4}-[0-9]{1,4}(,(?!$)|$))+", self.structure):
            structure = {}
            for parent, child in re.findall(r"(\d+)-(\d+)", self.structure):
                structure.setdefault(int(child), []).append(int(parent))
        return {"order": order, "structure": structure}

    @property
    def worked_tree(self) -> TableTree | None:
        """None for a data set or a language model."""
        if self.data == OWN_TREE and self.tree:
            return parse_tree(self.tree)
        if self.data == RANDOM_TREE:
            return random_tree(self.seed)
        return SAMPLES[self.data].tree if self.data in SAMPLES else None


@dataclass(frozen=True)
class WorkedProblem:
    """A single tree, given by hand or by a language model: one row, and no true labels."""

    table: BaseTree
    question: str = ""
    held_out: tuple[int, ...] = (0,)
    instant: bool = True
    budget: Budget | None = None
    """A cap on the budget that its tree has."""

    def tree(self, row: int) -> BaseTree:
        if row != 0:
            raise InputError(f"There is no row {row}: a single tree has only row 0.")
        return _capped(copy(self.table), self.budget)


@dataclass(frozen=True)
class FittedProblem:
    """A chain and the rows on offer. `X` and `Y` are as the chain knows them, with any noise."""

    data: Dataset
    X: Any
    Y: NDArray[Any]
    chain: ProbabilisticClassifierChain
    held_out: tuple[int, ...]
    """For a saved chain, all rows: which of them it was trained on is not known."""
    noisy: bool = False
    saved: SavedChain | None = None
    budget: Budget | None = None
    """A cap on the budgets that its trees have."""
    training: Container[int] = ()
    """The rows that the chain was fitted to, if that is known."""

    def tree(self, row: int) -> BaseTree:
        if not 0 <= row < len(self.Y):
            last = len(self.Y) - 1
            raise InputError(f"There is no row {row}: {self.data.name} has rows 0 to {last}.")
        return _capped(self.rows.tree(row), self.budget)

    def with_rows(self, cells: NDArray[Any]) -> "FittedProblem":
        """The same chain on made-up rows, which are laid out as in `data.X` and have no labels."""
        X = sparse.csr_array(cells) if sparse.issparse(self.data.X) else cells
        data = replace(self.data, X=X, Y=self.data.Y[[0] * len(cells)], table=None)
        X = self.saved.on(data)[1] if self.saved else X
        Y = np.full(data.Y.shape, np.nan)
        return replace(self, data=data, X=X, Y=Y, held_out=tuple(range(len(cells))), training=())

    @cached_property
    def rows(self) -> ChainRows:
        """Scaled once for all rows: row by row, that would take longer than most searches."""
        return rows_of(self.chain, self.X)

    @cached_property
    def input_names(self) -> list[str]:
        """The names of the columns of `rows.features`, which the links are given."""
        steps, count = self.chain.preprocessor_, self.rows.features.shape[1]
        names = list(getattr(self.X, "columns", self.data.feature_names))
        # Our own steps leave every number in its column. A user's may do anything.
        if steps is not None and (self.saved or self.data.text_columns):
            given, names = names, []
            with suppress(AttributeError, ValueError, TypeError):
                names = output_names(steps, given)
        if len(names) != count:
            return [f"input {at + 1}" for at in range(count)]
        return list(map(str, names))

    @property
    def instant(self) -> bool:
        """Whether searches are so quick that a page may run many without being asked."""
        return self.rows.cascade.from_parameters and len(self.chain.order_) <= INSTANT_UP_TO

    @property
    def spellings(self) -> list[Spellings]:
        """The training file's words for the chain's values, where they are known."""
        if self.saved is None:
            return self.data.spellings
        return list(self.saved.schema.labels.values()) if self.saved.schema else []

    def truth(self, row: int) -> tuple[Any, ...] | None:
        """None if the row lacks a label."""
        if pd.isna(self.Y[row]).any():
            return None
        return tuple(int(v) if isinstance(v, float) else v for v in self.Y[row].tolist())


Problem = WorkedProblem | FittedProblem


class HasTrees(Protocol):
    def tree(self, row: int) -> BaseTree: ...


def log_probabilities(rows: ChainRows, leaf: Prefix) -> NDArray[np.float64]:
    """The log probability of one leaf in every row."""
    return log_joint(rows.cascade, rows.blocks(), np.tile(leaf, (len(rows), 1)))


def _capped(tree: BaseTree, most: Budget | None) -> BaseTree:
    if most is not None:
        own = tree.budget
        tree.budget = Budget(min(own.nodes, most.nodes), min(own.evaluations, most.evaluations))
    return tree


def prepare(
    setup: Setup,
    workspace: Resources | None = None,
    progress: Progress = silent,
    data: Dataset | None = None,
    row: int | None = None,
) -> Problem:
    """Load the data unless it is given, add the noise, split, and fit.

    If the `row` to be searched lacks a label, there is no truth to keep from the chain. It is then
    fitted to all labelled rows, as that of `predict` is, and the others count as held out.
    """
    if (table := setup.worked_tree) is not None:
        return WorkedProblem(table, SAMPLES[setup.data].question)
    workspace = workspace or Resources()
    if setup.is_text:
        return _continuations(setup, workspace)
    data = data or load_dataset(setup.data)
    held_out = tuple(held_out_rows(setup, data))
    if setup.base == SAVED_BASE:
        data = workspace.saved_chain().in_its_roles(data)
        chain, X, Y = workspace.saved_chain().on(data)
        return FittedProblem(data, X, Y, chain, held_out, saved=workspace.saved)
    Y, training = noisy_labels(data, setup.noise, setup.seed), training_rows(setup, data)
    if lacks_label(data, row):
        training, held_out = data.labelled, tuple(unlabelled_rows(data))
    base = base_for(setup, workspace, Y[training])
    chain = train(data, Y, training, base, setup.seed, progress, workspace.fits, **setup.design)
    return FittedProblem(data, data.X, Y, chain, held_out, setup.noise > 0, training=training)


def _continuations(setup: Setup, workspace: Resources) -> WorkedProblem:
    token_model = workspace.token_model(setup.data)
    prompt = setup.prompt or token_model.example
    tree = LanguageTree(token_model, prompt, setup.tokens, **setup.decoding)
    quoted = prompt if len(prompt) <= 70 else f"…{prompt[-69:]}"
    question = f"How does {token_model.name.rpartition('/')[2]} continue “{quoted}”?"
    return WorkedProblem(tree, question, instant=setup.data == NEXT_WORDS)


def check_auditable(setup: Setup) -> None:
    if setup.is_text:
        raise UnaffordableError(
            "An audit needs the best leaf below each node, and a language model’s tree is too "
            "wide for that. Pick another data set."
        )


def base_for(setup: Setup, workspace: Resources, Y: NDArray[Any]) -> Base:
    two_valued = all(len(pd.unique(column)) <= 2 for column in Y.T)
    return under_protocol(setup.base, workspace.base(setup.base), setup.protocol, two_valued)


def noisy_labels(data: Dataset, noise: float, seed: int) -> NDArray[Any]:
    if not noise:
        return data.Y
    Y = data.Y.copy()
    Y[data.labelled] = add_noise(Y[data.labelled], noise, seed)
    return Y


def held_out_rows(setup: Setup, data: Dataset) -> list[int]:
    """The rows to test on. A row that lacks a label is neither trained on nor held out."""
    if setup.base == SAVED_BASE:
        return list(range(len(data.Y)))
    rows = trainable(data)
    if setup.fold is None and data.period:
        return list(range(data.period.held_out_from, len(data.Y)))
    if setup.fold is None:
        return [int(row) for row in rows[split(len(rows), setup.seed)[1]]]
    if len(rows) < (folds := PROTOCOLS[setup.protocol].folds):
        raise InputError(f"{data.name} has fewer labelled rows than the {folds} folds.")
    if data.period:
        return [int(row) for row in np.array_split(rows, folds)[setup.fold]]
    shuffled = np.random.default_rng([setup.seed, 2]).permutation(rows)
    return sorted(shuffled[setup.fold :: folds].tolist())


def unlabelled_rows(data: Dataset) -> list[int]:
    """The rows that lack any of their labels."""
    return [int(row) for row in np.delete(np.arange(len(data.Y)), data.labelled)]


def lacks_label(data: Dataset, row: int | None) -> bool:
    return row is not None and 0 <= row < len(data.Y) and row not in data.labelled


def training_rows(setup: Setup, data: Dataset) -> NDArray[np.intp]:
    """The labelled rows that are not held out, and whose days overlap no held-out row's."""
    span, held_out = data.period.span if data.period else 0, held_out_rows(setup, data)
    return np.setdiff1d(data.labelled, np.add.outer(held_out, np.arange(-span, span + 1)))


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
