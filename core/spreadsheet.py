"""CSV and xlsx in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from core.errors import InputError

SHEET_ROWS = 1_048_576
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def csv_text(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows(list(map(_cell, row)) for row in (head, *rows))
    return file.getvalue()


def _cell(value: object) -> object:
    """An apostrophe before whatever a spreadsheet would take for a formula."""
    formula = isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r"))
    return f"'{value}" if formula and not re.fullmatch(r"[+-][0-9.]+", str(value)) else value


def xlsx_bytes(head: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A workbook of one sheet. A text is cut at the 32,767 characters that a cell holds."""
    import openpyxl  # only now, as it loads numpy
    from openpyxl.cell.cell import Cell

    lines = [head, *rows]
    if len(lines) > SHEET_ROWS:
        raise InputError(f"A sheet holds only {SHEET_ROWS - 1:,} rows. Save them as CSV.")
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

    def typed(value: object) -> object:
        if not (value and isinstance(value, str)):
            return None if value == "" else value
        cell = Cell(sheet, 1, 1, _NOT_IN_XML.sub(" ", value))
        cell.data_type = "s"  # openpyxl takes =1+1 for a formula, and #N/A for an error
        if _cell(value) != value:
            cell.quotePrefix = True  # so that it stays text when it is edited
        return cell

    for line in lines:
        sheet.append(list(map(typed, line)))
    book.save(file)
    return file.getvalue()
