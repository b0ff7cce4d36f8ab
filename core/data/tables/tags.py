"""One column that lists each row's labels."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data.limits import within
from core.data.tables.cells import MISSING
from core.data.tables.list_cells import parsed
from core.data.tables.spelling import usual_spellings
from core.data.tables.table import Table
from core.data.tables.truths import canonical, number_text, truth_values
from core.errors import InputError

# The first of these that the column uses is its separator; failing all, spaces are.
SEPARATORS = ";|,\n"
_BRACKETED = re.compile(r"\[([^][{}]*)\]|\{([^][{}]*)\}|(?:\w*(?:Array|List)\w*)?\(([^()]*)\)")
_ENCLOSED = r""""[^"]*"|\([^()]*\)|(?<!\w)'(?!\d)[^']*'(?!\w)"""
# Quotes beside brackets or beside each other, calls, maps, <a><b> and an ellipsis.
_LEFTOVER = re.compile(
    r"""[][{}(]['"]|['"][]})]|['"]\s*[:,]?\s+['"]|\w\(.*,|\s[-=]>\s|><|^\.{3}(\s|$)"""
)


class _UnclearError(Exception):
    """Why a cell is no list of tags."""


def read_tags(table: Table, position: int, notes: list[str]) -> tuple[list[str], NDArray[Any]]:
    """The tags, and Y. An empty cell has none; a `?` leaves its row unlabelled."""
    name, (texts, codes) = table.columns[position].name, table.written(position)
    unknown = np.array([text == "NA" or text.lower() in MISSING - {""} for text in texts])
    lists = _lists(
        ["" if gap else t for t, gap in zip(texts, unknown, strict=True)], codes, name, notes
    )
    if _are_vectors(lists):
        names, hot = _by_position(lists, name, notes)
        unknown |= np.array([not cells for cells in lists])
    else:
        names, hot = _by_name(lists, np.bincount(codes, minlength=len(texts)), name, notes)
    within("labels", len(names), "Its column of tags")
    within("cells", len(table) * len(names), "Its table of labels")
    rows = np.zeros((len(texts), len(names)), np.float64 if unknown[codes].any() else np.int64)
    for row, ones in zip(rows, hot, strict=True):
        row[ones] = 1
    if unknown[codes].any():
        rows[unknown] = np.nan
    return names, rows[codes]


def _lists(
    texts: list[str], codes: NDArray[np.intp], name: str, notes: list[str]
) -> list[list[str]]:
    found = list(map(parsed, texts))
    typed = [text for text, value in zip(texts, found, strict=True) if value is None]
    bare = [re.sub(_ENCLOSED, "", _unbracketed(text)) for text in typed]
    mark = next((mark for mark in SEPARATORS if any(mark in text for text in bare)), None)
    # Beside printed lists, a plain cell is a single choice, as annotation tools export one.
    if mark is None and not any(found) and any(" " in text.strip() for text in bare):
        notes.append(f"The tags in column {name!r:.60} were taken to be separated by spaces.")
        mark = r"\s"
    lists = []
    for at, (text, value) in enumerate(zip(texts, found, strict=True)):
        try:
            if any(found) and re.fullmatch(r"\d+:\d+", text):
                raise _UnclearError("it may be R's way to print a run of numbers")
            nothing = text in ("-", "–", "—") or (text == "None" and any(found))
            lists.append([] if nothing else _split(text, mark) if value is None else _tags(value))
        except (_UnclearError, RecursionError) as error:
            raise InputError(
                f"{text!r:.60}, in row {int((codes == at).argmax()) + 1:,} of column {name!r:.60}, "
                f"is no clear list of tags: {error}. Write each row's tags with ; between them."
            ) from None
    return lists


def _unbracketed(text: str) -> str:
    """Java, Spark and PostgreSQL print their lists without quotes."""
    found = _BRACKETED.fullmatch(text)
    return "".join(filter(None, found.groups())) if found else text


