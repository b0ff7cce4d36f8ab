"""xlsx and Parquet, and any other table whose columns come with their types."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
from openpyxl.utils import column_index_from_string

from core.data.cells import typed_table
from core.data.grid import LOOKED_AT, Row, read_grid
from core.data.limits import within
from core.data.table import LIST_MARK, Table, number_text
from core.errors import InputError

_MERGED_DOWN = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):\1(\d+)"')


def read_xlsx(content: bytes) -> Table:
    """The visible sheet whose first rows hold the most."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            within("bytes", sum(part.file_size for part in archive.infolist()), "Unpacked, it")
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError("It is a zip archive, but no xlsx workbook. Unpack it first.")
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheet = max(sheets, key=_fullness)
            table = read_grid(_unmerged(_sheet_rows(sheet), _merged_down(sheet)), "row")
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can raise nearly anything
        raise InputError(f"It is a damaged xlsx file: {error}.") from error
    if len(sheets) > 1:
        table.notes.insert(0, f"Of its {len(sheets)} sheets, {sheet.title!r} was read.")
    return table


def _fullness(sheet: Any) -> int:
    return sum(bool(cell) for _, cells in islice(_sheet_rows(sheet), LOOKED_AT) for cell in cells)


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers state them wrongly
    for number, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
        yield number, list(map(_cell_text, cells))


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


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    text = number_text(value)
    # A fourth decimal, so that a true number cannot be taken for one with a thousands point.
    return f"{text}0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text


def read_parquet(content: bytes) -> Table:
    try:
        file = pq.ParquetFile(io.BytesIO(content))
        about = file.metadata
        within("rows", about.num_rows)
        within("columns", about.num_columns)
        within("cells", about.num_rows * about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        within("bytes", sum(group.total_byte_size for group in groups), "Decompressed, it")
        frame = file.read().to_pandas()
    except InputError:
        raise
    except Exception as error:  # likewise
        raise InputError(f"It is a damaged Parquet file: {error}.") from error
    named_index = any(name is not None for name in frame.index.names)
    return read_frame(frame.reset_index() if named_index else frame)


def read_frame(frame: pd.DataFrame) -> Table:
    columns = (_plain(column) for _, column in frame.items())
    table = typed_table(columns, lambda row: f"row {row + 1:,}")
    for at, (_, column) in enumerate(frame.items()):
        found = table.columns[at]
        if isinstance(column.dtype, pd.CategoricalDtype) and found.aside is None:
            # Categories they are, even if written as numbers.
            found.values, found.problem = list(map(str, column.cat.categories)), None
            table.cells[:, at] = column.cat.codes.where(column.notna())
    return table


def _plain(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers, or text. A list becomes a cell of tags."""
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        too_long = pd.api.types.is_integer_dtype(column) and (column.abs() > 2**53).any()
        return column.astype("string[pyarrow]") if too_long else column
    if pd.api.types.is_timedelta64_dtype(column):
        return pd.Series(column.dt.total_seconds())
    if column.dtype == object:
        column = column.map(
            lambda cell: (
                "".join(f"{item}{LIST_MARK}" for item in cell) if getattr(cell, "ndim", 0) else cell
            )
        )
    return column.astype("string[pyarrow]")
