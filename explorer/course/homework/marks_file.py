"""A table of marks that is on the disk already, as cells to read and to change."""

import io
from dataclasses import dataclass
from pathlib import Path

import openpyxl
from openpyxl.cell.cell import MergedCell
from openpyxl.worksheet.worksheet import Worksheet

from core.data.formats.layout import named_row
from core.errors import InputError
from core.spreadsheet.workbook import workbook_bytes
from explorer.course.homework.marks import COLUMNS
from explorer.course.homework.tables import csv_bytes, folded, read_small_table, tidy_rows

_NEEDED = ("sheet", *COLUMNS)

Row = dict[str, str]
"""A row's cells by their headings, which are `folded`."""


@dataclass(frozen=True)
class _Place:
    """Where the marks are. Rows and columns count from 1."""

    header: int
    columns: dict[str, int]


class MarksFile:
    """A workbook is changed in place, so its formulas, colours and other sheets stay."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._is_workbook = path.suffix.lower() == ".xlsx"
        try:
            content = path.read_bytes()
            self._book = _workbook(content) if self._is_workbook else _csv_as_workbook(content)
        except Exception as error:  # a damaged workbook can raise nearly anything
            raise _no_marks(path, "it cannot be read") from error
        for sheet in self._book.worksheets:
            if place := _place_in(sheet):
                self._sheet = sheet
                self._place = place
                return
        raise _no_marks(path, f"it lacks one of the columns {', '.join(_NEEDED)}")

    def rows(self) -> dict[int, Row]:
        """Each row below the header, by its number."""
        numbers = range(self._place.header + 1, self._sheet.max_row + 1)
        columns = self._place.columns.items()
        return {
            number: {name: _text(self._sheet.cell(number, at).value) for name, at in columns}
            for number in numbers
        }

    def filled_cells(self, number: int) -> int:
        return sum(bool(_text(cell.value)) for cell in self._sheet[number])

    def free_row(self) -> int:
        """The number of the row after the last that holds anything."""
        number: int = self._sheet.max_row
        while not self.filled_cells(number):
            number -= 1
        return number + 1

    def set(self, number: int, heading: str, value: object) -> None:
        """It does nothing if the lecturer has deleted that column."""
        if heading not in self._place.columns:
            return
        cell = self._sheet.cell(number, self._place.columns[heading])
        if isinstance(cell, MergedCell):
            raise InputError(
                f"In {self._path}, the cell {cell.coordinate} is merged with another, so no mark "
                "can go into it. Split it, and mark again."
            )
        cell.value = None if value == "" else value
        if isinstance(cell.value, str):
            cell.data_type = "s"  # so that =1+1 stays text
            cell.quotePrefix = True

    def content(self) -> bytes:
        if self._is_workbook:
            return workbook_bytes(self._book)
        head, *rows = [list(map(_text, row)) for row in self._sheet.values]
        return csv_bytes(head, filter(any, rows))


def _workbook(content: bytes) -> openpyxl.Workbook:
    return openpyxl.load_workbook(io.BytesIO(content), rich_text=True)


def _csv_as_workbook(content: bytes) -> openpyxl.Workbook:
    book = openpyxl.Workbook()
    for cells in tidy_rows(read_small_table(content, [])).values():
        book.active.append(cells)
    return book


def _place_in(sheet: Worksheet) -> _Place | None:
    rows = [[folded(_text(cell)) for cell in cells] for cells in sheet.values]
    header = named_row(rows, lambda cell: cell in _NEEDED)
    if header is None or not set(_NEEDED) <= set(rows[header]):
        return None
    # Of two columns with one heading, the second is the lecturer's.
    return _Place(header + 1, {name: rows[header].index(name) + 1 for name in rows[header]})


def _text(value: object) -> str:
    return "" if value is None else str(value)


def _no_marks(path: Path, why: str) -> InputError:
    return InputError(
        f"{path} is there already, and is no table of marks: {why}. Move it, or give another --out."
    )
