"""Rows to predict for: their features, what tells them apart, and the labels that they have."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import _safe_indexing

from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.chains.estimators.label_model import labels_of
from core.data.dataset import Dataset
from core.data.tables.aside import FREE_TEXT
from core.data.tables.cells import MISSING
from core.data.tables.features import decode, encode
from core.data.tables.labels import Spellings
from core.data.tables.table import Column, Table
from core.data.tables.tags import read_tags
from core.data.tables.truths import canonical, label_truths
from core.errors import InputError
from core.predicting.schema import Schema


@dataclass(frozen=True, eq=False)
class Rows:
    X: Any
    """The features, in the form that the chain takes."""
    numbers: Sequence[int]
    """Where each stands in its file, from 0."""
    shown: dict[str, list[Any]]
    """By column: a spreadsheet's own cells, unchanged; or else their identifiers and texts."""


def rows_in(data: Dataset, numbers: Iterable[int], X: Any = None) -> Rows:
    """Some of a data set's own rows. Give `X` if the chain takes another than `data.X`."""
    rows = [int(row) for row in numbers]
    shown = {}
    if data.table is not None:
        shown = own_columns(data.table, Schema.of(data), rows)
    else:
        if data.identifiers is not None:
            shown[str(data.identifiers.name)] = data.identifiers.iloc[rows].tolist()
        for at in data.text_columns:
            shown[data.feature_names[at]] = list(map(str, data.X[rows, at]))
    return Rows(_safe_indexing(data.X if X is None else X, rows), rows, shown)


def read_rows(table: Table, schema: Schema, notes: list[str]) -> Rows:
    """A new file's rows. Its columns and nominal values are matched by name."""
    notes += table.notes
    X = encode(schema.as_in_training(table), schema.features, notes, as_sparse=schema.sparse)
    if table.omits_zeros:
        known = {*schema.labels, *(feature.name for feature in schema.features)}
        if new := [c.name for c in table.columns if c.name not in known and "label" not in c.name]:
            notes.append(f"Training had no {new[0]}. Do both files count from the same index?")
    return Rows(X, range(len(table)), own_columns(table, schema, range(len(table))))


def own_columns(table: Table, schema: Schema, rows: Sequence[int]) -> dict[str, list[Any]]:
    """The file's columns that go beside its predictions.

    ARFF and svmlight files may have thousands, so of those only identifiers and texts are kept.
    """
    named = set(map(table.find, [*schema.identifiers, *schema.texts]))
    return {
        column.name: table.own(at, rows)
        for at, column in enumerate(table.columns)
        if table.is_spreadsheet or at in named
    }


def as_table(data: Dataset) -> Table:
    """A data set's features, to be read as a new file's are."""
    frame = decode(data.X, data.features)
    columns, cells = [], []
    for feature in data.features:
        if feature.values is None and not feature.text:
            columns.append(Column(feature.name, unit=feature.unit))
            cells.append(frame[feature.name].to_numpy())
        else:
            codes, values = pd.factorize(frame[feature.name])
            columns.append(Column(feature.name, list(values), FREE_TEXT if feature.text else None))
            cells.append(np.where(codes < 0, np.nan, codes))
    return Table(columns, np.array(cells).T)


def label_cells(table: Table, schema: Schema) -> int:
    """How many label cells of a new file are filled in. Whatever they hold is not read."""
    table = schema.as_in_training(table)
    tags = _tags_column(table, schema)
    if tags is not None:
        return int(_filled(table, tags).sum())
    return sum(int(_filled(table, at).sum()) for at in _label_columns(table, schema).values())


