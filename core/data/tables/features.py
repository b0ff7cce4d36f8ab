"""A table's other columns as X: numbers and free text as they are, and nominal values one-hot."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from core.data.limits import within
from core.data.tables.cells import as_numbers
from core.data.tables.free_text import text_cells
from core.data.tables.numerals import same_unit
from core.data.tables.table import Column, Table
from core.data.tables.truths import canonical, truth_values
from core.errors import InputError

# A one-hot block of more values is wide. Once wide blocks have so many cells, X is kept sparse.
WIDE = 100
MOST_WIDE_CELLS = 10_000_000
# If X has text, each number is a Python object, which takes the room of this many floats.
OBJECT_SIZE = 4


@dataclass(frozen=True, slots=True)
class Feature:
    """A nominal feature has `values`. If it has two, it takes one column, with 1 for the last."""

    name: str
    values: tuple[str, ...] | None = None
    unit: str = ""
    text: bool = False
    """Whether it is free text. That takes one column of X, which is then an array of objects."""

    @classmethod
    def of(cls, column: Column) -> "Feature":
        if column.values is None:
            return cls(column.name, unit=column.unit)
        return cls.nominal(column.name, column.values)

    @classmethod
    def nominal(cls, name: str, values: list[str]) -> "Feature":
        backwards = len(values) == 2 and truth_values(values) == [1, 0]
        return cls(name, tuple(values[::-1] if backwards else values))

    @property
    def role(self) -> str:
        if self.text:
            return "text"
        return "number" if self.values is None else "category"

    @property
    def names(self) -> list[str]:
        """The names of its columns in X."""
        if self.values is None:
            return [self.name]
        if len(self.values) != 2:
            return [f"{self.name}={value}" for value in self.values]
        if truth_values(list(self.values)):
            return [self.name]
        return [f"{self.name}={self.values[1]}"]


def encode(
    table: Table, features: Sequence[Feature], notes: list[str], *, as_sparse: bool | None = None
) -> Any:
    """X from this table, or from another that has the features by name.

    By default it is sparse if the table is, or if its one-hot blocks would be huge. With
    free text it never is.
    """
    positions = [table.find(feature.name) for feature in features]
    lacking = [f.name for f, at in zip(features, positions, strict=True) if at is None]
    has_text = any(feature.text for feature in features)
    if lacking and (not table.omits_zeros or has_text or len(lacking) == len(features)):
        more = f", and {len(lacking) - 1:,} more" if len(lacking) > 1 else ""
        raise InputError(f"It lacks the feature {lacking[0]!r:.60}{more}. {table.listing()}")
    widths = [1 if feature.values is None else len(feature.names) for feature in features]
    if has_text:
        as_sparse = False
        room = OBJECT_SIZE * sum(widths) * len(table)
        within("cells", room, f"With text, a cell counts as {OBJECT_SIZE}, and so it")
    elif as_sparse is None:
        wide_cells = len(table) * sum(width for width in widths if width > WIDE)
        as_sparse = sparse.issparse(table.cells) or wide_cells > MOST_WIDE_CELLS
    within("columns", sum(widths), "Coded one-hot, it")
    if not as_sparse:
        within("cells", sum(widths) * len(table), "Coded one-hot, it")

    def shift(index: int) -> int | None:
        """How far a feature's column is from its index, or None if it must be recoded.

        Neighbours with the same shift are then copied as one block.
        """
        at = positions[index]
        if at is None or not _can_be_copied(table.columns[at], features[index]):
            return None
        return at - index

    blocks = []
    for offset, group in groupby(range(len(features)), shift):
        run = list(group)
        if offset is None:
            blocks += [_recoded(table, features[i], positions[i], as_sparse, notes) for i in run]
        else:
            blocks.append(table.cells[:, offset + run[0] : offset + run[-1] + 1])
    if not as_sparse:
        dense = [block.toarray() if sparse.issparse(block) else block for block in blocks]
        return dense[0] if len(dense) == 1 else np.hstack(dense)  # one run needs no copy
    X = sparse.csr_array(sparse.hstack(list(map(sparse.csc_array, blocks)), format="csc"))
    # scikit-learn's liblinear and SVMs take no other index type.
    return sparse.csr_array(
        (X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32)), X.shape
    )


def _can_be_copied(column: Column, feature: Feature) -> bool:
    """Whether the column's cells are already the feature's one column of X."""
    if feature.text or column.problem or feature.unit != column.unit:
        return False
    if feature.values is None:
        return column.values is None
    return len(feature.values) == 2 and list(feature.values) == column.values


def _recoded(
    table: Table, feature: Feature, at: int | None, as_sparse: bool, notes: list[str]
) -> Any:
    if at is None:
        return sparse.csc_array((len(table), len(feature.names)))
    if feature.text:
        return text_cells(table, at)
    if feature.values is None:
        numbers, unit = as_numbers(table, at)
        if feature.unit and unit and not same_unit(feature.unit, unit):
            raise InputError(
                f"Column {feature.name!r:.60} is in {unit.strip()}, and in training it was "
                f"in {feature.unit.strip()}."
            )
        return numbers[:, None]
    codes = _category_codes(table, at, feature.values, notes)
    count = len(feature.values)
    # NaN all across a wide block would fill it, so there the first column alone marks a gap.
    return _one_hot(codes, count, 1 if as_sparse and count > WIDE else count)


def _category_codes(table: Table, at: int, values: tuple[str, ...], notes: list[str]) -> Any:
    """Each row's index into `values`; -1 if it is missing, or is none of them."""
    # An exact match counts most, so it is entered last.
    known = {_loosely(value): code for code, value in enumerate(values)}
    known.update({canonical(value): code for code, value in enumerate(values)})
    known.update({value: code for code, value in enumerate(values)})
    texts, codes = table.written(at)
    given = np.unique(codes[~np.isnan(table.numbers(at))]).tolist()
    words = [texts[code] for code in given]
    truths = truth_values(words)
    if truths and truth_values(list(values)) == [0, 1]:  # such as yes here, and 1 in training
        known.update(zip(words, truths, strict=True))
    found = [known.get(text, -1) for text in texts]
    for code, word in zip(given, words, strict=True):
        forms = (word, canonical(word), _loosely(word))
        found[code] = next((known[form] for form in forms if form in known), -1)
    if new := [texts[code] for code in given if found[code] < 0]:
        notes.append(
            f"Column {table.columns[at].name!r:.60} has {len(new):,} value(s) that training did "
            f"not, such as {new[0]!r:.40}. They count as missing."
        )
    return np.array(found)[codes]


