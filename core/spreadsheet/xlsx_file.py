"""A table as a workbook of one sheet, with every cell unaltered."""

import datetime
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Integral, Real

from core.errors import InputError
from core.spreadsheet.csv_file import is_formula

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
CELL_DIGITS = 15
_DATE_WIDTH = 20  # a narrower column shows ####

_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
# Excel writes such a character as _x0001_, and so also the _ of a text that would look like that.
_NEEDS_ESCAPE = re.compile(rf"{_NOT_IN_XML}|_(?=x[0-9A-Fa-f]{{4}}(?:_|{_NOT_IN_XML}))")


def check_sheet(head: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Refuses a table that a sheet cannot hold whole."""
    if len(rows) >= SHEET_ROWS:
        raise InputError(f"A sheet holds only {SHEET_ROWS - 1:,} rows. Save them as CSV.")
    if len(head) > SHEET_COLUMNS:
        raise InputError(f"A sheet holds only {SHEET_COLUMNS:,} columns. Save them as CSV.")
    for row in (head, *rows):
        for name, value in zip(head, row, strict=False):
            if _is_too_long(str(value)):
                raise InputError(
                    f"A sheet’s cell holds only {CELL_CHARACTERS:,} characters, and the text that "
                    f"begins {str(value)[:30]!r}, in column {name!r:.60}, needs more. "
                    "Save the table as CSV."
                )


def _is_too_long(text: str) -> bool:
    """Excel counts an emoji as two characters, and openpyxl counts an escape as seven."""
    if 7 * len(text) <= CELL_CHARACTERS:
        return False
    return len(_escaped(text).encode("utf-16-le")) // 2 > CELL_CHARACTERS


def xlsx_bytes(head: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A number or a date that a sheet would alter is written as text."""
    from openpyxl.cell.cell import Cell  # only now, as it loads numpy
    from openpyxl.utils import get_column_letter

    from core.spreadsheet.workbook import StreamedWorkbook, workbook_bytes

    lines = list(rows)
    check_sheet(head, lines)
    book = StreamedWorkbook()
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for column in {at for line in lines for at, value in enumerate(line) if _is_date(value)}:
        sheet.column_dimensions[get_column_letter(column + 1)].width = _DATE_WIDTH

    def typed(value: object) -> object:
        if value is None or value == "" or (isinstance(value, float) and math.isnan(value)):
            return None
        if isinstance(value, bool) or _is_date(value):
            return value
        text = str(value)
        cell = Cell(sheet, 1, 1, _escaped(text))
        # Left to itself, openpyxl rounds to 16 digits, and takes =1+1 for a formula.
        cell.data_type = "n" if _is_number(value) else "s"
        if isinstance(value, str) and is_formula(text):
            cell.quotePrefix = True  # so that it stays text when it is edited
        return cell

    for line in (head, *lines):
        sheet.append(list(map(typed, line)))
    return workbook_bytes(book)


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _is_number(value: object) -> bool:
    """Whether it is one that a sheet can hold."""
    if isinstance(value, Integral | Decimal):
        exact = Decimal(str(value))
        return exact.is_finite() and len(exact.as_tuple().digits) <= CELL_DIGITS
    return isinstance(value, Real) and math.isfinite(value)


def _is_date(value: object) -> bool:
    """Whether it is a date or a time that a sheet can hold: to the millisecond, in no time zone."""
    if isinstance(value, datetime.date) and value.year < 1900:
        return False
    if isinstance(value, datetime.datetime | datetime.time):
        return value.tzinfo is None and value.microsecond % 1000 == 0
    return isinstance(value, datetime.date | datetime.timedelta)