def _split(text: str, mark: str | None) -> list[str]:
    inner = _unbracketed(text)
    pieces = re.findall(f"(?:{_ENCLOSED}|[^{mark}])+", inner) if mark else [inner]
    tags = [re.sub(r"""^(["'])([^"]*)\1$""", r"\2", piece.strip()).strip() for piece in pieces]
    for tag in tags:
        unpaired = any(tag.count(a) > tag.count(b) for a, b in ("[]", "][", "{}", "}{", "()"))
        if unpaired or tag.rfind('"') == 0 or _LEFTOVER.search(tag):
            raise _UnclearError(f"{tag!r:.40} looks like a piece of something else")
    return [tag for tag in tags if tag.lower() not in MISSING]


def _tags(value: Any) -> list[str]:
    """The tags in ["a", "b"], in {"tags": ["a", "b"]}, or in {"a": true, "c": false}."""
    if isinstance(value, list):
        if any(not isinstance(x, str) for item in value if isinstance(item, list) for x in item):
            raise _UnclearError("it has lists of numbers inside its list")
        return [tag for item in value for tag in _tags(item)]
    if isinstance(value, dict):
        if (truths := truth_values(list(map(str, value.values())))) is not None:
            return [str(key) for key, on in zip(value, truths, strict=True) if on]
        if len(named := [v for v in value.values() if isinstance(v, str | list | dict)]) != 1:
            raise _UnclearError("it does not say which of its entries are the tags")
        return _tags(named[0])
    if value is ...:
        raise _UnclearError("it was shortened with ... when it was printed")
    if value is None or value != value:
        return []
    text = number_text(value) if isinstance(value, float) else str(value)
    text = value.decode(errors="replace") if isinstance(value, bytes) else text
    return [text.strip()] if text.strip() else []


def _are_vectors(lists: list[list[str]]) -> bool:
    """Lists of numbers or truths, all of one length, that cannot be sets of numbered tags."""
    full = [list(map(canonical, cells)) for cells in lists if cells]
    values = {value for cells in full for value in cells}
    if not full or not all(re.fullmatch(r"-?[\d.]+(e-\d+)?|true|false", value) for value in values):
        return False
    repeats = any(len(set(cells)) < len(cells) for cells in full)
    binary, even = values <= {"0", "1", "true", "false"}, len(set(map(len, full))) == 1
    scores = all(value.startswith(("0.", "-0.")) or "e-" in value for value in values - {"0", "1"})
    return (binary and repeats) or (even and len(full[0]) > 1 and (binary or repeats or scores))


def _by_position(
    lists: list[list[str]], name: str, notes: list[str]
) -> tuple[list[str], list[list[int]]]:
    lengths = {len(cells) for cells in lists if cells}
    truths = {"0": False, "false": False, "1": True, "true": True}
    if len(lengths) > 1 or any(canonical(cell) not in truths for cells in lists for cell in cells):
        raise InputError(
            f"The column {name!r:.60} holds lists of numbers that are neither tags nor 0s and "
            "1s of one length. Give each label a column of its own."
        )
    notes.append(f"The column {name!r:.60} holds 0s and 1s, so each position was read as a label.")
    hot = [[at for at, cell in enumerate(cells) if truths[canonical(cell)]] for cells in lists]
    return [f"{name} {at + 1}" for at in range(lengths.pop())], hot


def _by_name(
    lists: list[list[str]], rows: NDArray[np.intp], name: str, notes: list[str]
) -> tuple[list[str], list[list[int]]]:
    counts = Counter[str]()
    for tags, count in zip(lists, rows.tolist(), strict=True):
        counts.update(dict.fromkeys(tags, count))
    if not counts:
        raise InputError(f"The column {name!r:.60} holds no tags.")
    for tag in counts:
        parts = re.split(rf"\s*[{SEPARATORS}]\s*", tag)
        if len(parts) > 1 and counts.keys() >= set(parts):
            raise InputError(
                f"In column {name!r:.60}, {tag!r:.60} may be one tag or several. "
                "Separate the tags in the same way in every row."
            )
    meant = usual_spellings(counts, name, notes)
    index = {tag: at for at, tag in enumerate(sorted(set(meant.values())))}
    return list(index), [[index[meant[tag]] for tag in tags] for tags in lists]
