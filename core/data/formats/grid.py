"""A sheet or a delimited file as columns of text, and how those become a table."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.data.formats.layout import LOOKED_AT, Cells, header_rows, is_footer, naming_row
from core.data.tables.cells import typed_table
from core.data.tables.table import Table, Texts
from core.errors import InputError

Positions = NDArray[np.intp]

_NOTHING = ("", "-", "–", "—")


@dataclass
class Grid:
    """Each row has its number in the file, and `widths` says how many cells it had there."""

    columns: list[Texts]
    numbers: Sequence[int]
    widths: NDArray[np.intc]
    noun: str
    """What the file calls a row."""
    spans: Mapping[int, int] = field(default_factory=dict)
    """For each row that takes several lines, its number and how many lines it takes."""

    def after_gap(self, row: int, above: int) -> bool:
        return self.numbers[row] > self.numbers[above] + self.spans.get(self.numbers[above], 1)

    def place(self, row: int) -> str:
        return f"{self.noun} {self.numbers[row]:,}"

    def cells(self, rows: Positions) -> list[Cells]:
        found = zip(*(_taken(column, rows).to_pylist() for column in self.columns), strict=True)
        return [
            [*cells, *[""] * (width - len(cells))][:width]
            for cells, width in zip(found, self.widths[rows], strict=True)
        ]

    def holding(
        self, rows: Positions, wanted: Sequence[Sequence[str]], start: int = 0
    ) -> Positions:
        """Those of `rows` whose every cell, from column `start` on, is one that is wanted there."""
        for column, texts in zip(self.columns[start:], wanted, strict=False):
            if len(rows):
                found = pc.is_in(pc.utf8_trim_whitespace(_taken(column, rows)), pa.array(texts))
                rows = rows[np.asarray(found)]
        return rows


def _taken(column: Texts, rows: Positions) -> Texts:
    """`rows` ascend, and are most often one run, which needs no copy."""
    span = column[rows[0] : rows[-1] + 1] if len(rows) else column[:0]
    return span if len(span) == len(rows) else span.take(rows - rows[0])


def read_grid(grid: Grid) -> Table:
    every, notes = np.arange(len(grid.numbers)), list[str]()
    blank = grid.holding(every, [_NOTHING] * len(grid.columns))
    if not len(rows := np.setdiff1d(every, blank)):
        raise InputError("It is empty.")
    names, rows = _below_header(grid, _without_footer(grid, rows, notes), notes)
    if not len(rows):
        raise InputError("It has a header, but no rows.")
    _check_widths(grid, rows, names)
    if skipped := ((rows[0] < blank) & (blank < rows[-1])).sum():
        notes.append(f"{skipped:,} row(s) of empty cells were skipped, and are not counted.")
    table = typed_table(_named_columns(grid, rows, names), lambda row: grid.place(rows[row]))
    if _ends_in_sums(table):
        last = f"{grid.noun}, {grid.numbers[rows[-1]]:,}"
        raise InputError(f"Its last {last}, is the sum of the others. Delete it.")
    table.notes[:0] = notes
    return table


def _without_footer(grid: Grid, rows: Positions, notes: list[str]) -> Positions:
    """Drops last rows such as Total, SD and a source, unless the data has their words too."""
    words, end = {}, len(rows)
    for row, cells in zip(range(end - 1, 0, -1), grid.cells(rows[-LOOKED_AT:])[::-1], strict=False):
        at = next(at for at, cell in enumerate(cells) if cell.strip())
        words[row], footer = cells[at].strip(), is_footer(cells, len(grid.columns))
        if footer is False or len(grid.holding(rows, [[words[row]]], at)) > 1:
            break
        # A doubtful row counts as a footer only below a sure footer or an empty line.
        end = row if footer or grid.after_gap(rows[row], rows[row - 1]) else end
    for row in range(end, len(rows)):
        place, kind = grid.place(rows[row]), "summary" if words[row].isalpha() else "footer"
        notes.append(
            f"{place.capitalize()}, {words[row]!r:.60}, was taken for a {kind} and left out."
        )
    return rows[:end]


def _below_header(grid: Grid, rows: Positions, notes: list[str]) -> tuple[Cells, Positions]:
    """The columns' names, and the rows of data."""
    start, width = grid.cells(rows[:LOOKED_AT]), len(grid.columns)
    header = header_rows(start, width)
    body = rows[header.stop :]
    if header.start:
        notes.insert(
            0, f"What stands above {grid.place(rows[header.start])} was taken for a title."
        )
    if not header:
        notes.insert(0, "It has no header, so its columns are numbered.")
        return [""] * width, body
    naming = naming_row(start, header, width)
    if len(header) > 1:
        notes.insert(
            0,
            f"Its header, with any title, takes {len(header)} rows. The columns have the names "
            f"in {grid.place(rows[naming])}.",
        )
    for cells in start[: header.stop]:
        padded = [*cells, *[""] * width]
        if len(again := grid.holding(body, [[cell.strip()] for cell in padded])):
            notes.append(f"The header is repeated in {grid.place(again[0])}, and was skipped.")
            body = np.setdiff1d(body, again)
    names = [unicodedata.normalize("NFC", name).strip() for name in start[naming]]
    if all(len(cells) == len(names) + 1 and cells[-1].strip() for cells in start[header.stop :]):
        names.insert(0, "")  # R gives its row names no header
    return [names[0] or "row index", *names[1:]], body


def _check_widths(grid: Grid, rows: Positions, names: Cells) -> None:
    """Cells may be lacking or extra only where they would be empty."""
    needed = max((at + 1 for at, name in enumerate(names) if name), default=len(names))
    fitting = rows[(needed <= grid.widths[rows]) & (grid.widths[rows] <= len(grid.columns))]
    wrong = np.setdiff1d(rows, grid.holding(fitting, [[""]] * len(grid.columns), len(names)))
    if len(wrong) or needed > len(grid.columns):
        [cells] = grid.cells(first := (wrong if len(wrong) else rows)[:1])
        raise InputError(
            f"{grid.place(first[0]).capitalize()} has {len(cells)} cell(s), and the header has "
            f"{needed}: {', '.join(cells)!r:.60}."
        )


def _named_columns(grid: Grid, rows: Positions, names: Cells) -> Iterator[tuple[str, Texts]]:
    """Each column is removed from the grid once it is read, which halves the memory."""
    for at, name in enumerate(names[: len(grid.columns)]):
        empty = name in ("", "row index") and len(grid.holding(rows, [[""]], at)) == len(rows)
        texts, grid.columns[at] = _taken(grid.columns[at], rows), None
        if not empty:
            yield name or f"column {at + 1}", texts


def _ends_in_sums(table: Table) -> bool:
    numeric = [at for at, column in enumerate(table.columns) if column.values is None]
    last = table.cells[-1, numeric]
    telling = np.abs(last) > 1
    if len(table) < 5 or telling.sum() < 2:
        return False
    sums = [np.nansum(table.cells[:-1, at]) for at in np.array(numeric)[telling]]
    return bool(np.allclose(sums, last[telling], rtol=1e-3))
