"""CSV and TSV, with whichever separator they have. pyarrow parses the cells."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from core.data.formats.grid import Grid
from core.data.formats.layout import LOOKED_AT
from core.data.formats.quotes import Splitter
from core.data.limits import within

# Of two that fit equally, the earlier wins: commas also stand in numbers and in lists of tags.
SEPARATORS = "\t;|,"
BLOCK_BYTES = 2**25
_NO_SEPARATOR = "\x1f"


class _Fit(NamedTuple):
    """How a separator suits the first rows."""

    width: int
    rows: int
    """How many rows split into `width` cells. It is 0 if none splits at all."""
    lone: int
    """How many rows do not split. It is 0 if the very first row does."""
    spans_lines: bool
    """Whether all rows have one width although some cell has several lines: strong evidence."""


def delimited_grid(text: str, notes: list[str], least: int = 0) -> Grid:
    """The grid is as wide as most rows, or `least`. A longer row's last cell takes the rest."""
    # Files that were joined end to end have a byte-order mark in the middle.
    text = text.replace("\ufeff", "")
    text = re.sub(r"\r\n?", "\n", text) if "\r" in text else text
    stated = re.match(r'"?sep=([\t !#-~])"?\n', text)
    start = stated.end() if stated else 0
    fits = {mark: _fit(text, start, mark) for mark in (stated[1] if stated else SEPARATORS)}
    separator = max(fits, key=lambda mark: (fits[mark].spans_lines, fits[mark].rows))
    within("columns", width := max(least, fits[separator].width))
    if not stated and fits[separator].lone >= fits[separator].width * fits[separator].rows:
        separator, width = _NO_SEPARATOR, 1  # one column of texts, a few of which have commas
    numbers, widths, blocks, block = array("q"), array("i"), [], bytearray()
    spans: dict[int, int] = {}
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for number, count, line in _even_lines(text, start, separator, width, notes):
            numbers.append(number)
            if (taken := line.count("\n")) > 1:
                spans[number] = taken
            widths.append(count)
            within("rows", len(numbers) - 1)
            within("cells", (len(numbers) - 1) * width)
            block += line.encode()
            if len(block) > BLOCK_BYTES:
                blocks.append(pool.submit(_parsed, block, separator, width))
                block = bytearray()
        blocks += [pool.submit(_parsed, block, separator, width)] if block else []
    columns = pa.concat_tables([each.result() for each in blocks]).columns if blocks else []
    return Grid(columns, numbers, np.array(widths, np.intc), "line", spans)


def _fit(text: str, at: int, separator: str) -> _Fit:
    counts, splitter, broken = list[int](), Splitter(separator), False
    for _ in range(LOOKED_AT):
        cells, at = splitter.split(text, at)
        if len(cells) > 1 or cells[0].strip():
            counts.append(len(cells))
            broken |= any("\n" in cell for cell in cells)
    widths = Counter(counts)
    lone, widths[1] = widths[1] * (counts[:1] == [1]), 0
    # By cells and not by rows, so that a few lines of title do not outvote a short table.
    width, rows = max(widths.items(), key=lambda item: (item[0] * item[1], item[0]))
    return _Fit(width, rows, lone, broken and len(set(counts)) == 1)


def _even_lines(
    text: str, at: int, separator: str, width: int, notes: list[str]
) -> Iterator[tuple[int, int, str]]:
    """Each row's number and count of cells, and the row as strict CSV of exactly `width` cells."""
    mark, splitter, number = re.escape(separator), Splitter(separator), 1 + bool(at)
    cell = rf'(?>"(?:[^"]++|"")*+"|(?! *")[^{mark}\n]*)'
    strict, said = re.compile(rf"{cell}(?:{mark}{cell}){{{width - 1}}}\n"), set()
    while at < len(text):
        end, taken = text.find("\n", at) + 1 or len(text), 1
        line = text[at:end]
        if strict.fullmatch(line) if '"' in line else line.count(separator) == width - 1:
            yield number, width, line
        elif line.strip():
            cells, end, remark = splitter.row(text, at, width)
            if remark and remark not in said:
                said.add(remark)
                notes.append(f"Line {number:,} {remark}.")
            count = len(cells) if "".join(cells[width:]).strip() else min(width, len(cells))
            last = separator.join(cells[width - 1 : count])
            quoted = (c.replace('"', '""') for c in [*(cells + [""] * width)[: width - 1], last])
            yield number, count, '"' + f'"{separator}"'.join(quoted) + '"\n'
            taken = text.count("\n", at, end)
        at, number = end, number + taken


def _parsed(block: bytearray, separator: str, width: int) -> pa.Table:
    names = list(map(str, range(width)))
    return csv.read_csv(
        pa.BufferReader(block),
        csv.ReadOptions(column_names=names, block_size=len(block) + 1, use_threads=False),
        csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
