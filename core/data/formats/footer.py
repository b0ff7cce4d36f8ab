"""The last rows that are no data: sums, means and remarks.

A word such as Total or Max never decides, since it may be a name. The row must also be out of
shape: it lacks what every row above has, or it is worked out from those rows.
"""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.formats.grid import Grid, Positions
from core.data.formats.layout import LOOKED_AT, Cells, is_sentence, value_kind
from core.data.tables.aside import is_wordy
from core.data.tables.numerals import Readings
from core.data.tables.table import Floats

MOST_ROWS = 12

Statistic = Callable[[Floats], Any]

_SUMMARIES: dict[str, tuple[Statistic, ...]] = {
    r"(grand )?totals?|sum|summe|gesamt|count": (np.sum, len, np.mean),
    r"average|avg|mean|mittelwert": (np.mean,),
    r"median": (np.median,),
    r"variance": (np.var, lambda values: np.var(values, ddof=1)),
    r"sd|std|st(d|andard)?\.? ?dev(iation)?": (np.std, lambda values: np.std(values, ddof=1)),
    r"min(imum)?": (np.min,),
    r"max(imum)?": (np.max,),
}
_SOURCE = re.compile(r"(data )?(source|note|quelle)s? ?:|[*©]", re.IGNORECASE)


class _Verdict(Enum):
    DATA = auto()
    FOOTER = auto()
    BELOW_A_FOOTER = auto()
    """A footer only if one stands above it."""
    BESIDE_A_FOOTER = auto()
    """A footer only if one stands above or below it, as Min does in Min, Max and Mean."""


def footer_start(grid: Grid, rows: Positions) -> int:
    """How many of `rows` are data. In a single column, nothing can be out of shape."""
    start = len(rows)
    if len(grid.columns) < 2:
        return start
    for cells in reversed(grid.cells(rows[1:][-MOST_ROWS:])):
        word = _first_word(cells)[1]
        if not (summary_statistics(word) or _SOURCE.match(word) or is_sentence(cells)):
            break
        start -= 1
    for cut in range(start, len(rows)):
        verdicts = list(_Body(grid, rows[:cut]).verdicts(rows[cut:]))
        can_begin = verdicts[0] is not _Verdict.BELOW_A_FOOTER
        if can_begin and _Verdict.FOOTER in verdicts and _Verdict.DATA not in verdicts:
            return cut
    return len(rows)


def _first_word(cells: Cells) -> tuple[int, str]:
    """The first cell that is not blank, after its column."""
    return next((at, cell.strip()) for at, cell in enumerate(cells) if cell.strip())


def summary_statistics(word: str) -> tuple[Statistic, ...]:
    """What a row that begins with this word would hold, if it were a summary."""
    for words, statistics in _SUMMARIES.items():
        if re.fullmatch(rf"({words})\.?\s*:?", word, re.IGNORECASE):
            return statistics
    return ()


