"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import openpyxl
import pyarrow as pa
from openpyxl.utils import column_index_from_string

from core.data.formats.grid import Grid, read_grid
from core.data.formats.layout import LOOKED_AT
from core.data.limits import within
from core.data.tables.table import Table
from core.data.tables.truths import number_text
from core.errors import InputError

Row = tuple[int, list[str]]
"""The number of a row, and its cells."""

LAST_ROW = 2**20  # of any sheet
_MERGED_DOWN = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):\1(\d+)"')


def read_xlsx(content: bytes) -> Table:
    notes: list[str] = []
    table = read_grid(xlsx_grid(content, notes))
    table.notes[:0] = notes
    return table


def xlsx_grid(content: bytes, notes: list[str], *, padded: bool = False) -> Grid:
    """Reads the visible sheet whose first rows have the most filled cells.

    With `padded`, a number keeps the zeros that its format puts before it, as an id's does.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            within("bytes", sum(part.file_size for part in archive.infolist()), "Unpacked, it")
            if "content.xml" in archive.namelist():
                raise InputError("It is an OpenDocument (ODS) file. Save it as xlsx or CSV.")
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError("It is a zip archive, but no xlsx workbook. Unpack it first.")
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheet = max(sheets, key=_fullness)
            grid = _grid(_unmerged(_sheet_rows(sheet, padded), _merged_down(sheet)))
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can raise nearly anything
        raise InputError(f"It is a damaged xlsx file: {error}.") from error
    if len(sheets) > 1:
        notes.append(f"Of its {len(sheets)} sheets, {sheet.title!r} was read.")
    return grid


def _grid(rows: Iterator[Row]) -> Grid:
    kept, width, size = {}, 0, 0
    for number, cells in rows:
        if number > LAST_ROW:
            raise InputError(f"It is a damaged xlsx file: it goes on below row {LAST_ROW:,}.")
        # The file saves a repeated text once, so its size says little about the cells'.
        within("bytes", size := size + sum(map(len, cells)), "Unpacked, it")
        if cells:
            used = max((at + 1 for at, cell in enumerate(cells) if cell), default=0)
            kept[number], width = cells[:used], max(width, used)
            within("rows", len(kept) - 1)
            within("cells", (len(kept) - 1) * width)
    columns = [pa.chunked_array([cells]) for cells in zip_longest(*kept.values(), fillvalue="")]
    return Grid(columns, list(kept), np.full(len(kept), width, np.intc), "row")


def _fullness(sheet: Any) -> int:
    return sum(bool(cell) for _, cells in islice(_sheet_rows(sheet), LOOKED_AT) for cell in cells)


def _sheet_rows(sheet: Any, padded: bool = False) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers state them wrongly
    for number, cells in enumerate(sheet.iter_rows(values_only=not padded), start=1):
        yield number, list(map(_padded_text if padded else _cell_text, cells))


def _merged_down(sheet: Any) -> dict[int, dict[int, int]]:
    """Cells merged within a column: by first row, each column's last row."""
    found: dict[int, dict[int, int]] = {}
    with sheet._get_source() as source:  # openpyxl's streaming reader does not list them
        xml = source.read()
    for column, first, last in _MERGED_DOWN.findall(xml, max(0, xml.find(b"mergeCells"))):
        found.setdefault(int(first), {})[column_index_from_string(column.decode()) - 1] = int(last)
    return found


def _unmerged(rows: Iterator[Row], merged: dict[int, dict[int, int]]) -> Iterator[Row]:
    """A merged cell's value belongs to every row that it spans, but is saved in the first."""
    spanning: dict[int, tuple[int, str]] = {}
    for number, cells in rows:
        spanning = {at: span for at, span in spanning.items() if number <= span[0]}
        starting = merged.get(number, {}).items()
        spanning |= {at: (last, cells[at]) for at, last in starting if at < len(cells)}
        for at, (_, text) in spanning.items() if any(cells) else ():
            cells += [""] * (at + 1 - len(cells))
            cells[at] = text
        yield number, cells


def _padded_text(cell: Any) -> str:
    text = _cell_text(cell.value)
    zeros = text.isdecimal() and re.fullmatch("0+", cell.number_format or "")
    return text.zfill(len(zeros[0])) if zeros else text


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    text = number_text(value)
    # A fourth decimal, so that a true number cannot be taken for one with a thousands point.
    return f"{text}0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text
