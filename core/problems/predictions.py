"""One table of predictions, for the command and the app.

`Schema.of(data)` says how to read rows and write labels. In `new_rows.py`, `rows_in` takes a
data set's own rows, `read_rows` a new file's, and `read_given` the labels that such a file has.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from core.chains.estimators.chain import ProbabilisticClassifierChain, infer_rows
from core.problems.new_rows import Rows, label_values
from core.problems.schema import Schema
from core.progress import Progress, silent
from core.spreadsheet import csv_text, xlsx_bytes

_FIXED = ("row", "probability", "proven_optimal")


@dataclass(frozen=True, eq=False)
class Predictions:
    """`frame` has `row`, identifiers, texts, labels, `probability` and `proven_optimal`.

    Then come the predicted tags, if the labels were tags; and a note, if nothing fits some row.
    """

    frame: pd.DataFrame
    labels: list[str]
    """The labels' columns in it. One whose name was taken has "(label)" after that."""
    tags: str | None
    """The column of predicted tags, if it has one."""
    unfit: dict[int, str]
    """By `row`, why nothing fits it. Its labels are None, and its probability is 0."""

    def csv(self) -> bytes:
        return csv_text(list(self.frame.columns), self._lines()).encode()

    def xlsx(self) -> bytes:
        return xlsx_bytes(list(self.frame.columns), self._lines())

    def _lines(self) -> Iterable[Sequence[object]]:
        return zip(*(cells.tolist() for _, cells in self.frame.items()), strict=True)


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
    columns: dict[str, Any] = {"row": list(rows.numbers)}

    def add(name: str, kind: str, cells: list[Any]) -> str:
        while name in columns or name in _FIXED:
            name = f"{name} ({kind})"
        columns[name] = pd.Series(cells, dtype=object)
        return name

    for name, cells in rows.shown.items():
        if name != "row":
            add(name, "input", cells)
    labels = []
    for (name, own), column in zip(words.items(), values.T, strict=True):
        written = {value: _number_or_word(word) for value, word in own.items()}
        labels.append(add(name, "label", list(map(written.get, column.tolist()))))
    columns |= {"probability": found.probability, "proven_optimal": found.proven_optimal}
    tags = None
    if schema.tags is not None:
        names = pd.Index(words)
        tags = add(schema.tags, "predicted", ["; ".join(names[row == 1]) for row in values])
    if unfit := found.unanswered:
        add("note", "why", [unfit.get(row, "") for row in range(len(values))])
    by_number = {rows.numbers[row]: why for row, why in sorted(unfit.items())}
    return Predictions(pd.DataFrame(columns), labels, tags, by_number)


def _number_or_word(word: Any) -> Any:
    """A spreadsheet could not add up 0s and 1s that were stored as text."""
    return int(word) if isinstance(word, str) and re.fullmatch("0|-?[1-9]", word) else word
