"""Telling the data from the title and the header above it, by a table's first rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from core.data.tables.cells import MISSING_NUMBER
from core.data.tables.truths import truth_values

Cells = list[str]
IsName = Callable[[str], bool]
"""Whether a cell is a name that some column is known to have, such as that of a label."""

LOOKED_AT = 60
MOST_HEADER_ROWS = 5

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")


class Header(NamedTuple):
    """Which of the first rows are the header, and which names the columns. Above is a title."""

    rows: range
    naming: int | None

    @classmethod
    def at(cls, row: int) -> "Header":
        return cls(range(row, row + 1), row)


NO_HEADER = Header(range(0), None)


class HeaderInDoubtError(Exception):
    """This row could as well be the header as data."""

    def __init__(self, row: int) -> None:
        self.row = row


def value_kind(cell: str) -> str | None:
    """What a cell holds: a "number", a "truth" or a "word"; None if it is missing."""
    cell = cell.strip()
    if cell.lower() in MISSING_NUMBER:
        return None
    if _NUMBER.fullmatch(cell):
        return "number"
    return "truth" if truth_values([cell]) else "word"


def is_code(cell: str) -> bool:
    """Ids and e-mail addresses have a digit or an @. Headings and people's names do not."""
    return re.search(r"[\d@]", cell) is not None


def is_sentence(cells: Cells) -> bool:
    """Whether its cells are only the pieces between the commas of a text."""
    pieces = [cell for cell in cells if cell.strip()]
    return all(piece.startswith(" ") for piece in pieces[1:])


def named_row(rows: list[Cells], is_name: IsName) -> int | None:
    """The first of the rows with the most known names; None if no row has any."""
    counts = [_known_names(cells, is_name) for cells in rows]
    return counts.index(max(counts)) if any(counts) else None


def proposed_header(start: list[Cells], width: int, is_name: IsName) -> Header:
    """The first full row begins the header, unless it looks like the rows below it."""
    top = _first_full_row(start)
    named = named_row(start[: top + MOST_HEADER_ROWS], is_name)
    if named is not None:
        top = min(top, named)
    elif _is_data(start[top], start[top + 1 :]):
        while top and len(start[top - 1]) == width and _is_data(start[top - 1], start[top:]):
            top -= 1  # a first row with gaps is no title
        return Header(range(top, top), None)
    elif _is_in_doubt(start[top], start[top + 1 :]):
        raise HeaderInDoubtError(top)

    def rank(row: int) -> tuple[int, ...]:
        """Failing known names, the row with the most distinct, short cells names the columns."""
        cells = start[row]
        distinct = len(set(_filled(cells)))
        return _known_names(cells, is_name), len(cells) <= width, distinct, -len("".join(cells))

    rows = range(top, _end_of_header(start, top, width))
    return Header(rows, max(rows, key=rank))


def proposed_optional_header(start: list[Cells], is_name: IsName, set_apart: bool) -> Header:
    """For a list, such as of people. That often lacks a header, so one needs evidence.

    `set_apart` says that an empty line follows the first row, and not the second.
    """
    named = _row_of_headings(start, is_name)
    if named is not None:
        return Header.at(named)
    top = next((row for row, cells in enumerate(start) if len(_filled(cells)) > 1), None)
    if top is not None and _stands_above_codes(start[top], start[top + 1 :]):
        return Header.at(top)
    if set_apart or not _is_an_entry(start[0], start[1:]):
        raise HeaderInDoubtError(0)
    return NO_HEADER


def _filled(cells: Cells) -> Cells:
    return [cell.strip() for cell in cells if cell.strip()]


def _known_names(cells: Cells, is_name: IsName) -> int:
    return len({cell.casefold() for cell in _filled(cells) if is_name(cell)})


def _with_columns(cells: Cells, below: list[Cells]) -> Iterator[tuple[str, Cells]]:
    """Each cell of a row, with the cells below it."""
    columns = zip_longest(*below, fillvalue="")
    for cell, column in zip(cells, columns, strict=False):
        yield cell.strip(), [other.strip() for other in column]


