"""Telling the data from what people put around it: titles, headers, sums and remarks."""

import re
from collections import Counter
from itertools import zip_longest

from core.data.cells import MISSING_NUMBER
from core.data.truths import truth_values

Cells = list[str]

LOOKED_AT = 60
MOST_HEADER_ROWS = 5

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
_FOOTER = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|count|average|avg|mean|mittelwert|median|variance|sd"
    r"|std|st(d|andard)?\.? ?dev(iation)?|min(imum)?|max(imum)?)\.?\s*:?"
    r"|(source|note|quelle)s? ?:.*",
    re.IGNORECASE | re.DOTALL,
)


def value_kind(cell: str) -> str | None:
    """What a cell holds: a "number", a "truth" or a "word"; None if it is missing."""
    if (cell := cell.strip()).lower() in MISSING_NUMBER:
        return None
    return "number" if _NUMBER.fullmatch(cell) else "truth" if truth_values([cell]) else "word"


def may_be_footer(cells: Cells, width: int) -> bool:
    """Whether a last row begins with a word such as Total, or is a sentence and no row at all."""
    first, *others = filter(str.strip, cells)
    incomplete = len(cells) != width or len(others) < width - 2
    remark = incomplete and _is_sentence(cells) and re.search(r"\S \S|\D:|^\W+$", first)
    return bool(remark or _FOOTER.fullmatch(first.strip()))


def header_rows(start: list[Cells], width: int) -> range:
    """Which of the first rows are not data. Any above them are a title."""
    later = start[len(start) // 2 :]
    used = {at for cells in later for at, cell in enumerate(cells) if cell.strip()}
    # A header fills nearly all the columns in use. One name may lack, as over an index.
    needed = min(len(used), max(2, len(used) - 1), max(2, round(0.8 * len(used))))
    top = next((at for at, cells in enumerate(start) if len(_names(cells)) >= needed), 0)
    if _is_data(start[top], start[top + 1 :]):
        return range(top, top)
    end, last = top + 1, min(top + MOST_HEADER_ROWS, len(start) - 1)
    while end < last and _continues_header(start[end - 1 :], width):
        end += 1
    return range(top, end)


def naming_row(start: list[Cells], rows: range, width: int) -> int:
    """Groups and units repeat, and titles and descriptions are long. Names are neither."""

    def rank(at: int) -> tuple[bool, int, int]:
        return len(start[at]) <= width, len(set(_names(start[at]))), -len("".join(start[at]))

    return max(rows, key=rank)


def _names(cells: Cells) -> Cells:
    return list(filter(None, map(str.strip, cells)))


def _is_sentence(cells: Cells) -> bool:
    """Whether its cells are only the pieces between the commas of a text."""
    return all(cell[0] == " " for cell in list(filter(str.strip, cells))[1:])


def _likeness(cells: Cells, below: list[Cells]) -> tuple[list[bool], int]:
    """Whether each cell over numbers or truths is of their kind; and how many cells come again."""
    alike, again = [], 0
    others = (row for row in below if _names(row) != _names(cells))  # not a repeated header
    for cell, column in zip(cells, zip_longest(*others, fillvalue=""), strict=False):
        texts = Counter(map(str.strip, column))
        kinds = Counter[str | None]()
        for text, count in texts.items():
            kinds[value_kind(text)] += count
        usual = max(
            ("word", "truth", "number"), key=lambda kind: kinds[kind] - (kind == "word") / 2
        )
        if kind := value_kind(cell):
            alike += [kind == usual] if usual != "word" and kinds[usual] else []
            again += cell.strip() in texts
    return alike, again


def _is_data(cells: Cells, below: list[Cells]) -> bool:
    named = _names(cells)
    if len(named) > 2 and named in ([str(n + at) for n in range(len(named))] for at in (0, 1)):
        return False  # pandas' own names for columns without any
    alike, again = _likeness(cells, below)
    return (bool(alike) and all(alike)) or again > len(cells) / 2


def _continues_header(rows: list[Cells], width: int) -> bool:
    """Whether the second row is no data either. One word among numbers may be a mere slip."""
    above, cells, *below = rows
    alike, again = _likeness(cells, below)
    title = len(above) > width or (_is_sentence(above) and not _is_sentence(cells))
    groups = len(set(_names(above))) < len(_names(above))
    words = sum(value_kind(cell) is not None for cell in cells)
    return not (any(alike) or again) and (title or groups or len(alike) >= min(2, words) > 0)