def _loosely(text: str) -> str:
    """As `usual_spellings` compares them."""
    return canonical(text).removesuffix(".")


def _one_hot(codes: Any, count: int, gap_width: int) -> Any:
    """A missing value is NaN in the first `gap_width` columns."""
    given = np.flatnonzero(codes >= 0)
    missing = np.flatnonzero(codes < 0)
    within("cells", len(missing) * gap_width, "Coded one-hot, it")
    rows = np.concatenate([given, np.repeat(missing, gap_width)])
    columns = np.concatenate([codes[given], np.tile(np.arange(gap_width), len(missing))])
    cells = np.concatenate([np.ones(len(given)), np.full(len(missing) * gap_width, np.nan)])
    block = sparse.csc_array((cells, (rows, columns)), (len(codes), count))
    return block[:, 1:] if count == 2 else block


def decode(X: Any, features: Sequence[Feature]) -> pd.DataFrame:
    """The features under their own names and values again, for a model that does its own coding."""
    within("cells", X.shape[0] * X.shape[1])
    cells = X.toarray() if sparse.issparse(X) else X
    columns = {}
    start = 0
    for feature in features:
        end = start + len(feature.names)
        columns[feature.name] = _decoded(cells[:, start:end], feature)
        start = end
    return pd.DataFrame(columns)


def _decoded(block: Any, feature: Feature) -> Any:
    if feature.text:
        return list(map(str, block[:, 0]))
    block = block.astype(np.float64, copy=False)
    first = block[:, 0]
    if feature.values is None:
        return first
    codes = np.nan_to_num(first) if len(feature.values) == 2 else block.argmax(axis=1)
    values = np.array(feature.values)[codes.astype(int)]
    return pd.Series(values).where(~np.isnan(first))
