"""Splitting a line whose quotes may enclose cells, or may be part of the text.

CSV libraries take every opening quote at its word, so that one in a text swallows the next rows.
"""

import re

from core.data.formats.layout import Cells, value_kind
from core.data.formats.text import lines

_FEWEST_ENCLOSED = 3
_AS_TEXT = "has a quote that was read as part of the text"
_RUNS_ON = "has a cell in quotes that goes on over what could be further rows"


def _closes_where_it_opens(together: Cells, last_line: Cells) -> bool:
    """Two stray quotes can pass for one cell only if they stand in the same column."""
    column = next((at for at, cell in enumerate(together) if "\n" in cell), 0)
    return "".join(last_line[column : column + 1]).rstrip().endswith('"')


class Splitter:
    """Splits the rows of one file."""

    def __init__(self, separator: str) -> None:
        mark, self._separator = re.escape(separator), separator
        self._cell = re.compile(rf' *"((?:[^"]++|"")*+)" *(?![^{mark}\n])|[^{mark}\n]*')
        self._enclosed = re.compile(rf'(?<![^{mark}\n])"(?:[^"]++|"")++"(?![^{mark}\n])')
        self._standard: bool | None = None

    def split(self, text: str, at: int = 0) -> tuple[Cells, int]:
        """The row that starts here, and where the next does. A quote must enclose a whole cell."""
        cells = []
        while found := self._cell.match(text, at):
            cells.append(found[0] if found[1] is None else found[1].replace('""', '"'))
            if not text.startswith(self._separator, at := found.end()):
                break
            at += 1
        return cells, min(at + 1, len(text))

    def row(self, text: str, at: int, width: int) -> tuple[Cells, int, str | None]:
        """`split`, for a row that should have `width` cells; and any remark on its quotes."""
        cells, end = self.split(text, at)
        first, *more = lines(text[at:end])
        if more and len(cells) == width and self._by_the_standard(text):
            return cells, end, None
        if more:
            apart = [self._line(line, width) for line in (first, *more) if line.strip()]
            whole = [row for row in apart if len(row) == width]
            could_be_rows = width > 1 and len(whole) >= max(2, len(apart) - 1)
            could_be_rows &= _closes_where_it_opens(cells, apart[-1])
            if len(cells) == width and not (could_be_rows and self._alike(*whole[-2:])):
                return cells, end, _RUNS_ON if could_be_rows else None
        cells = self._line(first, width)
        stray = any(cell.lstrip().startswith('"') for cell in cells)
        return cells, at + len(first), _AS_TEXT if stray else None

    def _by_the_standard(self, text: str) -> bool:
        """Whether every quote of the file encloses a cell, and too many do for an accident."""
        if self._standard is None:
            rest, count = self._enclosed.subn("", text)
            self._standard = count >= _FEWEST_ENCLOSED and '"' not in rest.replace('""', "")
        return self._standard

    def _line(self, line: str, width: int) -> Cells:
        """One line by itself, in the first way that gives it the right number of cells."""
        cells, literal = self.split(line)[0], line.rstrip("\n").split(self._separator)
        ways = cells, literal, self._rejoined(cells, len(cells) - width)
        return next((way for way in ways if len(way) == width), cells)

    def _alike(self, a: Cells, b: Cells) -> bool:
        """Rows have their numbers in the same places, and prose has a space after its commas."""
        if len(a) < 3 and not (self._separator == "\t" and all([*a, *b])):
            return False  # a single comma proves too little
        return all(
            (x[0] == " ") == (y[0] == " ") and ('"' in x + y or value_kind(x) == value_kind(y))
            for x, y in zip(a, b, strict=True)
            if value_kind(x) and value_kind(y)
        )

    def _rejoined(self, cells: Cells, surplus: int) -> Cells:
        """Some writers quote a cell, but do not double the quotes inside it."""
        for at in range(len(cells) - surplus if surplus > 0 else 0):
            text = self._separator.join(cells[at : at + surplus + 1]).strip()
            if text.startswith('"') and text.endswith('"'):
                return [*cells[:at], text[1:-1], *cells[at + surplus + 1 :]]
        return cells
