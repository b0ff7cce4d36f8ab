"""One column that lists each row's labels."""

import math
import re
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.data.limits import within
from core.data.tables.cells import MISSING
from core.data.tables.list_cells import parsed
from core.data.tables.spelling import usual_spellings
from core.data.tables.table import Table
from core.data.tables.tag_separator import (
    NONE,
    SEPARATOR_OPTION,
    USUAL,
    proposed_separator,
    separator_giving,
    split,
    usual_separator,
)
from core.data.tables.truths import canonical, number_text, plain_form, truth_values
from core.errors import InputError, UndecidedError

ANY_SEPARATOR = "|".join(USUAL.values())
_BRACKETED = re.compile(r"\[([^][{}]*)\]|\{([^][{}]*)\}|(?:\w*(?:Array|List)\w*)?\(([^()]*)\)")
# Quotes beside brackets or beside each other, calls, maps, <a><b> and an ellipsis.
_LEFTOVER = re.compile(
    r"""[][{}(]['"]|['"][]})]|['"]\s*[:,]?\s+['"]|\w\(.*,|\s[-=]>\s|><|^(\.{3}|…)(\s|$)"""
)


class _UnclearError(Exception):
    """Why a cell is no list of tags."""


class Tags(NamedTuple):
    names: list[str]
    Y: NDArray[Any]
    separator: str


def read_tags(
    table: Table,
    position: int,
    notes: list[str],
    separator: str | None = None,
    known: Collection[str] = (),
) -> Tags:
    """An empty cell has no tags, and a `?` leaves its row unlabelled.

    Without a `separator`, one is proposed. Tags that are `known` from training show which it is.
    """
    name = table.columns[position].name
    texts, codes = table.written(position)
    unknown = unknown_tags(texts)
    texts = ["" if gap else text for text, gap in zip(texts, unknown, strict=True)]
    printed = list(map(parsed, texts))  # None for a cell that is no printed list
    used = _separator(texts, printed, name, known, notes) if separator is None else separator
    lists = _lists(texts, printed, used, codes, name)
    if separator is None:
        _refuse_mixed_separators(lists, name)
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
    return Tags(names, rows[codes], used)


def unknown_tags(texts: list[str]) -> NDArray[np.bool_]:
    """Which cells say that their row's tags are not known."""
    return np.array([text == "NA" or text.lower() in MISSING - {""} for text in texts])


def _separator(
    texts: list[str], printed: list[Any], name: str, known: Collection[str], notes: list[str]
) -> str:
    typed = [_unbracketed(t) for t, value in zip(texts, printed, strict=True) if value is None]
    if any(printed):  # a plain cell is then a single choice, as annotation tools export one
        return usual_separator(typed) or NONE
    if known:
        return separator_giving(typed, {tag.casefold() for tag in known})
    separator = proposed_separator(typed, name)
    if separator not in USUAL and (separator != NONE or any(" " in text for text in typed)):
        notes.append(
            f"In column {name!r:.60}, the tag separator was taken to be {separator!r}. Another can "
            f"be chosen {SEPARATOR_OPTION}."
        )
    return separator


def _lists(
    texts: list[str], printed: list[Any], separator: str, codes: NDArray[np.intp], name: str
) -> list[list[str]]:
    any_printed = any(printed)
    lists: list[list[str]] = []
    for at, (text, value) in enumerate(zip(texts, printed, strict=True)):
        try:
            if any_printed and re.fullmatch(r"\d+:\d+", text):
                raise _UnclearError("it may be R's way to print a run of numbers")
            if text in ("-", "–", "—") or (text == "None" and any_printed):
                lists.append([])
            else:
                lists.append(_split(text, separator) if value is None else _tags(value))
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


def _split(text: str, separator: str) -> list[str]:
    pieces = split(_unbracketed(text), separator)
    tags = [re.sub(r"""^(["'])([^"]*)\1$""", r"\2", piece).strip() for piece in pieces]
    for tag in tags:
        unpaired = (
            tag.count("[") != tag.count("]")
            or tag.count("{") != tag.count("}")
            or tag.count("(") > tag.count(")")
        )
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
        truths = truth_values(list(map(str, value.values())))
        if truths is not None:
            return [str(key) for key, on in zip(value, truths, strict=True) if on]
        named = [entry for entry in value.values() if isinstance(entry, str | list | dict)]
        if len(named) != 1:
            raise _UnclearError("it does not say which of its entries are the tags")
        return _tags(named[0])
    if value is ...:
        raise _UnclearError("it was shortened with ... when it was printed")
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return []
    if isinstance(value, float):
        text = number_text(value)
    elif isinstance(value, bytes):
        text = value.decode(errors="replace")
    else:
        text = str(value)
    return [text.strip()] if text.strip() else []


def _are_vectors(lists: list[list[str]]) -> bool:
    """Lists of numbers or truths, all of one length, that cannot be sets of numbered tags."""
    full = [list(map(canonical, cells)) for cells in lists if cells]
    values = {value for cells in full for value in cells}
    if not full or not all(re.fullmatch(r"-?[\d.]+(e-\d+)?|true|false", value) for value in values):
        return False
    repeats = any(len(set(cells)) < len(cells) for cells in full)
    binary = values <= {"0", "1", "true", "false"}
    one_length = len(set(map(len, full))) == 1
    scores = all(value.startswith(("0.", "-0.")) or "e-" in value for value in values - {"0", "1"})
    if binary and repeats:
        return True
    return one_length and len(full[0]) > 1 and (binary or repeats or scores)


def _by_position(
    lists: list[list[str]], name: str, notes: list[str]
) -> tuple[list[str], list[list[int]]]:
    """The labels' names, and for each list the labels that are on. Each position is a label."""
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


def _refuse_mixed_separators(lists: list[list[str]], name: str) -> None:
    tags = {tag for each in lists for tag in each}
    for tag in sorted(tags):
        parts = [part.strip() for part in re.split(ANY_SEPARATOR, tag)]
        if len(parts) == 1:
            parts = [tag.removeprefix("#")]  # SharePoint separates with ;#
        if parts != [tag] and tags.issuperset(parts):
            raise UndecidedError(
                f"In column {name!r:.60}, {tag!r:.60} may be one tag or several. Separate the tags "
                f"in the same way in every row, or choose the tag separator {SEPARATOR_OPTION}."
            )


def _by_name(
    lists: list[list[str]], rows: NDArray[np.intp], name: str, notes: list[str]
) -> tuple[list[str], list[list[int]]]:
    """As `_by_position`, but each tag is a label. `rows` says how many rows have each list."""
    counts = Counter[str]()
    for tags, count in zip(lists, rows.tolist(), strict=True):
        counts.update(dict.fromkeys(tags, count))
    if not counts:
        raise InputError(f"The column {name!r:.60} holds no tags.")
    meant = usual_spellings(counts, name, notes)
    index = {tag: at for at, tag in enumerate(sorted(set(meant.values()), key=plain_form))}
    return list(index), [[index[meant[tag]] for tag in tags] for tags in lists]