class _Body:
    """The rows above a possible footer."""

    def __init__(self, grid: Grid, rows: Positions) -> None:
        self._grid = grid
        self._rows = rows
        self._last = grid.cells(rows[-LOOKED_AT:])
        self._always_filled = set.intersection(*map(_filled, self._last))

    def verdicts(self, below: Positions) -> Iterator[_Verdict]:
        for row, cells in zip(below, self._grid.cells(below), strict=True):
            at, word = _first_word(cells)
            if len(self._grid.holding(self._rows, [[word]], at)):
                verdict = _Verdict.DATA  # the rows above have that word too
            elif summary_statistics(word):
                verdict = self._of_summary(cells)
            else:
                verdict = self._of_remark(cells, row)
            yield verdict
            if verdict is _Verdict.DATA:
                return

    def _of_remark(self, cells: Cells, row: int) -> _Verdict:
        at, word = _first_word(cells)
        is_prose = is_sentence(cells) and re.search(r"\S \S|\D:|^\W+$", word)
        if is_prose and len(cells) != len(self._grid.columns):
            return _Verdict.FOOTER
        is_lone_prose = is_prose and len(_filled(cells)) == 1
        names_source = _SOURCE.match(word)
        set_apart = self._grid.after_gap(row, self._rows[-1])
        lacking = self._always_filled - _filled(cells)
        half_empty = 2 * len(lacking) >= max(1, len(self._always_filled))
        among_texts = is_wordy([above[at] for above in self._last if at < len(above)])
        if names_source and set_apart and (half_empty or is_prose):
            return _Verdict.FOOTER
        if names_source and half_empty and not among_texts:
            return _Verdict.FOOTER
        if is_lone_prose and half_empty and set_apart:
            return _Verdict.FOOTER
        return _Verdict.BELOW_A_FOOTER if names_source or is_lone_prose else _Verdict.DATA

    def _of_summary(self, cells: Cells) -> _Verdict:
        if len(cells) < min(map(len, self._last)):
            return _Verdict.FOOTER
        first, word = _first_word(cells)
        others = [self._number(at, cells[at].strip()) for at in sorted(_filled(cells) - {first})]
        numbers = [number for number in others if number is not None]
        has_gaps = bool(self._always_filled - _filled(cells))
        if not numbers:
            return _Verdict.BELOW_A_FOOTER if has_gaps else _Verdict.DATA
        if any(number.is_impossible for number in numbers):
            return _Verdict.FOOTER
        if all(number.is_one_of(summary_statistics(word)) for number in numbers):
            odd = any(number.is_odd or (has_gaps and number.is_new) for number in numbers)
            return _Verdict.FOOTER if odd else _Verdict.BESIDE_A_FOOTER
        far_out = any(number.is_far_out for number in numbers)
        return _Verdict.FOOTER if has_gaps and far_out else _Verdict.DATA

    def _number(self, position: int, cell: str) -> "_Number | None":
        """None unless the cell is a number, and its column has several."""
        if value_kind(cell) is None or position >= len(self._grid.columns):
            return None
        above = pc.utf8_trim_whitespace(self._grid.column(position, self._rows))
        above = above.filter(pc.match_substring_regex(above, r"\d")).cast(pa.large_string())
        found = Readings.of(pa.concat_arrays([*above.chunks, pa.array([cell], above.type)]))
        values = found.comma if found.marks == {","} else found.point
        column = values[:-1][~np.isnan(values[:-1])]
        if np.isnan(values[-1]) or len(column) < 2:
            return None
        return _Number(float(values[-1]), column)


def _filled(cells: Cells) -> set[int]:
    return {at for at, cell in enumerate(cells) if cell.strip()}


class _Number:
    """A number of a last row, with the column above it."""

    def __init__(self, value: float, column: Floats) -> None:
        self._value = value
        self._column = column

    def is_one_of(self, statistics: tuple[Statistic, ...]) -> bool:
        """Whether it is such a statistic of its column, rounded to the decimals that it has."""
        decimals = len(np.format_float_positional(self._value).partition(".")[2])
        slack = 0.51 * 10.0**-decimals
        values = (statistic(self._column) for statistic in statistics)
        return any(np.isclose(value, self._value, rtol=1e-9, atol=slack) for value in values)

    @property
    def is_new(self) -> bool:
        return self._value not in self._column

    @property
    def is_impossible(self) -> bool:
        """Whether it is something else in a column of 0s and 1s."""
        flags = len(self._column) > 5 and np.isin(self._column, (-1, 0, 1)).all()
        return bool(flags and self._value not in (-1, 0, 1))

    @property
    def is_odd(self) -> bool:
        """Whether it lies beyond its column, or is a fraction among whole numbers."""
        inside = self._column.min() <= self._value <= self._column.max()
        return not inside or bool(self._value % 1 and not (self._column % 1).any())

    @property
    def is_far_out(self) -> bool:
        return bool(self._value > 3 * np.abs(self._column).max())
