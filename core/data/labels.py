"""A table's label columns as Y."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data.label_choice import LabelChoice
from core.data.limits import within
from core.data.table import Table, canonical, truth_values
from core.data.tags import read_tags
from core.errors import InputError

Spellings = dict[int, str]
"""How the file writes a two-valued label's 0 and 1."""


def read_labels(
    table: Table, choice: LabelChoice, notes: list[str]
) -> tuple[list[str], NDArray[Any], list[Spellings]]:
    """Two-valued labels become 0 and 1; classes keep their values. What is missing is NaN."""
    if choice.tags:
        names, Y = read_tags(table, choice.positions[0], notes)
        return names, Y, [{} for _ in names]
    within("labels", len(choice.positions))
    within("cells", len(table) * len(choice.positions), "Its table of labels")
    columns, spellings = zip(*(_label(table, at, notes) for at in choice.positions), strict=True)
    kind = np.result_type(*{column.dtype for column in columns})
    names = [table.columns[at].name for at in choice.positions]
    return names, np.stack(columns, axis=1, dtype=kind), list(spellings)


def _label(table: Table, position: int, notes: list[str]) -> tuple[NDArray[Any], Spellings]:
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
    if truths is None:
        _check_classes(what, texts, codes, notes)
    kind = object if any(isinstance(value, str) for value in values) else np.int64
    if (codes < 0).any():
        values, kind = [*values, np.nan], object if kind is object else np.float64
    return np.array(values, dtype=kind)[codes], spellings


def _check_classes(what: str, texts: list[str], codes: NDArray[np.intp], notes: list[str]) -> None:
    """One slip would turn a two-valued label into three classes, so these never pass unseen."""
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    ranked = [int(at) for at in np.argsort(-counts, kind="stable") if counts[at]]
    usual, others = [texts[at] for at in ranked[:2]], ranked[2:]
    if not others or not truth_values(usual):
        return
    if usual[0].isalpha() and counts[others].sum() <= 1 + counts.sum() / 50:
        raise InputError(
            f"{what} is {usual[0]} or {usual[1]}, but {texts[others[0]]!r:.40} in row "
            f"{int((codes == others[0]).argmax()) + 1:,} of the data."
        )
    listed = ", ".join(f"{texts[at]:.20} ({counts[at]:,} rows)" for at in ranked[:8])
    notes.append(f"{what} has {len(ranked)} classes: {listed}.")
