"""Rows of cells as people lay them out: perhaps a title, a header, the data, and a summary."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa

from core.data.cells import MISSING, typed_table
from core.data.limits import within
from core.data.table import Table, truth_values
from core.errors import InputError

Row = tuple[int, list[str]]
"""The number of a line, and its cells."""

LOOKED_AT = 60
CELLS_PER_BLOCK = 500_000

_NUMBER = re.compile(r"[-+−]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?")
_NOTHING = ("", "-", "–", "—")
_SUMMARY = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|count|average|avg|mean|mittelwert|median|variance|sd"
    r"|std|st(d|andard)?\.? ?dev(iation)?|min(imum)?|max(imum)?)\.?\s*:?",
    re.IGNORECASE,
)


def read_grid(rows: Iterable[Row], noun: str) -> Table:
    """`noun` is what the file calls a row; in a sheet, a row may end early."""
    blanks: list[int] = []
    filled = _filled(rows, blanks)
    start, notes = list(islice(filled, LOOKED_AT)), list[str]()
    if not start:
        raise InputError("It is empty.")
    top = _header_position(start)
    if top:
        notes.append(f"What stands above {noun} {start[top][0]} was taken for a title.")
    names = [unicodedata.normalize("NFC", name).strip() for name in start[top][1]]
    within("columns", len(names))
    below = [cells for _, cells in start[top + 1 :]]
    if below and (_is_data(names, below[0]) or _recurs(names, below)):
        notes.append("It has no header, so its columns are numbered.")
        names, top = [""] * len(names), top - 1
    elif all(len(cells) == len(names) + 1 and cells[-1] for cells in below):
        names.insert(0, "")  # R gives its row names no header
    if any(names) and not names[0]:
        names[0] = "row index"
    numbers = array("q")
    data = _without_summary(chain(start[top + 1 :], filled), noun, notes)
    body = _checked(data, names, noun, numbers)
    blocks = []
    while block := list(islice(body, CELLS_PER_BLOCK // len(names) + 1)):
        blocks.append(pa.array(list(chain.from_iterable(block)), pa.large_string()))
    if not blocks:
        raise InputError("It has a header, but no rows.")
    if skipped := sum(numbers[0] < number < numbers[-1] for number in blanks):
        notes.append(f"{skipped:,} row(s) of empty cells were skipped, and are not counted.")
    columns = _columns(blocks, names)
    table = typed_table(columns, lambda row: f"{noun} {numbers[row]:,}")
    if _ends_in_sums(table):
        raise InputError(f"Its last {noun}, {numbers[-1]:,}, is the sum of the others. Delete it.")
    table.notes[:0] = notes
    return table


def _filled(rows: Iterable[Row], blanks: list[int]) -> Iterator[Row]:
    for number, cells in rows:
        if not all(cell.strip() in _NOTHING for cell in cells):
            yield number, cells
        elif len(cells) > 1:
            blanks.append(number)


def _header_position(start: list[Row]) -> int:
    """The first row that fills nearly all the columns that the later rows use."""
    later = start[len(start) // 2 :]
    used = {at for _, cells in later for at, cell in enumerate(cells) if cell.strip()}
    # One name may lack, as over an index; a title has a single cell.
    needed = min(len(used), max(2, len(used) - 1), max(2, round(0.8 * len(used))))
    counts = (sum(bool(cell.strip()) for cell in cells) for _, cells in start)
    return next((position for position, count in enumerate(counts) if count >= needed), 0)


def _is_data(first: list[str], second: list[str]) -> bool:
    """Whether the first row has numbers wherever the second has."""
    named = list(filter(None, first))
    if len(named) > 2 and named in ([str(n + at) for n in range(len(named))] for at in (0, 1)):
        return False  # pandas' own names for columns without any
    pairs = [
        (a, b.strip()) for a, b in zip(first, second, strict=False) if a.lower() not in MISSING
    ]
    if any(b.isalpha() and truth_values([b]) and not truth_values([a]) for a, b in pairs):
        return False
    numeric = [bool(_NUMBER.fullmatch(a)) for a, b in pairs if _NUMBER.fullmatch(b)]
    return bool(numeric) and all(numeric)


def _recurs(first: list[str], below: list[list[str]]) -> bool:
    """Whether most of the first row's cells come again in their columns, as no names would."""
    rows = ([cell.strip() for cell in cells] for cells in below)
    columns = zip(*(row for row in rows if row != first), strict=False)  # not a repeated header
    again = sum(name in column for name, column in zip(first, columns, strict=False) if name)
    return again > len(first) / 2


def _without_summary(rows: Iterator[Row], noun: str, notes: list[str]) -> Iterator[Row]:
    """Drops last rows such as Total, Mean and SD, unless the data has those words too."""
    held: dict[str, Row] = {}
    in_data: set[str] = set()
    for row in rows:
        word = next(filter(None, map(str.strip, row[1])))
        if word not in in_data and word not in held and _SUMMARY.fullmatch(word):
            held[word] = row
            continue
        in_data.update(held)
        yield from held.values()
        yield row
        held.clear()
    notes += [
        f"{noun.capitalize()} {number:,}, {word!r}, was taken for a summary and left out."
        for word, (number, _) in held.items()
    ]


def _checked(
    rows: Iterator[Row], names: list[str], noun: str, numbers: "array[int]"
) -> Iterator[list[str]]:
    width = len(names)
    needed = max((at + 1 for at, name in enumerate(names) if name), default=width)
    for number, cells in rows:
        if any(map(str.strip, cells[width:])) or (len(cells) < needed and noun == "line"):
            raise InputError(
                f"{noun.capitalize()} {number:,} has {len(cells)} cell(s), and the header has "
                f"{needed}: {', '.join(cells)!r:.60}."
            )
        numbers.append(number)
        within("rows", len(numbers))
        within("cells", len(numbers) * width)
        yield cells if len(cells) == width else (cells + [""] * width)[:width]


def _columns(blocks: list[pa.Array], names: list[str]) -> Iterator["pd.Series[str]"]:
    cells = pa.concat_arrays(blocks)
    blocks.clear()
    for at, name in enumerate(names):
        texts = cells.take(np.arange(at, len(cells), len(names)))
        column = pd.Series(texts, dtype="string[pyarrow]", name=name or f"column {at + 1}")
        if name not in ("", "row index") or (column.str.strip() != "").any():
            yield column


def _ends_in_sums(table: Table) -> bool:
    numeric = [at for at, column in enumerate(table.columns) if column.values is None]
    last = table.cells[-1, numeric]
    telling = np.abs(last) > 1
    if len(table) < 5 or telling.sum() < 2:
        return False
    sums = [np.nansum(table.cells[:-1, at]) for at in np.array(numeric)[telling]]
    return bool(np.allclose(sums, last[telling], rtol=1e-3))