def read_given(
    table: Table, schema: Schema, chain: ProbabilisticClassifierChain, notes: list[str]
) -> NDArray[Any]:
    """The label cells of a new file, shaped like the chain's Y and with None where unknown.

    A blank is unknown. In a column of tags, those listed are on, and the others unknown.
    """
    table = schema.as_in_training(table)
    labels = label_values(chain, schema)
    given = np.full((len(table), len(labels)), None)
    tags = _tags_column(table, schema)
    if tags is not None:
        given[_listed(table, tags, list(labels), notes)] = 1
        return given
    columns = _label_columns(table, schema)
    for cells, (name, words) in zip(given.T, labels.items(), strict=True):
        if name not in columns:
            continue
        at = columns[name]
        texts, codes = table.written(at)
        codes = np.where(_filled(table, at), codes, -1)
        for code in np.unique(codes[codes >= 0]):
            text = texts[code]
            value = value_of(text, words)
            if value is None:
                raise InputError(
                    f"The label {name!r:.60} is {text!r:.40} in row "
                    f"{int((codes == code).argmax()) + 1:,} of the data, and in training it was "
                    f"one of {list(words.values())!r:.200}. Mend that cell, or leave it empty."
                )
            cells[codes == code] = value
    return given


def label_values(chain: ProbabilisticClassifierChain, schema: Schema) -> dict[str, dict[Any, Any]]:
    """For each of the chain's labels, its values and how the training data wrote them."""
    known = labels_of(chain)
    found = {}
    for name, classes in zip(known.names or schema.labels, known.classes, strict=True):
        # scikit-learn's chain has 0.0 and 1.0 for a Y of floats.
        own = {v: int(v) if isinstance(v, float) else v for v in classes.tolist()}
        spellings: Spellings = schema.labels.get(name, {})
        if set(own) <= {0, 1}:
            # A label that never varied in training has another value all the same.
            own = {0: 0, 1: 1, **own, **spellings}
        found[name] = own
    return found


def value_of(text: str, words: dict[Any, Any]) -> Any:
    """The value that `text` names, perhaps by another word for yes or no; or else None."""
    written = {str(word): value for value, word in words.items() if word != ""}
    alike = {canonical(word): value for word, value in written.items()}
    value = written.get(text, alike.get(canonical(text)))
    if value is not None:
        return value
    truths = label_truths(list(written))
    truth = label_truths([text])
    if not (truths and truth):
        return None
    by_truth = dict(zip(truths, written.values(), strict=True))
    blank = next((value for value, word in words.items() if word == ""), None)
    return by_truth.get(truth[0], blank)


def _tags_column(table: Table, schema: Schema) -> int | None:
    return None if schema.tags is None else table.find(schema.tags)


def _label_columns(table: Table, schema: Schema) -> dict[str, int]:
    """A tag may have the name of a feature, whose column is then not its own."""
    others = [*schema.identifiers, *(feature.name for feature in schema.features)]
    taken = {None, *map(table.find, others)}
    found = {name: table.find(name) for name in schema.labels}
    return {name: at for name, at in found.items() if at is not None and at not in taken}


def _filled(table: Table, position: int) -> NDArray[np.bool_]:
    """Which cells are filled in. An svmlight file lists only a row's 1s, so 0 is a blank."""
    numbers = table.numbers(position)
    filled: NDArray[np.bool_] = numbers > 0 if table.omits_zeros else ~np.isnan(numbers)
    return filled


def _listed(table: Table, position: int, names: list[str], notes: list[str]) -> NDArray[np.bool_]:
    """For each row and label, whether the row's cell of tags lists it."""
    places = {name.casefold(): at for at, name in enumerate(names)}
    places.update({name: at for at, name in enumerate(names)})  # the exact spelling wins
    if not any(text.lower() not in (*MISSING, "[]") for text in table.written(position)[0]):
        return np.zeros((len(table), len(names)), bool)
    tags, Y, _ = read_tags(table, position, notes, known=names)
    listed = np.zeros((len(table), len(names)), bool)
    new = []
    for tag, rows in zip(tags, Y.T, strict=True):
        at = places.get(tag, places.get(tag.casefold()))
        if at is None:
            new.append(tag)
        else:
            listed[:, at] |= rows == 1
    if new:
        notes.append(
            f"Column {table.columns[position].name!r:.60} has {len(new):,} tag(s) that training "
            f"did not, such as {new[0]!r:.40}. They are left out."
        )
    return listed
