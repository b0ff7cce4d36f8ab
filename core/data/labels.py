"""A table's label columns as Y."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data.label_choice import LabelChoice
from core.data.limits import within
from core.data.table import Table, canonical, truth_values
from core.errors import InputError

Spellings = dict[int, str]
"""How the file writes a two-valued label's 0 and 1."""


def read_labels(
    table: Table, choice: LabelChoice
) -> tuple[list[str], NDArray[Any], list[Spellings]]:
    """Two-valued labels become 0 and 1; classes keep their values. What is missing is NaN."""
    if choice.tags:
        names, Y = _tags(table, choice.positions[0])
        return names, Y, [{} for _ in names]
    within("labels", len(choice.positions))
    within("cells", len(table) * len(choice.positions), "Its table of labels")
    columns, spellings = zip(*(_label(table, at) for at in choice.positions), strict=True)
    kind = np.result_type(*{column.dtype for column in columns})
    names = [table.columns[at].name for at in choice.positions]
    return names, np.stack(columns, axis=1, dtype=kind), list(spellings)


def _label(table: Table, position: int) -> tuple[NDArray[Any], Spellings]:
    column = table.columns[position]
    if column.problem:
        raise InputError(column.problem)
    texts, codes = table.texts(position)
    what = f"The label {column.name!r:.60}"
    if column.aside not in (None, "empty") and len(texts) > max(2, len(table) / 2):
        raise InputError(f"{what} is {column.aside}. If it lists tags, choose it as tags:COLUMN.")
    values: list[Any] = texts
    spellings = {}
    if (truths := truth_values(texts)) is not None:
        values, spellings = truths, dict(zip(truths, texts, strict=True))
    elif all(re.fullmatch("-?[0-9]{1,15}", canonical(text)) for text in texts):
        values = [int(canonical(text)) for text in texts]
    elif column.values is None:
        fraction = next(text for text in texts if not text.lstrip("-").isdigit() or len(text) > 15)
        raise InputError(f"{what} holds quantities such as {fraction}, and a label holds classes.")
    within("classes", len(texts), what)
    _refuse_stray(what, texts, codes)
    kind = object if any(isinstance(value, str) for value in values) else np.int64
    if (codes < 0).any():
        values, kind = [*values, np.nan], object if kind is object else np.float64
    return np.array(values, dtype=kind)[codes], spellings


def _refuse_stray(what: str, texts: list[str], codes: NDArray[np.intp]) -> None:
    """One slip would turn a yes and no label into three classes."""
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    usual = [text for text, count in zip(texts, counts, strict=True) if count > 1]
    if len(texts) > 2 and len(usual) == 2 and truth_values(usual) and not usual[0][-1].isdigit():
        for stray in np.flatnonzero(counts == 1):
            raise InputError(
                f"{what} is {usual[0]} or {usual[1]}, but {texts[stray]!r:.40} in row "
                f"{int((codes == stray).argmax()) + 1:,} of the data."
            )


def _tags(table: Table, position: int) -> tuple[list[str], NDArray[Any]]:
    texts, codes = table.texts(position)
    # Spaces separate tags only where nothing else does.
    marks = [mark for mark in ";|," if any(mark in text for text in texts)]
    separator = f"[{''.join(marks)}]" if marks else r"\s+"
    sets = [
        {tag.strip(" '\"") for tag in re.split(separator, text.strip("[](){} "))} - {""}
        for text in texts
    ]
    names = sorted(set().union(*sets))
    if not names:
        raise InputError(f"The column {table.columns[position].name!r:.60} holds no tags.")
    within("labels", len(names), "Its column of tags")
    within("cells", len(table) * len(names), "Its table of labels")
    index = {name: at for at, name in enumerate(names)}
    rows = np.zeros((len(texts) + 1, len(names)), np.int64)  # the last, for an empty cell
    for row, tags in zip(rows, sets, strict=False):
        row[[index[tag] for tag in tags]] = 1
    return names, rows[codes]
