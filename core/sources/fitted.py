"""A fitted chain with the rows of a data set, each of which has a tree."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from core.chains.batch.many_leaves import log_joint
from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.chains.estimators.label_model import rows_of
from core.chains.estimators.naming import output_names
from core.chains.masked_tree import masked
from core.chains.prepared import ChainRows
from core.data.dataset import Dataset
from core.data.tables.labels import Spellings
from core.errors import InputError
from core.predicting.saved_chain import SavedChain
from core.rules.mask import Mask
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree
from core.sources.problem import Problem

INSTANT_UP_TO = 32  # labels


@dataclass(frozen=True)
class FittedProblem(Problem):
    """A chain and the rows on offer. `X` and `Y` are as the chain knows them, with any noise."""

    data: Dataset
    X: Any
    Y: NDArray[Any]
    chain: ProbabilisticClassifierChain
    noisy: bool = False
    saved: SavedChain | None = None
    training: Container[int] = ()
    """The rows that the chain was fitted to, if that is known."""

    has_data = True

    def new_tree(self, row: int) -> BaseTree:
        if not 0 <= row < len(self.Y):
            last = len(self.Y) - 1
            raise InputError(f"There is no row {row}: {self.data.name} has rows 0 to {last}.")
        return self.rows.tree(row)

    def masked(self, tree: BaseTree, mask: Mask) -> BaseTree:
        return masked(tree, mask)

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
        steps = self.chain.preprocessor_
        count = self.rows.features.shape[1]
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
        return self.rows.compiled.from_parameters and len(self.chain.order_) <= INSTANT_UP_TO

    @property
    def spellings(self) -> list[Spellings]:
        if self.saved is None:
            return self.data.spellings
        return list(self.saved.schema.labels.values()) if self.saved.schema else []

    def truth(self, row: int) -> tuple[Any, ...] | None:
        """None if the row lacks a label."""
        if pd.isna(self.Y[row]).any():
            return None
        return tuple(int(v) if isinstance(v, float) else v for v in self.Y[row].tolist())


def log_probabilities(rows: ChainRows, leaf: Prefix) -> NDArray[np.float64]:
    """The log probability of one leaf in every row."""
    return log_joint(rows.compiled, rows.blocks(), np.tile(leaf, (len(rows), 1)))
