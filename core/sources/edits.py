"""Changes to one row's features, and how a link spells them: `0:12.5,2:7,3:"a text"`."""

import math
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import numpy as np

from core.errors import InputError

if TYPE_CHECKING:
    from core.data.dataset import Dataset

MOST_EDITS = 200
LARGEST = 1e15
LONGEST_TEXT = 2_000  # characters, which a link has to hold
_EDIT = re.compile(r"([0-9]{1,6}):([-+.0-9e]{1,30})")
_TYPED = re.compile(r'([0-9]{1,6}):"([^\ud800-\udfff]*)"')

Edits = dict[int, float | str]


def parse_edits(text: str) -> Edits:
    """By each feature's position, its new number or text, or the index of its new nominal value.

    In a text, a comma is written %2C and a per cent sign %25.
    """
    edits: Edits = {}
    for part in text.split(",") if text else ():
        if typed := _TYPED.fullmatch(part):
            words = unquote(typed[2])
            if len(words) > LONGEST_TEXT:
                raise InputError(f"A typed text has at most {LONGEST_TEXT:,} characters.")
            edits[int(typed[1])] = words
            continue
        found = _EDIT.fullmatch(part)
        try:
            value = float(found[2]) if found else math.nan
        except ValueError:
            value = math.nan
        if found is None or not abs(value) <= LARGEST:
            raise InputError(
                f"A change is a feature’s position and a number of up to 15 digits, as in 0:12.5, "
                f"or a text in double quotes; not {part!r:.40}."
            )
        edits[int(found[1])] = value
    if len(edits) > MOST_EDITS:
        raise InputError(f"At most {MOST_EDITS} features of a row can be changed.")
    return edits


def cells_of(data: "Dataset", row: int) -> Any:
    """A dense copy of one row of X."""
    cells = data.X[[row]]
    cells = np.ravel(cells.toarray() if hasattr(cells, "toarray") else cells)
    return cells.astype(object if data.text_columns else np.float64)


def edited_cells(data: "Dataset", row: int, edits: Edits) -> Any:
    cells = cells_of(data, row)
    for position, value in edits.items():
        if position >= len(data.features):
            last = len(data.features) - 1
            raise InputError(f"{data.name} has features 0 to {last}, and no {position}.")
        feature = data.features[position]
        columns = data.feature_columns[position]
        if feature.text != isinstance(value, str):
            takes = "a text in double quotes" if feature.text else "a number"
            raise InputError(f"A change to {feature.name!r:.60} is {takes}, not {value!r:.40}.")
        if feature.values is None or isinstance(value, str):
            cells[columns] = value
        elif value % 1 == 0 and 0 <= value < len(feature.values):
            one_hot = np.arange(len(feature.values)) == value
            cells[columns] = one_hot[1:] if len(one_hot) == 2 else one_hot  # two share a column
        else:
            last = len(feature.values) - 1
            raise InputError(f"{feature.name!r:.60} has the values 0 to {last}, and no {value:g}.")
    return cells
