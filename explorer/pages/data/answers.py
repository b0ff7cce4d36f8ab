"""The chain's answers for many rows, as a file and in words for the page."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.chains.estimators.label_model import labels_of
from core.data.dataset import Dataset
from core.data.formats.reading import about
from core.data.tables.table import Table
from core.data.tables.truths import label_truths
from core.fitting.split import unlabelled_rows
from core.predicting.new_rows import (
    Rows,
    label_cells,
    label_values,
    own_columns,
    read_given,
    rows_in,
)
from core.predicting.predictions import Predictions, predict
from core.predicting.schema import Schema
from core.progress import Progress
from core.sources.fitted import FittedProblem
from core.sources.kinds.data_set import DataSource
from core.sources.questions import spell_given
from explorer.widgets import library
from explorer.widgets.cache import remembered
from explorer.widgets.fits import fitted

HELD_OUT, UNLABELLED = "held-out", "unlabelled"
NO_LABEL = "(none)"

Words = dict[str, dict[Any, str]]
"""For each label, what the page says for each of its values: nothing, if it is off."""


@dataclass(frozen=True)
class Question:
    source: DataSource
    rows: str
    """HELD_OUT, UNLABELLED, or the name of an upload of new rows."""
    rules: str = ""
    use_known: bool = False


@dataclass(frozen=True, eq=False)
class Answers:
    """The lists have an entry for each row of the file."""

    file: Predictions
    inputs: dict[str, list[str]]
    """The columns of identifiers and texts."""
    predicted: list[str]
    truth: list[str] | None
    """Empty for a row that lacks a label; None if all do."""
    right: list[bool]
    given: list[str]
    """The known labels, as a link spells them."""
    notes: list[str]


def known_cells(question: Question) -> int:
    """How many label cells the rows have. Those of held-out rows are the truth, so none counts."""
    name = question.source.name
    if question.rows == HELD_OUT:
        return 0
    if question.rows == UNLABELLED:
        data = library.dataset(name)
        return int(pd.notna(np.delete(data.Y, data.labelled, axis=0)).sum())
    return label_cells(_table(name), Schema.of(library.dataset(name)))


def answers(question: Question) -> Answers:
    name = question.source.name
    table, schema = (
        _table(name) if question.rows == name else None,
        Schema.of(library.dataset(name)),
    )
    first = None if question.rows == HELD_OUT else unlabelled_rows(library.dataset(name))[0]
    problem = fitted(question.source, row=first)
    assert isinstance(problem, FittedProblem)
    return remembered(
        question, lambda progress: _answers(question, problem, schema, table, progress), "large"
    )


def _table(name: str) -> Table:
    return remembered(("table", name), lambda _: library.new_rows(name), "data")


def _answers(
    question: Question,
    problem: FittedProblem,
    schema: Schema,
    table: Table | None,
    progress: Progress,
) -> Answers:
    data, chain, notes = problem.data, _exact(problem), list[str]()
    if table is not None:
        rows = rows_in(data, range(len(table)), problem.X)
        rows = replace(rows, shown=own_columns(table, schema, rows.numbers))
    elif question.rows == UNLABELLED:
        rows = rows_in(data, unlabelled_rows(data), problem.X)
    else:
        rows = rows_in(data, problem.held_out, problem.X)
    Y, given = problem.Y[list(rows.numbers)], None
    if question.use_known:
        with about(data.name):
            given = Y if table is None else read_given(table, schema, chain, notes)
    file = predict(chain, schema, rows, given, question.rules, progress)

    values = label_values(chain, schema)
    words = {name: _words(name, own) for name, own in values.items()}
    found = _predicted(file)
    true: list[list[Any] | None] = [None if pd.isna(y).any() else y.tolist() for y in Y]
    predicted = [_spoken(words, row) for row in found]
    truth = [_spoken(words, row) for row in true] if any(true) else None
    right = [row is not None and row == other for row, other in zip(found, true, strict=True)]
    inputs = _inputs(rows, schema, data)
    links = [""] * len(Y) if given is None else _links(chain, given)
    return Answers(file, inputs, predicted, truth, right, links, notes)


def _inputs(rows: Rows, schema: Schema, data: Dataset) -> dict[str, list[str]]:
    """What tells the rows apart on screen. A new file may spell a column's name in another case."""
    names = [*schema.identifiers, *schema.texts]
    if data.identifiers is not None:  # which may be dates
        names.insert(0, str(data.identifiers.name))
    folded = {name.strip().casefold(): name for name in rows.shown}
    own = [name if name in rows.shown else folded.get(name.strip().casefold()) for name in names]
    return {
        name: ["" if cell is None else str(cell) for cell in rows.shown[name]]
        for name in own
        if name is not None
    }


def _exact(problem: FittedProblem) -> ProbabilisticClassifierChain:
    """A saved chain may have been set to another loss or method, which Explore does not follow."""
    chain = copy(problem.chain)
    chain.loss, chain.method = "subset", None
    if problem.budget:
        chain.max_nodes = min(chain.max_nodes, problem.budget.nodes)
    return chain


def _words(name: str, values: dict[Any, Any]) -> dict[Any, str]:
    """A label of yes and no is named if it is on. Any other is given with its value."""
    written = {value: str(word) for value, word in values.items() if word != ""}
    truths = label_truths(list(written.values())) if written else []
    if truths is None:
        found = {value: f"{name} = {word}" for value, word in written.items()}
    else:
        found = {value: name * on for value, on in zip(written, truths, strict=True)}
    return dict.fromkeys(values, "") | found


def _spoken(words: Words, row: list[Any] | None) -> str:
    """A true value that training did not have is not among the `words`."""
    if row is None:
        return ""
    said = (own.get(v, f"{name} = {v}") for (name, own), v in zip(words.items(), row, strict=True))
    return ", ".join(filter(None, said)) or NO_LABEL


def _predicted(file: Predictions) -> list[list[Any] | None]:
    lines = file.found.labels.reshape(len(file.frame), -1).tolist()
    return [None if at in file.found.unanswered else line for at, line in enumerate(lines)]


def _links(chain: ProbabilisticClassifierChain, given: Any) -> list[str]:
    places = [{v: at for at, v in enumerate(own.tolist())} for own in labels_of(chain).classes]
    return [
        spell_given({at: places[at][v] for at, v in enumerate(row) if v in places[at]})
        for row in given.tolist()
    ]