def _first_full_row(start: list[Cells]) -> int:
    """A header fills nearly all the columns in use. One name may lack, as over an index."""
    later = start[len(start) // 2 :]
    used = len({at for cells in later for at, cell in enumerate(cells) if cell.strip()})
    nearly_all = min(used - 1, round(0.8 * used))
    needed = min(used, max(2, nearly_all))
    return next((row for row, cells in enumerate(start) if len(_filled(cells)) >= needed), 0)


def _end_of_header(start: list[Cells], top: int, width: int) -> int:
    latest = min(top + MOST_HEADER_ROWS, len(start) - 1)
    end = top + 1
    while end < latest and _continues_header(start[end - 1 :], width):
        end += 1
    # Under several header rows, pandas gives the name of its index a row to itself.
    if top + 1 < end < latest and not start[top][0] and _filled(start[end]) == start[end][:1]:
        end += 1
    return end


@dataclass
class Likeness:
    """How a row's cells compare with the columns below them."""

    alike: list[bool] = field(default_factory=list)
    """For each cell over numbers or truths, whether it is one too."""
    again: int = 0
    """The cells that come again in a column that has other values too."""
    ticks: int = 0
    """The cells that are their column's only value, as where a survey's tick is its heading."""
    alone: int = 0
    """The cells that stand alone in a column where every other value comes again."""
    recurs: bool = False
    """Whether the whole row comes again. Such repeats are left out of the counts above."""

    @classmethod
    def of(cls, cells: Cells, below: list[Cells]) -> "Likeness":
        own = _filled(cells)
        others = [row for row in below if _filled(row) != own]
        found = cls(recurs=len(others) < len(below))
        for cell, column in _with_columns(cells, others):
            found.compare(cell, column)
        return found

    def compare(self, cell: str, column: Cells) -> None:
        kind = value_kind(cell)
        kinds = Counter(map(value_kind, column))
        usual = max(("number", "truth", "word"), key=lambda name: kinds[name])
        if kind is None or not kinds[usual]:
            return
        counts = Counter(column)
        if usual == "word" and set(counts) == {cell, ""}:
            self.ticks += 1
            return
        if cell in counts:
            self.again += 1
        if usual != "word":
            # A column may well be named y or t, which are truths too.
            is_lone_letter = len(cell) == 1 and not cell.isdigit() and cell not in counts
            self.alike.append(kind == usual and not is_lone_letter)
        elif cell not in counts:
            repeated = sum(count for count in counts.values() if count > 1)
            if repeated >= max(6, len(column) - 1):
                self.alone += 1


def _is_data(cells: Cells, below: list[Cells]) -> bool:
    if _are_column_numbers(_filled(cells)):
        return False
    like = Likeness.of(cells, below)
    if like.alike and all(like.alike):
        return True
    return like.again > (len(cells) - like.ticks) / 2


def _are_column_numbers(names: Cells) -> bool:
    """pandas numbers the columns that have no names."""
    if len(names) <= 2 or names[0] not in ("0", "1"):
        return False
    return names == [str(int(names[0]) + at) for at in range(len(names))]


def _is_in_doubt(cells: Cells, below: list[Cells]) -> bool:
    """With no column of numbers to tell, words that come again may be names or values."""
    like = Likeness.of(cells, below)
    return not like.alike and (like.recurs or like.again > 0)


def _continues_header(rows: list[Cells], width: int) -> bool:
    """Whether the second row is a header too. In doubt it is data, since bad data is reported."""
    above, cells, *below = rows
    like = Likeness.of(cells, below)
    names = _filled(cells)
    has_number = any(re.match(r"\W?\d", name) for name in names)
    if any(like.alike) or like.again or like.ticks or has_number:
        return False
    if not like.alike:  # it has no word where numbers belong, so only the row above can tell
        return not like.recurs and _names_follow(above, cells, width)
    are_units = len(like.alike) == sum(value_kind(cell) is not None for cell in cells)
    are_distinct = len(set(names)) == len(names)
    odd_cells = len(like.alike) + like.alone
    if odd_cells > 1 and (are_units or are_distinct):
        return True
    return _names_follow(above, cells, width)


def _names_follow(cells: Cells, below: Cells, width: int) -> bool:
    """Whether a row is a title, or names groups of columns, so that the names are still to come."""
    is_title = len(cells) > width or (is_sentence(cells) and not is_sentence(below))
    names = _filled(cells)
    return is_title or len(set(names)) < len(names)


def _row_of_headings(start: list[Cells], is_name: IsName) -> int | None:
    """`named_row`, where Student may be everyone's role, Last a surname, and Students a title."""
    distinct_rows = {frozenset(_filled(cells)) for cells in start}
    rows_with = Counter(cell for cells in distinct_rows for cell in cells)

    def is_heading(cell: str) -> bool:
        return rows_with[cell] == 1 and is_name(cell)

    row = named_row(start[: 2 * MOST_HEADER_ROWS], is_heading)
    if row is None or _known_names(start[row], is_heading) > 1:
        return row
    size = len(_filled(start[row]))
    if any(len(_filled(above)) >= max(2, size) for above in start[:row]):
        return None
    if size == 1 and row + 1 < len(start) and _known_names(start[row + 1], is_heading):
        return row + 1
    return row


def _stands_above_codes(cells: Cells, below: list[Cells]) -> bool:
    """In any language, a header has a word above the column of ids or addresses."""
    if any(map(is_code, cells)):
        return False
    return any(cell and all(map(is_code, column)) for cell, column in _with_columns(cells, below))


def _is_an_entry(cells: Cells, below: list[Cells]) -> bool:
    """Whether anything shows a list's first row to be like the others. Its words alone cannot."""
    if not below or any(map(is_code, cells)):
        return True
    if any(cell and cell in column for cell, column in _with_columns(cells, below)):
        return True
    if len(cells) > 1:
        return is_sentence(cells)  # "Lee, Ann" is one name
    # In a single column, a heading stands out as one word above full names.
    above_full_names = all(" " in " ".join(other) for other in below)
    return " " in cells[0] or not above_full_names
