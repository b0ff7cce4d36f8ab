"""CSV and TSV, with whichever separator they have.

Each row is parsed once. pyarrow takes the regular rows, just as the file has them. It would refuse
or misread the others, such as a title or a row with a stray quote, so `Splitter` takes those.
"""

import re
from array import array
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from core.data.formats.grid import Grid
from core.data.formats.layout import LOOKED_AT, Cells
from core.data.formats.quotes import Splitter
from core.data.limits import within
from core.data.tables.table import Texts

# Of two that fit equally, the earlier wins: commas also stand in numbers and in lists of tags.
SEPARATORS = "\t;|,"
BLOCK_BYTES = 2**23
_ROWS_PER_CHECK = 1_000  # checking the limits takes longer than scanning a short row
_NO_SEPARATOR = "\x1f"
_SEPARATOR_LINE = re.compile(r'"?sep=([\t !#-~])"?\n')  # Excel's way to state it


def delimited_grid(text: str, notes: list[str]) -> Grid:
    """The grid is as wide as most rows are."""
    # Files that were joined end to end have a byte-order mark in the middle.
    text = text.replace("\ufeff", "")
    if "\r" in text:
        text = re.sub(r"\r\n?", "\n", text)
    if stated := _SEPARATOR_LINE.match(text):
        start = stated.end()
        separator = stated[1]
        width = _fit(text, start, separator).width
    else:
        start = 0
        separator, width = _proposed_separator(text)
    within("columns", width)
    rows = _Rows(separator, width)
    rows.scan(text, start, notes)
    return rows.grid()


class _Fit(NamedTuple):
    """How a separator suits the first rows."""

    separator: str
    width: int
    rows: int
    """How many rows split into `width` cells. It is 0 if none splits at all."""
    unsplit_rows: int
    """How many rows do not split. It is 0 if the very first row does."""
    spans_lines: bool
    """Whether all rows have one width although some cell has several lines: strong evidence."""


def _proposed_separator(text: str) -> tuple[str, int]:
    """The separator, and how many cells it gives most rows."""
    fits = [_fit(text, 0, separator) for separator in SEPARATORS]
    best = max(fits, key=lambda fit: (fit.spans_lines, fit.rows))
    if best.unsplit_rows >= best.width * best.rows:
        return _NO_SEPARATOR, 1  # one column of texts, a few of which have commas
    return best.separator, best.width


def _fit(text: str, start: int, separator: str) -> _Fit:
    splitter = Splitter(separator)
    widths = []
    has_line_break = False
    for _ in range(LOOKED_AT):
        cells, start = splitter.split(text, start)
        if len(cells) > 1 or cells[0].strip():
            widths.append(len(cells))
            has_line_break |= any("\n" in cell for cell in cells)
    rows_of = Counter(widths)
    unsplit_rows = rows_of[1] if widths[:1] == [1] else 0
    rows_of[1] = 0
    # By cells and not by rows, so that a few lines of title do not outvote a short table.
    width = max(rows_of, key=lambda width: (width * rows_of[width], width))
    spans_lines = has_line_break and len(set(widths)) == 1
    return _Fit(separator, width, rows_of[width], unsplit_rows, spans_lines)


class _Rows:
    """A file's rows, sorted into the regular ones and the others."""

    def __init__(self, separator: str, width: int) -> None:
        self._separator = separator
        self._width = width
        self._splitter = Splitter(separator)
        mark = re.escape(separator)
        cell = rf'(?>"(?:[^"]++|"")*+"|(?! *")[^{mark}\n]*)'
        self._well_quoted = re.compile(rf"{cell}(?:{mark}{cell}){{{width - 1}}}\n")
        self._numbers = array("q")
        self._spans: dict[int, int] = {}
        self._regular = bytearray()
        self._longest_row = 0
        self._irregular: dict[int, Cells] = {}

    def scan(self, text: str, start: int, notes: list[str]) -> None:
        """A file that is past a limit is refused here, before its cells take any memory."""
        first_remarks: dict[str, int] = {}
        number = text.count("\n", 0, start) + 1
        while start < len(text):
            end = text.find("\n", start) + 1 or len(text)
            line = text[start:end]
            line_count = 1
            if self._is_regular(line):
                self._add_regular(number, line)
            elif line.strip():
                end, remark = self._add_other(number, text, start)
                line_count = text.count("\n", start, end - 1) + 1
                if line_count > 1:
                    self._spans[number] = line_count
                if remark:
                    first_remarks.setdefault(remark, number)
            if len(self._numbers) % _ROWS_PER_CHECK == 0:
                self._check_size()
            start = end
            number += line_count
        self._check_size()
        notes += [f"Line {number:,} {remark}." for remark, number in first_remarks.items()]

    def _check_size(self) -> None:
        below_header = len(self._numbers) - 1
        within("rows", below_header)
        within("cells", below_header * self._width)

    def _is_regular(self, line: str) -> bool:
        """Whether the line is a whole row of standard CSV, with the right number of cells."""
        if '"' in line:
            return self._well_quoted.fullmatch(line) is not None
        return line.count(self._separator) == self._width - 1

    def _add_regular(self, number: int, row: str) -> None:
        encoded = row.encode()
        self._regular += encoded
        self._longest_row = max(self._longest_row, len(encoded))
        self._numbers.append(number)

    def _add_other(self, number: int, text: str, start: int) -> tuple[int, str | None]:
        """Adds a row that is no regular line. Returns its end, and any remark on its quotes."""
        several_lines = self._well_quoted.match(text, start)
        if several_lines and self._splitter.is_standard(text):
            self._add_regular(number, several_lines[0])
            return several_lines.end(), None
        cells, end, remark = self._splitter.row(text, start, self._width)
        if not "".join(cells[self._width :]).strip():
            del cells[self._width :]
        self._irregular[len(self._numbers)] = cells
        self._numbers.append(number)
        return end, remark

    def grid(self) -> Grid:
        columns = self._regular_columns()
        if self._irregular:
            self._insert_irregular(columns)
        uneven = {row: cells for row, cells in self._irregular.items() if len(cells) != self._width}
        return Grid(columns, self._numbers, "line", uneven, self._spans)

    def _regular_columns(self) -> list[Texts]:
        names = list(map(str, range(self._width)))
        if not self._regular:
            return [pa.chunked_array([], pa.string()) for _ in names]
        # pyarrow's threads may free their input late. If that were an object of Python's, and
        # Python were already exiting, the process would abort.
        content = pa.allocate_buffer(len(self._regular))
        pa.output_stream(content).write(self._regular)
        self._regular.clear()
        block_size = max(BLOCK_BYTES, self._longest_row + 1)  # no row may be longer than a block
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=names, block_size=block_size),
            csv.ParseOptions(
                delimiter=self._separator,
                newlines_in_values=bool(self._spans),
                ignore_empty_lines=False,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        return list(table.columns)

    def _insert_irregular(self, columns: list[Texts]) -> None:
        """Column by column and in place, so that the table is never in memory twice."""
        irregular_rows = list(self._irregular)
        regular_rows = np.delete(np.arange(len(self._numbers)), irregular_rows)
        file_order = np.argsort(np.concatenate([regular_rows, irregular_rows]))
        for at, column in enumerate(columns):
            added = pa.array([self._cell(cells, at) for cells in self._irregular.values()])
            columns[at] = pa.chunked_array([*column.chunks, added]).take(file_order)

    def _cell(self, cells: Cells, column: int) -> str:
        if column == self._width - 1:
            return self._separator.join(cells[column:])
        return cells[column] if column < len(cells) else ""
