"""What a column of typed cells is: numbers, categories, or something to set aside."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.data.numerals import Readings
from core.data.table import Column, Floats, Table, truth_values

Place = Callable[[int], str]
"""Where a row stands in its file, such as "line 12"."""

MISSING = {"", "?", "n/a", "#n/a", "nan", "null"}
# These are missing among numbers and truth values, but may well be categories.
MISSING_NUMBER = MISSING | {"na", "none", "-", "–", "—", "."}
FEW_CODES = 12
MOST_CATEGORIES = 1_000

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|no|nr)\.?$|^id[\W_]|^row$|^unnamed: \d+$)|[a-z]I[dD]$"
)
_DATE_NAME = re.compile(r"(^|[\W_])(date|day)$", re.IGNORECASE)
_TIME = r"([ T]\d{1,2}:\d\d.*)?"
_DATE = (
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d\d? \w{{3,9}} \d{{4}}){_TIME}"
)


@dataclass
class _Cells:
    """A column's distinct texts, tidied; and each row's index into them."""

    name: str
    texts: "pd.Series[str]"
    codes: NDArray[np.intp]

    def __post_init__(self) -> None:
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self.given = ~self.texts.str.lower().isin(MISSING_NUMBER).to_numpy()
        self.readings = Readings.of(self.texts[self.given])
        self.numeric = self.counts[self.given][self.readings.numeric].sum()
        many = self.readings.numeric.sum() > max(FEW_CODES, self.given.sum() / 2)
        self.mostly_numeric = many or self.numeric > self.counts[self.given].sum() / 2

    def first(self, among_given: NDArray[np.bool_], place: Place) -> str:
        """The first cell with one of these texts, and where it is."""
        chosen = np.flatnonzero(self.given)[among_given]
        row = int(np.isin(self.codes, chosen).argmax())
        text = self.texts.iloc[self.codes[row]]
        return f"{text!r:.40} in {place(row)}, column {self.name!r:.60},"


def typed_table(columns: Iterable["pd.Series[str]"], place: Place) -> Table:
    """Each series has its column's name."""
    given = [_distinct(each) if pd.api.types.is_string_dtype(each) else each for each in columns]
    marks = {
        mark
        for cells in given
        if isinstance(cells, _Cells) and cells.mostly_numeric
        for mark in cells.readings.marks
    }
    notes: list[str] = []
    found, matrix = [], None
    for position, cells in enumerate(given):
        if isinstance(cells, _Cells):
            column, numbers = _typed(cells, marks, place, notes)
            column.written = cells.texts, cells.codes
        else:
            column, numbers = Column(str(cells.name)), cells.to_numpy(np.float64, na_value=np.nan)
        _judge(column, numbers, position, place)
        matrix = np.empty((len(numbers), len(given)), order="F") if matrix is None else matrix
        matrix[:, position] = numbers
        found.append(column)
    return Table(found, np.empty((0, 0)) if matrix is None else matrix, notes)


def _distinct(cells: "pd.Series[str]") -> _Cells:
    codes, distinct = pd.factorize(cells.fillna(""))
    texts = pd.Series(distinct, dtype="string[pyarrow]")
    if texts.str.contains(r"[^!-~]").any():
        tidy = texts.str.replace("\x00", "").str.normalize("NFKC").str.strip()
        merged, distinct = pd.factorize(tidy)
        codes, texts = merged[codes], pd.Series(distinct, dtype="string[pyarrow]")
    return _Cells(str(cells.name), texts, codes.astype(np.min_scalar_type(len(texts))))


def _typed(cells: _Cells, marks: set[str], place: Place, notes: list[str]) -> tuple[Column, Floats]:
    if not cells.given.any():
        return Column(cells.name), np.full(len(cells.codes), np.nan)
    words, counts = ~cells.readings.numeric, cells.counts[cells.given]
    if not words.any():
        return _numbers(cells, marks, place, notes)
    column, numbers = _categories(cells, notes)
    # Codes such as 1, 2, 3 and 4+ are few, and each is common.
    coded = len(words) <= FEW_CODES and counts[words].min() > max(1, counts.sum() / 50)
    errors = cells.texts.str.fullmatch("#[A-Z/0]+[!?]").any()  # a spreadsheet's
    if cells.mostly_numeric and coded and not errors:
        notes.append(f"{cells.first(words, place)} is no number, so that column holds categories.")
    elif cells.mostly_numeric:
        column.problem = (
            f"{cells.first(words, place)} is not a number, as most of that column is. "
            "Mend it, or leave the cell empty."
        )
    return column, numbers


