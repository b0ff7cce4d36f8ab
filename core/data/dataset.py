"""A multi-label or multi-target data set in memory."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.data.features import Feature, encode
from core.data.label_choice import LabelChoice
from core.data.labels import Spellings, read_labels
from core.data.table import Table
from core.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    """X is (n_rows, n_features) floats, dense or CSR; Y is (n_rows, n_labels). Missing is NaN."""

    name: str
    X: Any = field(repr=False)
    Y: NDArray[Any] = field(repr=False)
    label_names: list[str]
    features: list[Feature] = field(repr=False)
    """As the file has them, before one-hot coding."""
    notes: list[str] = field(default_factory=list)
    set_aside: dict[str, str] = field(default_factory=dict)
    """The columns that are neither features nor labels, each with why."""
    spellings: list[Spellings] = field(default_factory=list, repr=False)

    @cached_property
    def feature_names(self) -> list[str]:
        """Of X's columns."""
        return [name for feature in self.features for name in feature.names]

    @cached_property
    def labelled(self) -> NDArray[np.intp]:
        """The rows that have all their labels."""
        return np.flatnonzero(~pd.isna(self.Y).any(axis=1))

    def as_written(self, label: int, value: Any) -> Any:
        """A label's value in the file's own words, such as "yes" for 1."""
        return self.spellings[label].get(value, value) if self.spellings else value

    @classmethod
    def of(cls, name: str, table: Table, choice: LabelChoice) -> "Dataset":
        notes = [*table.notes, *filter(None, [choice.note])]
        label_names, Y, spellings = read_labels(table, choice, notes)
        taken = set(choice.positions)
        others = [column for at, column in enumerate(table.columns) if at not in taken]
        set_aside = {column.name: column.aside for column in others if column.aside}
        features = [Feature.of(column) for column in others if not column.aside]
        if not features:
            why = "".join(f" {n!r:.40} is {reason}." for n, reason in list(set_aside.items())[:3])
            raise InputError(f"Beside the labels, it has no column that can be a feature.{why}")
        X = encode(table, features, notes)
        data = cls(name, X, Y, label_names, features, notes, set_aside, spellings)
        if lacking := len(Y) - len(data.labelled):
            notes.append(
                f"Rows that lack a label cannot be trained on: {lacking:,} of {len(Y):,}."
                " If an empty cell means 0, write the 0."
            )
        return data
