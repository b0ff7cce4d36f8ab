"""The small tables of a homework, as people type them and as spreadsheets open them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from core.data.formats.layout import Cells
from core.data.formats.reading import read_text_table
from core.data.formats.text_table import TextTable
from core.data.limits import lowered
from core.spreadsheet import csv_text

MOST_BYTES = 20 * 2**20
_LIMITS = {"bytes": MOST_BYTES, "rows": 20_000, "columns": 1_000, "cells": 2_000_000}


def read_small_table(content: bytes, notes: list[str], encoding: str | None = None) -> TextTable:
    with lowered(_LIMITS):
        return read_text_table(content, encoding, notes)


def tidy_rows(table: TextTable) -> dict[str, Cells]:
    """Each row under its place, such as "line 3"."""
    return {place: list(map(tidy, cells)) for place, cells in table.rows.items()}


def csv_bytes(head: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    return csv_text(head, rows, marked=True).encode()


def tidy(text: str) -> str:
    """On one line, and with nothing in it that a terminal would obey or a file cannot hold."""
    plain = re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e\ufeff]", " ", text)
    return " ".join(unicodedata.normalize("NFC", plain).split())


def folded(text: str) -> str:
    """For comparing names. `csv_text` puts an apostrophe before what looks like a formula."""
    return tidy(text).replace("’", "'").lstrip("'").casefold()
