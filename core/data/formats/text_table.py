"""A small table whose cells all stay text, such as a list of people."""

import numpy as np

from core.data.formats.grid import Grid
from core.data.formats.header import find_header
from core.data.formats.layout import LOOKED_AT, Cells, Header, IsName, proposed_optional_header
from core.errors import InputError


class TextTable:
    """`rows` has each row that is not blank under its place, such as "line 3"."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._filled = np.setdiff1d(grid.rows, grid.blank(grid.rows))
        if not len(self._filled):
            raise InputError("It is empty.")
        self.rows: dict[str, Cells] = {
            grid.place(row): grid.uneven.get(row, cells)
            for row, cells in zip(self._filled, grid.cells(self._filled), strict=True)
        }

    def header_row(self, chosen: int | None, is_name: IsName) -> int | None:
        """Its index among `rows`, if there is one. `chosen` is its number, or 0 for none."""

        def propose() -> Header:
            start = list(self.rows.values())[:LOOKED_AT]
            return proposed_optional_header(start, is_name, self._is_first_set_apart())

        return find_header(self._grid, self._filled, chosen, propose).naming

    def _is_first_set_apart(self) -> bool:
        if len(self._filled) < 3:
            return False
        first, second, third = self._filled[:3]
        return self._grid.after_gap(second, first) and not self._grid.after_gap(third, second)