def _numbers(
    cells: _Cells, marks: set[str], place: Place, notes: list[str]
) -> tuple[Column, Floats]:
    point, comma = cells.readings.point, cells.readings.comma
    column, own = Column(cells.name), cells.readings.marks
    commas = bool(cells.texts.str.contains(",").any())
    shown, in_doubt = own or marks, point != comma
    if len(own) == 2:
        column.problem = (
            f"{cells.first(np.isnan(point), place)} has a decimal comma, while "
            f"{cells.first(np.isnan(comma), place)} has a decimal point."
        )
    elif len(shown) != 1 and in_doubt.any():
        if commas or shown:
            column.problem = (
                f"{cells.first(in_doubt, place)} may have a decimal mark or a thousands mark. "
                "Save the file without thousands marks, and with decimal points."
            )
        else:
            notes.append(f"{cells.first(in_doubt, place)} was read as having a decimal point.")
    values = np.full(len(cells.texts), np.nan)
    values[cells.given] = comma if shown == {","} else point
    return column, values[cells.codes]


def _categories(cells: _Cells, notes: list[str]) -> tuple[Column, Floats]:
    texts, counts = cells.texts.tolist(), cells.counts.tolist()
    truths = truth_values(cells.texts[cells.given].tolist()) is not None
    missing = MISSING_NUMBER if truths else MISSING
    # Commonest first, so that a rare slip of case or a full stop joins the usual spelling.
    usual: dict[str, int] = {}
    meant: dict[str, str] = {}
    for at in sorted(range(len(texts)), key=lambda at: -counts[at]):
        if (text := texts[at]) == "NA" and not truths:
            notes.append(f"In column {cells.name!r:.60}, 'NA' was read as missing.")
        elif text.lower() not in missing:
            common = usual.setdefault(text.casefold().removesuffix("."), at)
            slip = truths or counts[at] <= counts[common] / 4
            meant[text] = texts[common] if slip else text
            if meant[text] != text and not truths:
                notes.append(
                    f"In column {cells.name!r:.60}, {text!r:.40} was read as {meant[text]!r:.40}."
                )
    values = sorted(set(meant.values()))
    index = {value: code for code, value in enumerate(values)}
    codes = np.array([index[meant[text]] if text in meant else np.nan for text in texts])
    column = Column(cells.name, values)
    if cells.texts[cells.given].str.fullmatch(_DATE).mean() > 0.8:
        column.aside = "a date"
    return column, codes[cells.codes]


def _judge(column: Column, numbers: Floats, position: int, place: Place) -> None:
    """Set the column aside, if it is not a feature."""
    present = numbers[~np.isnan(numbers)]
    count, named_so = len(present), bool(_ID_NAME.search(column.name))
    if np.isinf(numbers).any():
        where = place(int(np.isinf(numbers).argmax()))
        column.problem = f"The number in {where}, column {column.name!r:.60}, is infinite."
    elif not count:
        column.aside = "empty"
    elif column.values is None:
        counting = position == 0 and count >= 10 and (np.diff(present) == 1).all()
        whole = (present % 1 == 0).all()
        # Long ones may differ only beyond a float's digits.
        distinct = len(column.written[0] if column.written else np.unique(present))
        if whole and (counting or (named_so and count > 2 and distinct >= count)):
            column.aside = "an identifier"
        elif _DATE_NAME.search(column.name) and 25_000 < present.min() <= present.max() < 75_000:
            column.aside = "a date"  # a spreadsheet's count of days
    elif column.aside is None and (named_so or column.problem is None):
        distinct = len(column.values)
        if distinct > MOST_CATEGORIES or distinct == count > 4 or 20 < distinct > count / 2:
            wordy = sum(value.count(" ") for value in column.values) > distinct
            column.aside, column.problem = "free text" if wordy else "an identifier", None
