"""A sheet or a delimited file as columns of text, before any row is called a header."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.data.formats.layout import Cells
from core.data.tables.table import Texts

Positions = NDArray[np.intp]
"""Rows of a grid, counted from 0 and in ascending order."""


@dataclass
class Grid:
    columns: list[Texts]
    """If a row has more cells than there are columns, the last column has all the rest."""
    numbers: Sequence[int]
    """Each row's number in the file."""
    noun: str
    """What the file calls a row: "line" or "row"."""
    uneven: Mapping[int, Cells] = field(default_factory=dict)
    """By position, the cells of each row that has more or fewer than there are columns."""
    spans: Mapping[int, int] = field(default_factory=dict)
    """For each row that takes several lines, its number and how many lines it takes."""
    values: list[NDArray[Any]] | None = None
    """A workbook's columns again, with its numbers and dates as such."""

    @property
    def rows(self) -> Positions:
        return np.arange(len(self.numbers))

    def after_gap(self, row: int, above: int) -> bool:
        """Whether the file has a line or more between these two rows."""
        next_number = self.numbers[above] + self.spans.get(self.numbers[above], 1)
        return self.numbers[row] > next_number

    def place(self, row: int) -> str:
        return f"{self.noun} {self.numbers[row]:,}"

    def column(self, position: int, rows: Positions) -> Texts:
        column = self.columns[position]
        if not len(rows):
            return column[:0]
        span = column[rows[0] : rows[-1] + 1]
        if len(span) == len(rows):  # most often they are one run, which needs no copy
            return span
        return span.take(rows - rows[0])

    def widths(self, rows: Positions) -> NDArray[np.intp]:
        """How many cells each of these rows has in the file."""
        widths = np.full(len(self.numbers), len(self.columns))
        for row, cells in self.uneven.items():
            widths[row] = len(cells)
        return widths[rows]

    def cells(self, rows: Positions) -> list[Cells]:
        """Each of these rows, cut or filled with empty cells to its width in the file."""
        columns = [self.column(at, rows).to_pylist() for at in range(len(self.columns))]
        found = []
        for cells, width in zip(zip(*columns, strict=True), self.widths(rows), strict=True):
            padding = [""] * (width - len(cells))
            found.append([*cells[:width], *padding])
        return found

    def holding(
        self, rows: Positions, wanted: Sequence[Sequence[str]], start: int = 0
    ) -> Positions:
        """Those of `rows` that have one of `wanted[n]` in the column `start + n`, for every n."""
        for at, texts in zip(range(start, len(self.columns)), wanted, strict=False):
            if not len(rows):
                break
            cells = pc.utf8_trim_whitespace(self.column(at, rows))
            rows = rows[np.asarray(pc.is_in(cells, pa.array(texts)))]
        return rows

    def blank(self, rows: Positions, marks: Sequence[str] = ("",), start: int = 0) -> Positions:
        """Those of `rows` that have nothing but `marks`, from the column `start` on."""
        return self.holding(rows, [marks] * len(self.columns), start)
