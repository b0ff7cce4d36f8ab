"""Columns of free text. They stay text in X, so that words are learnt from training rows alone."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data.tables.aside import FREE_TEXT, is_wordy
from core.data.tables.label_choice import LabelChoice, no_such_column
from core.data.tables.table import Table
from core.errors import InputError


class Text(str):
    """A cell of free text. `free_text` tells a chain to use its words, not to see a category."""

    __slots__ = ()
    free_text = True


def text_cells(table: Table, position: int) -> NDArray[Any]:
    """One column of X. A missing text is an empty one."""
    texts, codes = table.written(position)
    cells: NDArray[Any] = np.fromiter(map(Text, texts), object, len(texts))[codes, None]
    return cells


def text_proposal(table: Table, choice: LabelChoice) -> list[str]:
    """The columns that look like free text and are no labels, for a person to confirm."""
    return [
        column.name
        for at, column in enumerate(table.columns)
        if column.aside == FREE_TEXT
        and at not in choice.positions
        and is_wordy(column.values or [])
    ]


def text_positions(table: Table, choice: LabelChoice, notes: list[str]) -> set[int]:
    """Where the columns of `choice.text` stand."""
    found = set()
    for name in choice.text:
        if (at := table.find(name)) is None:
            if not choice.shared:
                raise no_such_column(table, name, "The text is to be in")
            notes.append(f"It has no column {name!r:.60} to take text from.")
        elif at in choice.positions:
            raise InputError(f"Column {name!r:.60} cannot be both a label and the text.")
        elif not any(map(str.strip, table.written(at)[0])):
            raise InputError(f"Column {name!r:.60} is empty, so it has no words to learn from.")
        else:
            found.add(at)
    return found


def text_offer(table: Table, choice: LabelChoice, taken: set[int]) -> list[str]:
    """A sentence on the free text that was set aside, if there is any."""
    names = [name for name in text_proposal(table, choice) if table.find(name) not in taken]
    which = " or ".join(f"{name!r:.40}" for name in names[:3])
    offer = f"The words in {which} can be used as features (--text COLUMN; in Python, text=)."
    return [offer] if names else []
