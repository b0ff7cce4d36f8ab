"""One column that lists each row's labels."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data.limits import within
from core.data.table import LIST_MARK, Table
from core.errors import InputError

_UNKNOWN = ("?", "NA", "N/A", "n/a", "#N/A")
# As Python, JSON and R print a list.
_WRAPPED = re.compile(r"\[(.*)\]|\{(.*)\}|(?:c|set|)\(([^()]*)\)|character\(0\)", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def read_tags(table: Table, position: int, notes: list[str]) -> tuple[list[str], NDArray[Any]]:
    """The tags, and Y. An empty cell has none; a `?` leaves its row unlabelled."""
    name, (texts, codes) = table.columns[position].name, table.written(position)
    known = [_unwrapped(text) if text not in _UNKNOWN else "" for text in texts]
    bare = [_QUOTED.sub("", text) for text in known]
    mark = next((mark for mark in f"{LIST_MARK};|," if any(mark in text for text in bare)), None)
    if mark is None and any(" " in text.strip() for text in bare):
        notes.append(f"The tags in column {name!r:.60} were taken to be separated by spaces.")
    lists = [_split(text, mark) for text in known]
    names = sorted({tag for tags in lists for tag in tags})
    if not names:
        raise InputError(f"The column {name!r:.60} holds no tags.")
    if set(names) == {"0", "1"} and any(len(tags) > 2 for tags in lists):
        raise InputError(f"The column {name!r:.60} holds 0s and 1s, not tags. Give each a column.")
    within("labels", len(names), "Its column of tags")
    within("cells", len(table) * len(names), "Its table of labels")
    index, unknown = {tag: at for at, tag in enumerate(names)}, np.isin(texts, _UNKNOWN)
    rows = np.zeros((len(texts), len(names)), np.float64 if unknown.any() else np.int64)
    for row, tags in zip(rows, lists, strict=True):
        row[[index[tag] for tag in tags]] = 1
    if unknown.any():
        rows[unknown] = np.nan
    return names, rows[codes]


def _unwrapped(text: str) -> str:
    wrapped = _WRAPPED.fullmatch(text)
    return "".join(filter(None, wrapped.groups())) if wrapped else text


def _split(text: str, mark: str | None) -> list[str]:
    if text[:1] in ("'", '"') and not _QUOTED.sub("", text).strip(", "):
        return [single or double for single, double in _QUOTED.findall(text) if single or double]
    return list(filter(None, map(str.strip, text.split(mark))))
