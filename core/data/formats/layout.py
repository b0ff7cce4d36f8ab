"""Telling the data from what people put around it: titles, headers, sums and remarks."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

from core.data.tables.cells import MISSING_NUMBER
from core.data.tables.truths import truth_values

Cells = list[str]

LOOKED_AT = 60
MOST_HEADER_ROWS = 5

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
_SUMMARY = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|count|average|avg|mean|mittelwert|median|variance|sd"
    r"|std|st(d|andard)?\.? ?dev(iation)?|min(imum)?|max(imum)?)\.?\s*:?",
    re.IGNORECASE,
)
_SOURCE = re.compile(r"(data )?(source|note|quelle)s? ?:|[*©]", re.IGNORECASE)


def value_kind(cell: str) -> str | None:
    """What a cell holds: a "number", a "truth" or a "word"; None if it is missing."""
    if (cell := cell.strip()).lower() in MISSING_NUMBER:
        return None
    return "number" if _NUMBER.fullmatch(cell) else "truth" if truth_values([cell]) else "word"


def is_footer(cells: Cells, width: int) -> bool | None:
    """Whether a last row is a summary or a remark. None if a row with one text looks the same."""
    first, *others = filter(str.strip, cells)
    sentence = _is_sentence(cells) and bool(re.search(r"\S \S|\D:|^\W+$", first))
    source = _SOURCE.match(first.strip()) and (sentence or len(others) < width - 1)
    if source or _SUMMARY.fullmatch(first.strip()) or (sentence and len(cells) != width):
        return True
    return None if sentence and not others else False


def header_rows(start: list[Cells], width: int) -> range:
    """Which of the first rows are not data. Any above them are a title."""
    later = start[len(start) // 2 :]
    used = {at for cells in later for at, cell in enumerate(cells) if cell.strip()}
    # A header fills nearly all the columns in use. One name may lack, as over an index.
    needed = min(len(used), max(2, len(used) - 1), max(2, round(0.8 * len(used))))
    top = next((at for at, cells in enumerate(start) if len(_names(cells)) >= needed), 0)
    if _is_data(start[top], start[top + 1 :]):
        while top and len(start[top - 1]) == width and _is_data(start[top - 1], start[top:]):
            top -= 1  # a first row with gaps is no title
        return range(top, top)
    end, last = top + 1, min(top + MOST_HEADER_ROWS, len(start) - 1)
    while end < last and _continues_header(start[end - 1 :], width):
        end += 1
    # Under several header rows, pandas gives the name of its index a row to itself.
    end += top + 1 < end < last and not start[top][0] and _names(start[end]) == start[end][:1]
    return range(top, end)


def naming_row(start: list[Cells], rows: range, width: int) -> int:
    """The header row that names the columns: the one with the most distinct, short cells."""

    def rank(at: int) -> tuple[bool, int, int]:
        return len(start[at]) <= width, len(set(_names(start[at]))), -len("".join(start[at]))

    return max(rows, key=rank)


def _names(cells: Cells) -> Cells:
    return list(filter(None, map(str.strip, cells)))


def _is_sentence(cells: Cells) -> bool:
    """Whether its cells are only the pieces between the commas of a text."""
    return all(cell[0] == " " for cell in list(filter(str.strip, cells))[1:])


@dataclass
class _Likeness:
    """How a row's cells compare with the columns below them."""

    alike: list[bool] = field(default_factory=list)
    """For each cell over numbers or truths, whether it is one too."""
    again: int = 0
    """The cells that come again in their column."""
    alone: int = 0
    """The cells that stand alone in a column where every other value comes again."""

    @classmethod
    def of(cls, cells: Cells, below: list[Cells]) -> "_Likeness":
        found = cls()
        others = (row for row in below if _names(row) != _names(cells))  # not a repeated header
        for cell, column in zip(cells, zip_longest(*others, fillvalue=""), strict=False):
            texts, kind = Counter(map(str.strip, column)), value_kind(cell := cell.strip())
            kinds = Counter(map(value_kind, column))
            usual = max(("number", "truth", "word"), key=kinds.__getitem__)
            if kind is None or not kinds[usual]:
                continue
            found.again += cell in texts
            if usual != "word":
                # A column may well be named y or t.
                found.alike.append(
                    kind == usual and (len(cell) > 1 or cell.isdigit() or cell in texts)
                )
            elif cell not in texts:
                found.alone += sum(n for n in texts.values() if n > 1) >= max(6, len(column) - 1)
        return found


def _is_data(cells: Cells, below: list[Cells]) -> bool:
    named = _names(cells)
    if len(named) > 2 and named in ([str(n + at) for n in range(len(named))] for at in (0, 1)):
        return False  # pandas' own names for columns without any
    like = _Likeness.of(cells, below)
    return (bool(like.alike) and all(like.alike)) or like.again > len(cells) / 2


def _continues_header(rows: list[Cells], width: int) -> bool:
    """Whether the second row is a header too. In doubt it is data, since bad data is reported."""
    above, cells, *below = rows
    like, names = _Likeness.of(cells, below), _names(cells)
    if any(like.alike) or like.again or any(re.match(r"\W?\d", name) for name in names):
        return False
    title = len(above) > width or (_is_sentence(above) and not _is_sentence(cells))
    groups = len(set(_names(above))) < len(_names(above))
    units = len(like.alike) == sum(value_kind(cell) is not None for cell in cells)
    odd = len(like.alike) + like.alone > 1 and (units or len(set(names)) == len(names))
    return title or groups or odd
