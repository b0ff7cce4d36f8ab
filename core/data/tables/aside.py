"""Columns that cannot be features: identifiers, dates, free text, and copies of the labels."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from dateutil import parser
from numpy.typing import NDArray

from core.data.tables.numerals import UNIT
from core.data.tables.table import Column, Floats, Table

MOST_CATEGORIES = 1_000
FEW_CODES = 12
SAMPLED = 30
FEWEST_REPEATS = 10
FREE_TEXT, IDENTIFIER, DATE = "free text", "an identifier", "a date"

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|no|nr|number)\.?$|^id[\W_]|^row$|^unnamed: \d+$)"
    r"|[a-z](I[dD]|Number)$|#$"
)
_DATE_NAME = re.compile(r"(^|(?<!per)[\W_])(date|day)$", re.IGNORECASE)
# Thai, Chinese and the like have no spaces between words. Six such characters make a phrase.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3001-\u9fff]")
_PHRASE = re.compile(f"{_UNSPACED.pattern}{{6}}")
_WORD = re.compile(r"(?<!\S)[^\W\d]")
_DEFAULT_DATES = datetime(2000, 1, 1), datetime(2004, 3, 2)


def why_aside(column: Column, numbers: Floats, position: int) -> str | None:
    """Why the column should be no feature; None if it can be one."""
    present = numbers[~np.isnan(numbers)]
    count = len(present)
    if not count:
        return "empty"
    if column.values is None:
        if _are_serial_numbers(column, present, position):
            return IDENTIFIER
        # A spreadsheet counts days from 1900.
        days = _DATE_NAME.search(column.name) and 25_000 < present.min() <= present.max() < 75_000
        return DATE if days else None
    sample = _sample(column.values)
    if np.mean(list(map(_is_date, sample))) > 0.8:
        return DATE
    if _are_sentences(column.values):
        return FREE_TEXT
    if not _are_too_varied(len(column.values), count):
        return None
    has_id_name = _ID_NAME.search(column.name) is not None
    if column.problem and not has_id_name:
        return None  # numbers with a fault, which must be reported
    measures = [re.fullmatch(r"[-.,\d]+!", UNIT.sub("!", text)) is not None for text in sample]
    if np.mean(measures) > 0.8 and not has_id_name:
        return "numbers that are not all in one unit"
    return FREE_TEXT if is_wordy(column.values) else IDENTIFIER


def _sample(values: Sequence[str]) -> Sequence[str]:
    return values[:: len(values) // SAMPLED + 1]


def _are_too_varied(values: int, rows: int) -> bool:
    """Whether a column has too many different values for categories."""
    all_different = values == rows and rows > 4
    seldom_repeated = values > 20 and values > rows / 2
    return values > MOST_CATEGORIES or all_different or seldom_repeated


def _are_serial_numbers(column: Column, numbers: Floats, position: int) -> bool:
    """Whole numbers that are all different, and that a name or their pattern marks as such."""
    count = len(numbers)
    # Long ones may differ only beyond a float's digits.
    distinct = len(column.written[0]) if column.written else len(np.unique(numbers))
    if count < 3 or distinct < count or (numbers % 1).any():
        return False
    if _ID_NAME.search(column.name):
        return True
    if count < 10 or column.unit:
        return False
    if position == 0 and (np.diff(numbers) == 1).all():
        return True
    # Long numbers that lie this close together would repeat, if they were measurements.
    expected_repeats = count**2 / (2 * (np.ptp(numbers) + 1))
    return bool(numbers.min() >= 10_000 and expected_repeats >= 3 and len(set(numbers)) == count)


def _are_sentences(values: Sequence[str]) -> bool:
    """Sentences are no categories even if they repeat, because new rows have new ones."""
    # About two characters of Chinese or the like make a word.
    words = [
        len(_WORD.findall(_UNSPACED.sub(" ", v))) + len(_UNSPACED.findall(v)) / 2
        for v in values[:200]
    ]
    # The answers of a survey may be as long, but they are few.
    if len(values) > 20:
        needed = 3
    elif len(values) > 7:
        needed = 4
    else:
        needed = 5
    return bool(len(values) > 2 and np.mean(words) >= needed)


def is_wordy(values: Sequence[str]) -> bool:
    sample = _sample(values)
    unspaced = sum(_PHRASE.search(value) is not None for value in sample) > len(sample) / 2
    return unspaced or sum(value.count(" ") for value in values) > len(values)


def _is_date(text: str) -> bool:
    """dateutil fills in what a text leaves out, so asking twice shows how much of a date it has."""
    # Between a day and a year, an unknown word is a month in another language.
    fuzzy = bool(re.fullmatch(r"\d\d?\W+\w+\W+\d{4}", text))
    try:
        a, b = (
            parser.parse(text[:80], default=d, fuzzy=fuzzy, ignoretz=True) for d in _DEFAULT_DATES
        )
    except (ValueError, ArithmeticError):
        return False
    given = (a.year == b.year) + (a.month == b.month) + (a.day == b.day)
    if re.search(r"\d{4}|[a-zA-Z]{3}", text):  # a year, or the name of a month
        return given >= 2
    # 10-20 may be a range of ages, and 1.2.3 a version.
    return given == 3 and len(text) > 5


def restating_labels(
    table: Table, positions: Sequence[int], names: list[str], Y: NDArray[Any], notes: list[str]
) -> list[int]:
    """The columns that merely repeat the labels. A chain would only learn to copy them.

    Any other column that gives away every label may be a true cause of them, so it is only noted.
    """
    by_name = {name.casefold(): label for label, name in enumerate(names)}
    rows = np.flatnonzero(~pd.isna(Y).any(axis=1))
    label_sets = pd.util.hash_pandas_object(pd.DataFrame(Y), index=False).to_numpy()[rows]
    set_count = len(pd.unique(label_sets))
    label_words = _words(" ".join(names))
    found = []
    for at in positions:
        column = table.columns[at]
        label = by_name.get(column.name.casefold())
        if label is not None:  # a column that is named as one of the tags
            if np.array_equal(np.nan_to_num(table.numbers(at))[rows], Y[rows, label]):
                found.append(at)
        elif column.values and 1 < set_count <= len(column.values) + 1:
            _, codes = table.texts(at)
            pairs = pd.DataFrame({"value": codes[rows], "labels": label_sets})
            # For each value, how many of its rows have its commonest label set.
            usual = pairs.value_counts().groupby("value").max()
            names_labels = np.mean([_words(value) <= label_words for value in column.values]) >= 0.5
            if names_labels and usual.sum() >= 0.9 * len(rows):
                found.append(at)
            elif usual.sum() == len(rows) and len(rows) >= len(usual) + FEWEST_REPEATS:
                notes.append(
                    f"Column {column.name!r:.60} gives away every label of every row. If it was "
                    "made from the labels, delete it."
                )
    return found


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
