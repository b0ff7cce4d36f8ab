"""Excel workbooks."""

import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pyarrow as pa
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from core.data.formats.grid import Grid
from core.data.formats.layout import LOOKED_AT
from core.data.limits import within
from core.data.tables.truths import number_text
from core.errors import InputError

Row = tuple[int, list[Any]]
"""The number of a row, and its cells: texts, numbers, dates and truths, with "" for a blank."""

Merges = dict[int, dict[int, int]]
"""The cells that are merged within a column: by their first row, each column's last row."""

LAST_ROW = 2**20  # of any sheet
_WORKBOOK = "xl/workbook.xml"
_RELATIONSHIPS = "xl/_rels/workbook.xml.rels"
_MERGED_DOWN = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):\1(\d+)"')


def xlsx_grid(content: bytes, notes: list[str]) -> Grid:
    """Reads the visible sheet whose first rows have the most filled cells."""
    try:
        with (
            zipfile.ZipFile(io.BytesIO(content)) as archive,
            warnings.catch_warnings(action="ignore", category=UserWarning),
        ):
            _check_archive(archive)
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheet = max(sheets, key=_fullness)
            merges = _merges(_sheet_xml(archive, sheet.title))
            grid = _grid(_unmerged(_sheet_rows(sheet), merges))
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can raise nearly anything
        raise InputError(f"It is a damaged xlsx file: {error}.") from error
    if len(sheets) > 1:
        notes.append(f"Of its {len(sheets)} sheets, {sheet.title!r} was read.")
    return grid


def _check_archive(archive: zipfile.ZipFile) -> None:
    within("bytes", sum(part.file_size for part in archive.infolist()), "Unpacked, it")
    if "content.xml" in archive.namelist():
        raise InputError("It is an OpenDocument (ODS) file. Save it as xlsx or CSV.")
    if _WORKBOOK not in archive.namelist():
        raise InputError("It is a zip archive, but no xlsx workbook. Unpack it first.")


def _grid(rows: Iterator[Row]) -> Grid:
    kept = {}
    width = size = 0
    for number, cells in rows:
        if number > LAST_ROW:
            raise InputError(f"It is a damaged xlsx file: it goes on below row {LAST_ROW:,}.")
        # The file saves a repeated text once, so its size says little about the cells'.
        size += sum(len(cell) for cell in cells if isinstance(cell, str))
        within("bytes", size, "Unpacked, it")
        if cells:
            used = max((at + 1 for at, cell in enumerate(cells) if cell != ""), default=0)
            kept[number] = cells[:used]
            width = max(width, used)
            within("rows", len(kept) - 1)
            within("cells", (len(kept) - 1) * width)
    values = [np.array(cells, object) for cells in zip_longest(*kept.values(), fillvalue="")]
    columns = [pa.chunked_array([list(map(_cell_text, cells))]) for cells in values]
    return Grid(columns, list(kept), "row", values=values)


def _fullness(sheet: Any) -> int:
    return sum(len(cells) - cells.count("") for _, cells in islice(_sheet_rows(sheet), LOOKED_AT))


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers state them wrongly
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        yield number, list(map(_value, cells))


def _sheet_xml(archive: zipfile.ZipFile, title: str) -> bytes:
    """The workbook gives each sheet an id, and its relationships give each id a path."""
    sheets = ElementTree.fromstring(archive.read(_WORKBOOK)).findall(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    sheet_id = next(value for name, value in sheet.items() if name.endswith("}id"))
    relationships = ElementTree.fromstring(archive.read(_RELATIONSHIPS))
    target = next(each.attrib["Target"] for each in relationships if each.get("Id") == sheet_id)
    path = posixpath.normpath(posixpath.join("/xl", target))
    return archive.read(path.lstrip("/"))


def _merges(xml: bytes) -> Merges:
    """openpyxl lists them only if it loads the whole sheet, with an object for every cell."""
    merges: Merges = {}
    start = max(0, xml.find(b"mergeCells"))
    for letters, first, last in _MERGED_DOWN.findall(xml, start):
        column = column_index_from_string(letters.decode()) - 1
        merges.setdefault(int(first), {})[column] = int(last)
    return merges


def _unmerged(rows: Iterator[Row], merges: Merges) -> Iterator[Row]:
    """A merged cell's value belongs to every row that it spans, but is saved in the first."""
    spanning: dict[int, tuple[int, Any]] = {}  # by column, the last row and the value
    for number, cells in rows:
        spanning = {at: (last, value) for at, (last, value) in spanning.items() if number <= last}
        for at, last in merges.get(number, {}).items():
            if at < len(cells):
                spanning[at] = last, cells[at]
        is_blank = cells.count("") == len(cells)
        if not is_blank:
            for at, (_, value) in spanning.items():
                cells += [""] * (at + 1 - len(cells))
                cells[at] = value
        yield number, cells


def _value(cell: Any) -> Any:
    match cell.value:
        case None:
            return ""
        case str(text):
            # A character that XML cannot hold is saved as _x000D_, or as a pair of such.
            return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case int(number) if number >= 0 and re.fullmatch("00+", cell.number_format or ""):
            return str(number).zfill(len(cell.number_format))  # an id, shown with its zeros
        case value:
            return value


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = number_text(value)
    # A fourth decimal, so that a true number cannot be taken for one with a thousands point.
    return f"{text}0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text
