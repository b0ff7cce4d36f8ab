"""One table of predictions, for the command and the app.

`Schema.of(data)` says how to read rows and write labels. In `new_rows.py`, `rows_in` takes a
data set's own rows, `read_rows` a new file's, and `read_given` the labels that such a file has.
"""

import datetime
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from core.chains.estimators.answering import Inference
from core.chains.estimators.chain import ProbabilisticClassifierChain, infer_rows
from core.errors import InputError
from core.predicting.new_rows import Rows, label_values
from core.predicting.schema import Schema
from core.progress import Progress, silent
from core.spreadsheet import check_sheet, csv_text, xlsx_bytes

_FIXED = ("row", "probability", "proven_optimal")

Columns = dict[str, list[Any]]


@dataclass(frozen=True, eq=False)
class Predictions:
    """`frame` has `row`, the file's own columns, the labels, `probability` and `proven_optimal`.

    Then come the predicted tags, if the labels were tags; and a note, if nothing fits some row.
    """

    frame: pd.DataFrame
    found: Inference
    """The same answers in the chain's own values."""
    unfit: dict[int, str]
    """By `row`, why nothing fits it. Its labels are None, and its probability is 0."""

    def csv(self) -> bytes:
        return csv_text(list(self.frame.columns), self._lines(), marked=True).encode()

    def xlsx(self) -> bytes:
        return xlsx_bytes(list(self.frame.columns), self._lines())

    @cached_property
    def why_no_xlsx(self) -> str | None:
        try:
            check_sheet(list(self.frame.columns), self._lines())
        except InputError as error:
            return str(error)
        return None

    def _lines(self) -> list[Sequence[object]]:
        return list(zip(*(cells.tolist() for _, cells in self.frame.items()), strict=True))


def predict(
    chain: ProbabilisticClassifierChain,
    schema: Schema,
    rows: Rows,
    given: Any = None,
    rules: str | Sequence[str] = (),
    progress: Progress = silent,
) -> Predictions:
    """`given` has a line for each of `rows`: from `read_given`, or those rows of the chain's Y."""
    words = label_values(chain, schema)
    spellings = [schema.labels.get(name, {}) for name in words]
    found = infer_rows(chain, rows.X, progress, given, rules, spellings)
    progress(1, "")
    values = found.labels.reshape(len(rows.numbers), -1)

    ours: dict[str, Any] = {}
    for (name, own), column in zip(words.items(), values.T, strict=True):
        written = {value: _number_or_word(word) for value, word in own.items()}
        heading = _unused_name(name, "label", {*_FIXED, *words}) if name in _FIXED else name
        ours[heading] = _column(list(map(written.get, column.tolist())))
    ours["probability"] = found.probability
    ours["proven_optimal"] = found.proven_optimal
    if schema.tags is not None:
        names = pd.Index(words)
        tags = ["; ".join(names[row == 1]) for row in values]
        ours[_unused_name(schema.tags, "predicted", {*_FIXED, *ours})] = _column(tags)

    theirs = _own_columns(rows.shown, {*_FIXED, *ours})
    columns = {"row": list(rows.numbers), **theirs, **ours}
    unfit = found.unanswered
    if unfit:
        notes = [unfit.get(row, "") for row in range(len(values))]
        columns[_unused_name("note", "why", columns)] = _column(notes)
    by_number = {rows.numbers[row]: why for row, why in sorted(unfit.items())}
    return Predictions(pd.DataFrame(columns), found, by_number)


def _own_columns(shown: Columns, ours: set[str]) -> dict[str, Any]:
    """A column of the file is renamed if one of ours has its name, as programs look for ours."""
    columns = {}
    taken = {*ours, *shown}
    for name, cells in shown.items():
        heading = name
        if name in ours:
            if name not in _FIXED and all(cell is None or cell == "" for cell in cells):
                continue  # a label's column that waits to be filled in
            heading = _unused_name(name, "input", taken)
            taken.add(heading)
        columns[heading] = _column(_without_midnights(cells))
    return columns


def _unused_name(name: str, kind: str, taken: Container[str]) -> str:
    while name in taken:
        name = f"{name} ({kind})"
    return name


def _column(cells: list[Any]) -> "pd.Series[Any]":
    """Left to itself, pandas would turn whole numbers with a gap among them into floats."""
    return pd.Series(cells, dtype=object)


def _without_midnights(cells: list[Any]) -> list[Any]:
    """A workbook stores a date as that day's midnight."""
    moments = [cell for cell in cells if isinstance(cell, datetime.datetime)]
    if any(moment.tzinfo or moment.time() != datetime.time() for moment in moments):
        return cells
    return [cell.date() if isinstance(cell, datetime.datetime) else cell for cell in cells]


def _number_or_word(word: Any) -> Any:
    """A spreadsheet could not add up 0s and 1s that were stored as text."""
    return int(word) if isinstance(word, str) and re.fullmatch("0|-?[1-9]", word) else word
