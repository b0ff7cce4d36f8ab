"""CSV and TSV, with whichever separator they have."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from core.data.grid import LOOKED_AT, Row, read_grid
from core.data.table import Table
from core.data.text import lines
from core.errors import InputError

# Of two that fit equally, the earlier wins: commas also stand in numbers and in lists of tags.
SEPARATORS = "\t;|,"


def read_delimited(text: str) -> Table:
    stated = re.match(r'"?sep=(.)"?[\r\n]', text)
    separator = stated[1] if stated else max(SEPARATORS, key=lambda mark: _fit(text, mark))
    rows = islice(_rows(text, separator), bool(stated), None)
    return read_grid(rows, "line")


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many of the first lines split into the same number of cells, if into several."""
    widths = Counter[int]()
    with suppress(InputError):
        for _, cells in islice(_rows(text, separator), LOOKED_AT):
            widths[len(cells)] += len(cells) > 1
    return max(widths.values(), default=0), -SEPARATORS.index(separator)


def _rows(text: str, separator: str) -> Iterator[Row]:
    # Spaces between a closing quote and the separator would trip the strict reader.
    gap = re.compile(rf'(?<=[^"{re.escape(separator)}])" +(?={re.escape(separator)}|\r?$)')
    tidy = (gap.sub('"', line) if '" ' in line else line for line in lines(text))
    reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {start:,} has a quote that is not closed properly ({error})."
        ) from None
