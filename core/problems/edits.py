"""Changes to one row's features, and how a link spells them: `0:12.5,2:7`."""

import math
import re
from typing import Any

import numpy as np
from scipy import sparse

from core.data.dataset import Dataset
from core.errors import InputError

MOST_EDITS = 200
LARGEST = 1e15
_EDIT = re.compile(r"([0-9]{1,6}):([-+.0-9e]{1,30})")


def parse_edits(text: str) -> dict[int, float]:
    """By each feature's position, its new number, or the index of its new nominal value."""
    edits = {}
    for part in text.split(",") if text else ():
        found = _EDIT.fullmatch(part)
        try:
            value = float(found[2]) if found else math.nan
        except ValueError:
            value = math.nan
        if found is None or not abs(value) <= LARGEST:
            raise InputError(
                f"A change is a feature’s position and a number of up to 15 digits, as in 0:12.5; "
                f"not {part!r:.40}."
            )
        edits[int(found[1])] = value
    if len(edits) > MOST_EDITS:
        raise InputError(f"At most {MOST_EDITS} features of a row can be changed.")
    return edits


def cells_of(data: Dataset, row: int) -> Any:
    """A dense copy of one row of X."""
    cells = data.X[[row]]
    cells = np.ravel(cells.toarray() if sparse.issparse(cells) else cells)
    return cells.astype(object if data.text_columns else np.float64)


def edited_cells(data: Dataset, row: int, edits: dict[int, float]) -> Any:
    cells = cells_of(data, row)
    for position, value in edits.items():
        if position >= (count := len(data.features)):
            raise InputError(f"{data.name} has features 0 to {count - 1}, and no {position}.")
        feature, columns = data.features[position], data.feature_columns[position]
        if feature.values is None:
            cells[columns] = value
        elif value % 1 == 0 and 0 <= value < (count := len(feature.values)):
            cells[columns] = (np.arange(count) == value)[int(count == 2) :]
        else:
            last = len(feature.values) - 1
            raise InputError(f"{feature.name!r:.60} has the values 0 to {last}, and no {value:g}.")
    return cells
