"""From a grid to a table: which rows name the columns, and which are data."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from core.data.formats.choices import Reading
from core.data.formats.footer import footer_start
from core.data.formats.grid import Grid, Positions
from core.data.formats.header import HEADER_OPTION, find_header
from core.data.formats.layout import LOOKED_AT, Cells, Header, proposed_header
from core.data.tables.cells import typed_table
from core.data.tables.table import Table, Texts
from core.errors import InputError, UndecidedError

_NOTHING = ("", "-", "–", "—")
_ROW_INDEX = "row index"


def read_grid(grid: Grid, reading: Reading) -> Table:
    blank = grid.blank(grid.rows, _NOTHING)
    filled = np.setdiff1d(grid.rows, blank)
    if not len(filled):
        raise InputError("It is empty.")
    header = _header(grid, filled, reading)
    notes = _header_notes(grid, filled, header, reading.header is not None)
    rows = _without_repeats(grid, filled[header.rows], filled[header.rows.stop :], notes)
    rows = _without_footer(grid, rows, reading.footer, notes)
    if not len(rows):
        raise UndecidedError(f"It has a header, but no rows. If not, say so {HEADER_OPTION}.")
    names = _column_names(grid, filled, header, rows)
    _check_widths(grid, rows, names)
    skipped = ((rows[0] < blank) & (blank < rows[-1])).sum()
    if skipped:
        notes.append(f"{skipped:,} row(s) of empty cells were skipped, and are not counted.")
    table = _table(grid, rows, names)
    table.header = 0 if header.naming is None else grid.numbers[filled[header.naming]]
    table.notes = notes + table.notes
    return table


def _header(grid: Grid, rows: Positions, reading: Reading) -> Header:
    known = {name.strip().casefold() for name in reading.names}

    def propose() -> Header:
        start = grid.cells(rows[:LOOKED_AT])
        return proposed_header(start, len(grid.columns), lambda cell: cell.casefold() in known)

    return find_header(grid, rows, reading.header, propose)


def _header_notes(grid: Grid, rows: Positions, header: Header, chosen: bool) -> list[str]:
    notes = []
    if header.naming is None and not chosen:
        notes.append("It has no header, so its columns are numbered.")
    if header.naming is not None and len(header.rows) > 1:
        notes.append(
            f"Its header, with any title, takes {len(header.rows)} rows. The columns have the "
            f"names in {grid.place(rows[header.naming])}."
        )
    if header.rows.start:
        top = grid.place(rows[header.rows.start])
        notes.append(f"What stands above {top} was taken for a title.")
    return notes


def _without_repeats(grid: Grid, header: Positions, rows: Positions, notes: list[str]) -> Positions:
    """A row that equals the header is data if the other rows have all its cells too.

    A survey's row does that when every option is ticked, and each tick is the option's name.
    """
    for cells in grid.cells(header):
        wanted = [[cell.strip()] for cell in cells]
        wanted += [[""]] * (len(grid.columns) - len(cells))
        again = grid.holding(rows, wanted)
        if not len(again):
            continue
        others = np.setdiff1d(rows, again)
        is_data = all(len(grid.holding(others, [wanted[at]], at)) for at in range(len(cells)))
        if not is_data:
            notes.append(f"The header is repeated in {grid.place(again[0])}, and was skipped.")
            rows = others
    return rows


def _without_footer(grid: Grid, rows: Positions, count: int | None, notes: list[str]) -> Positions:
    start = footer_start(grid, rows) if count is None else max(0, len(rows) - count)
    for row, cells in zip(rows[start:], grid.cells(rows[start:]), strict=True):
        word = next(cell.strip() for cell in cells if cell.strip())
        kind = "summary" if word.isalpha() else "footer"
        place = grid.place(row).capitalize()
        notes.append(f"{place}, {word!r:.60}, was taken for a {kind} and left out.")
    return rows[:start]


def _column_names(grid: Grid, filled: Positions, header: Header, rows: Positions) -> Cells:
    if header.naming is None:
        return [""] * len(grid.columns)
    [cells] = grid.cells(filled[[header.naming]])
    names = [unicodedata.normalize("NFC", name).strip() for name in cells]
    below = grid.cells(rows[:LOOKED_AT])
    if all(len(cells) == len(names) + 1 and cells[-1].strip() for cells in below):
        names.insert(0, "")  # R gives its row names no header
    return [names[0] or _ROW_INDEX, *names[1:]]


def _check_widths(grid: Grid, rows: Positions, names: Cells) -> None:
    """Cells may be lacking or extra only where they would be empty."""
    needed = max((at + 1 for at, name in enumerate(names) if name), default=len(names))
    widths = grid.widths(rows)
    fitting = rows[(needed <= widths) & (widths <= len(grid.columns))]
    wrong = np.setdiff1d(rows, grid.blank(fitting, start=len(names)))
    if len(wrong) or needed > len(grid.columns):
        first = wrong[:1] if len(wrong) else rows[:1]
        [cells] = grid.cells(first)
        raise UndecidedError(
            f"{grid.place(first[0]).capitalize()} has {len(cells)} cell(s), and the header has "
            f"{needed}: {', '.join(cells)!r:.60}."
        )


def _table(grid: Grid, rows: Positions, names: Cells) -> Table:
    def is_used(at: int) -> bool:
        is_named = names[at] not in ("", _ROW_INDEX)
        return is_named or len(grid.holding(rows, [[""]], at)) < len(rows)

    used = [at for at in range(min(len(names), len(grid.columns))) if is_used(at)]

    def columns() -> Iterator[tuple[str, Texts]]:
        for at in used:
            yield names[at] or f"column {at + 1}", grid.column(at, rows)
            grid.columns[at] = None  # letting it go halves the memory

    table = typed_table(columns(), lambda row: grid.place(rows[row]))
    if grid.values is not None:
        for column, at in zip(table.columns, used, strict=True):
            column.own = grid.values[at][rows]
    if _ends_in_sums(table):
        last = f"{grid.noun}, {grid.numbers[rows[-1]]:,}"
        raise InputError(
            f"Its last {last}, is the sum of the others. If it is a total, delete it. If it is "
            "data, move it up."
        )
    return table


def _ends_in_sums(table: Table) -> bool:
    numeric = [at for at, column in enumerate(table.columns) if column.values is None]
    last = table.cells[-1, numeric]
    telling = np.abs(last) > 1  # a 0 or a 1 may equal a sum by chance
    if len(table) < 5 or telling.sum() < 2:
        return False
    sums = [np.nansum(table.cells[:-1, at]) for at in np.array(numeric)[telling]]
    return bool(np.allclose(sums, last[telling], rtol=1e-3))
