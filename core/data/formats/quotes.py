"""Splitting a line whose quotes may enclose cells, or may be part of the text.

CSV libraries let every opening quote start a quoted cell. A stray one then swallows the next rows.
"""

import re

from core.data.formats.layout import Cells, value_kind
from core.data.formats.text import lines

_FEWEST_ENCLOSED = 3
_AS_TEXT = "has a quote that was read as part of the text"
_RUNS_ON = "has a cell in quotes that goes on over what could be further rows"


class Splitter:
    """Splits the rows of one file."""

    def __init__(self, separator: str) -> None:
        self._separator = separator
        mark = re.escape(separator)
        self._cell = re.compile(rf' *"((?:[^"]++|"")*+)" *(?![^{mark}\n])|[^{mark}\n]*')
        self._enclosed = re.compile(rf'(?<![^{mark}\n])"(?:[^"]++|"")++"(?![^{mark}\n])')
        self._standard: bool | None = None

    def split(self, text: str, start: int = 0) -> tuple[Cells, int]:
        """The row that starts here, and where the next does. A quote must enclose a whole cell."""
        cells = []
        while found := self._cell.match(text, start):
            enclosed = found[1]
            cells.append(found[0] if enclosed is None else enclosed.replace('""', '"'))
            start = found.end() + 1
            if not text.startswith(self._separator, found.end()):
                break
        return cells, min(start, len(text))

    def row(self, text: str, start: int, width: int) -> tuple[Cells, int, str | None]:
        """`split`, for a row that should have `width` cells; and any remark on its quotes."""
        cells, end = self.split(text, start)
        own_lines = list(lines(text[start:end]))
        if len(own_lines) > 1 and len(cells) == width:
            if self.is_standard(text):
                return cells, end, None
            separate = self._as_separate_rows(own_lines, cells)
            if not separate:
                return cells, end, None
            if not self._are_alike(separate[-2], separate[-1]):
                return cells, end, _RUNS_ON
        cells = self._line(own_lines[0], width)
        has_stray_quote = any(cell.lstrip().startswith('"') for cell in cells)
        return cells, start + len(own_lines[0]), _AS_TEXT if has_stray_quote else None

    def is_standard(self, text: str) -> bool:
        """Whether every quote of the file encloses a cell, and too many do for an accident."""
        if self._standard is None:
            rest, count = self._enclosed.subn("", text)
            self._standard = count >= _FEWEST_ENCLOSED and '"' not in rest.replace('""', "")
        return self._standard

    def _as_separate_rows(self, own_lines: list[str], together: Cells) -> list[Cells]:
        """The rows that these lines would be if their quotes were stray; none if they cannot be."""
        width = len(together)
        apart = [self._line(line, width) for line in own_lines if line.strip()]
        whole = [row for row in apart if len(row) == width]
        if width == 1 or len(whole) < max(2, len(apart) - 1):
            return []
        # Two stray quotes can pass for one cell only if they stand in the same column.
        column = next((at for at, cell in enumerate(together) if "\n" in cell), 0)
        last = apart[-1]
        if column < len(last) and last[column].rstrip().endswith('"'):
            return whole
        return []

    def _line(self, line: str, width: int) -> Cells:
        """One line by itself, in the first way that gives it the right number of cells."""
        cells, _ = self.split(line)
        if len(cells) == width:
            return cells
        ignoring_quotes = line.rstrip("\n").split(self._separator)
        if len(ignoring_quotes) == width:
            return ignoring_quotes
        if len(cells) > width:
            return self._rejoined(cells, len(cells) - width)
        return cells

    def _are_alike(self, one: Cells, other: Cells) -> bool:
        """Rows have their numbers in the same places, and prose has a space after its commas."""
        full_with_tabs = self._separator == "\t" and all(one) and all(other)
        if len(one) < 3 and not full_with_tabs:
            return False  # a single comma proves too little
        for a, b in zip(one, other, strict=True):
            if value_kind(a) is None or value_kind(b) is None:
                continue
            if a.startswith(" ") != b.startswith(" "):
                return False
            if '"' not in a + b and value_kind(a) != value_kind(b):
                return False
        return True

    def _rejoined(self, cells: Cells, surplus: int) -> Cells:
        """Some writers quote a cell, but do not double the quotes inside it."""
        for start in range(len(cells) - surplus):
            end = start + surplus + 1
            text = self._separator.join(cells[start:end]).strip()
            if text.startswith('"') and text.endswith('"'):
                return [*cells[:start], text[1:-1], *cells[end:]]
        return cells
