"""A grid's header: the row that the user chose, or else the one that is proposed."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from core.data.formats.grid import Grid, Positions
from core.data.formats.layout import NO_HEADER, Header, HeaderInDoubtError
from core.errors import UndecidedError

HEADER_OPTION = "(--header N; in Python, header=)"


def find_header(
    grid: Grid, rows: Positions, chosen: int | None, propose: Callable[[], Header]
) -> Header:
    """Among `rows`. `chosen` is its number in the file, or 0 for none."""
    if chosen == 0:
        return NO_HEADER
    if chosen is not None:
        row = _row_numbered(grid, rows, chosen)
        with suppress(HeaderInDoubtError):
            proposed = propose()
            if proposed.naming == row:  # a row of units may still follow
                return proposed
        return Header.at(row)
    try:
        return propose()
    except HeaderInDoubtError as doubt:
        row = rows[doubt.row]
        [cells] = grid.cells(rows[[doubt.row]])
        raise UndecidedError(
            f"{grid.place(row).capitalize()}, {', '.join(cells)!r:.60}, may be the header or a row "
            f"of data. Choose {grid.numbers[row]} as the header row, or 0 for none {HEADER_OPTION}."
        ) from None


def _row_numbered(grid: Grid, rows: Positions, number: int) -> int:
    found = np.flatnonzero(np.asarray(grid.numbers)[rows] == number)
    if not len(found):
        raise UndecidedError(
            f"The header cannot be {grid.noun} {number:,}, as no row with cells starts there."
        )
    return int(found[0])
