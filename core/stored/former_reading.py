"""How release 1.1.0 read a file, where today's reader differs. Its chains learnt from that."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import is_
from unicodedata import normalize

import chardet
import numpy as np
import pyarrow as pa

from core.data.formats.text import UNMARKED_UTF_16, is_unicode
from core.data.tables.aside import FREE_TEXT, IDENTIFIER, MOST_CATEGORIES
from core.data.tables.cells import Given, as_numbers, typed_table
from core.data.tables.table import Column, Table, Texts
from core.errors import InputError

WESTERN = "cp1252"
"""What it took every text for that was not Unicode."""

NUMBERED = re.compile(r"column \d+")

_WESTERN_LETTERS = bytes(range(256)).decode(WESTERN, "ignore") + bytes(range(256)).decode("latin-1")
_WESTERN_FORMS = set(_WESTERN_LETTERS + normalize("NFKC", _WESTERN_LETTERS).lower())
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|no|nr)\.?$|^id[\W_]|^row$|^unnamed: \d+$)|[a-z]I[dD]$"
)


def former_encoding(content: bytes) -> str:
    """What it took a file for, where today's reader asks. It needed no mark to read UTF-16."""
    found = chardet.detect(content, compat_names=False)["encoding"]
    return found if found in UNMARKED_UTF_16 else WESTERN


def former_forms(text: str, encoding: str | None) -> set[str]:
    """A text of a file in `encoding`, and each way in which it may have been garbled then."""
    return {text, *(_garbled(text, encoding, taken_for) for taken_for in (WESTERN, "latin-1"))}


def _garbled(text: str, encoding: str | None, taken_for: str) -> str:
    if encoding is None or is_unicode(encoding):
        return text
    return text.encode(encoding, "replace").decode(taken_for, "replace").strip()


def _taken_for(table: Table) -> str:
    """Latin-1, if the file has any byte that Windows-1252 lacks."""
    texts = (text for column in table.columns for text in (column.name, *(column.values or ())))
    lacking = any("\ufffd" in _garbled(text, table.encoding, WESTERN) for text in texts)
    return "latin-1" if lacking else WESTERN


def former_table(table: Table, names: Sequence[str], known_words: Iterable[str]) -> Table:
    """The table as a chain of that release must be given it, to answer as it did.

    Cells were rewritten, 10² as 102. Other alphabets were garbled, unless the chain knows words
    in one: it then learnt from a Unicode file. `names` are the columns that the chain knows.
    """
    garbled = _WESTERN_FORMS.issuperset("".join(known_words))
    garble = partial(
        _garbled, encoding=table.encoding if garbled else None, taken_for=_taken_for(table)
    )
    if all(map(NUMBERED.fullmatch, names)) and table.find(names[0]) is None:
        # Its header was taken for a row.
        former_names = [f"column {at + 1}" for at in range(len(table.columns))]
    else:
        former_names = [garble(column.name) for column in table.columns]
    columns = [_former_column(table, at, name, garble) for at, name in enumerate(former_names)]
    typed = [column for column in columns if isinstance(column, Column)]
    if len(typed) == len(columns):
        return table if all(map(is_, typed, table.columns)) else replace(table, columns=typed)
    given: list[Given] = [
        column if isinstance(column, tuple) else (replace(column), table.numbers(at))
        for at, column in enumerate(columns)
    ]
    return typed_table(given, table.place)


def _former_column(
    table: Table, position: int, name: str, garble: Callable[[str], str]
) -> Column | tuple[str, Texts]:
    """The column itself if it was the same then; or its name and texts, if those must be typed."""
    column = table.columns[position]
    if column.written is None:  # the values of ARFF were only ever garbled
        values = column.values and [garble(value) for value in column.values]
    else:
        values = column.values
        texts, codes = table.written(position)
        then = [normalize("NFKC", garble(text)) for text in texts]
        if table.header is not None and table.encoding is None:  # a workbook
            then = [text.replace("\r", "_x000D_") for text in then]
        if then != texts:
            return name, pa.chunked_array([pa.array(then, pa.large_string()).take(codes)])
    if (name, values) == (column.name, column.values):
        return column
    return replace(column, name=name, values=values)


def former_roles(table: Table) -> dict[int, str]:
    """The features of that release for which today's reader proposes another role."""
    found = {}
    for at, column in enumerate(table.columns):
        numbers = table.numbers(at)
        present = numbers[~np.isnan(numbers)]
        if column.values is None:
            counts_rows = at == 0 and len(present) >= 10 and (np.diff(present) == 1).all()
            if column.aside == IDENTIFIER and not (counts_rows or _ID_NAME.search(column.name)):
                found[at] = "number"
        elif column.aside == "empty":
            continue
        elif column.aside == FREE_TEXT and column.written is not None:
            distinct, count = len(column.values), len(present)
            if not (
                distinct > MOST_CATEGORIES or distinct == count > 4 or 20 < distinct > count / 2
            ):
                found[at] = "category"
        elif not _ID_NAME.search(column.name) or len(column.values) < len(present):
            with suppress(InputError):  # codes such as 4G and 02134 were numbers
                if column.written is not None and len(as_numbers(table, at)[0]):
                    found[at] = "number"
    return found
