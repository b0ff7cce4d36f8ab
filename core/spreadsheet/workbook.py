"""Making an xlsx file in memory.

openpyxl writes each sheet to a temporary file, and has no option against that. On a full disk it
then fails with tracebacks that cannot be caught, and a kill leaves the user's words behind.
"""

# ruff: noqa: SLF001

import io
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.worksheet._write_only import WriteOnlyWorksheet
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter


class StreamedWorkbook(Workbook):  # type: ignore[misc]
    """Its sheets only take whole rows, and keep no object for each cell."""

    def __init__(self) -> None:
        super().__init__(write_only=True)

    def create_sheet(self) -> Any:
        sheet = _StreamedSheet(self, None)
        self._add_sheet(sheet)
        return sheet


class _StreamedSheet(WriteOnlyWorksheet):  # type: ignore[misc]
    _writer: Any

    def _get_writer(self) -> None:
        if self._writer is None:
            self._writer = WorksheetWriter(self, io.BytesIO())
            self._writer.write_top()


class _Writer(ExcelWriter):  # type: ignore[misc]
    def write_worksheet(self, sheet: Any) -> None:
        sheet._drawing = SpreadsheetDrawing()
        sheet._drawing.charts = sheet._charts
        sheet._drawing.images = sheet._images
        if isinstance(sheet, _StreamedSheet):
            sheet.close()
            writer = sheet._writer
        else:
            writer = WorksheetWriter(sheet, io.BytesIO())
            writer.write()
        sheet._rels = writer._rels
        # A reader of XML takes a bare carriage return for a line feed.
        self._archive.writestr(sheet.path[1:], writer.read().replace(b"\r", b"&#13;"))
        self.manifest.append(sheet)


def workbook_bytes(book: Any) -> bytes:
    """What `book.save` would write."""
    file = io.BytesIO()
    _Writer(book, ZipFile(file, "w", ZIP_DEFLATED)).save()
    return file.getvalue()
