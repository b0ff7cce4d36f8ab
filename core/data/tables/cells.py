"""What a column of text is: numbers, or categories."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.data.tables.aside import FEW_CODES, why_aside
from core.data.tables.numerals import Readings, matches
from core.data.tables.spelling import usual_spellings
from core.data.tables.table import Column, Floats, Place, Table, Texts
from core.data.tables.truths import canonical, label_truths, plain_form, truth_values
from core.errors import InputError

Given = tuple[str, Texts] | tuple[Column, Floats]
"""A column's name and its texts; or, if its file gave it a type, the column as read."""

MISSING = {"", "?", "n/a", "#n/a", "nan", "null", "<na>"}
# These are missing among numbers and truth values, but may well be categories.
MISSING_NUMBER = MISSING | {"na", "none", "-", "–", "—", "."}
_NO_NUMBER = pa.array(MISSING_NUMBER)


@dataclass
class _Cells:
    """A column's distinct texts, and each row's index into them.

    `given` marks the texts that are not missing, and `readings` has the numbers of those alone.
    """

    name: str
    texts: Texts
    codes: NDArray[np.intp]
    own: Texts = None
    """Its cells just as the file has them, if `texts` differ from that."""

    def __post_init__(self) -> None:
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self.given = ~np.asarray(pc.is_in(pc.ascii_lower(self.texts), _NO_NUMBER))
        self.readings = Readings.of(self.texts.filter(self.given))
        rows = self.counts[self.given]
        numeric = self.readings.numeric
        most_rows = rows[numeric].sum() > rows.sum() / 2
        most_texts = numeric.sum() > max(FEW_CODES, len(rows) / 2)
        self.mostly_numeric = most_rows or most_texts

    def first(self, among_given: NDArray[np.bool_], place: Place) -> str:
        """The first cell with one of these texts, and where it is."""
        chosen = np.flatnonzero(self.given)[among_given]
        row = int(np.isin(self.codes, chosen).argmax())
        text = self.texts[self.codes[row]].as_py()
        return f"{text!r:.40} in {place(row)}, column {self.name!r:.60},"


def typed_table(columns: Iterable[Given], place: Place) -> Table:
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # pyarrow works outside Python's lock
        given = list(pool.map(_prepared, columns))
    pa.default_memory_pool().release_unused()
    # One column's decimal mark settles another's 1,234.
    marks: set[str] = set()
    for cells in given:
        if isinstance(cells, _Cells) and cells.mostly_numeric:
            marks |= cells.readings.marks
    notes: list[str] = []
    found = []
    matrix = np.empty((0, 0))
    for position, cells in enumerate(given):
        own_notes: list[str] = []
        if isinstance(cells, _Cells):
            column, numbers = _typed(cells, marks, place, own_notes)
        else:
            column, numbers = cells
        if np.isinf(numbers).any():
            where = place(int(np.isinf(numbers).argmax()))
            column.problem = f"The number in {where}, column {column.name!r:.60}, is infinite."
        elif why := column.aside or why_aside(column, numbers, position):
            column.aside = why
            column.problem = None
        if position == 0:
            matrix = np.empty((len(numbers), len(given)), order="F")
        matrix[:, position] = numbers
        found.append(column)
        if not column.aside:
            notes += own_notes
    return Table(found, matrix, notes, place=place, is_spreadsheet=True)


def as_numbers(table: Table, position: int) -> tuple[Floats, str]:
    """A column's numbers and their unit, whatever was proposed for it."""
    column = table.columns[position]
    if column.values is None:
        if column.problem:
            raise InputError(column.problem)
        return table.numbers(position), column.unit
    texts, codes = table.written(position)
    cells = _Cells(column.name, pa.array(texts, pa.large_string()), codes)
    words = ~cells.readings.numeric
    if words.any():
        raise InputError(f"{cells.first(words, table.place)} is not a number.")
    found = Column(column.name)
    numbers = _numbers(found, cells, set(), table.place, [])
    if found.problem:
        raise InputError(found.problem)
    return numbers[codes], found.unit


def _prepared(column: Given) -> _Cells | tuple[Column, Floats]:
    head, cells = column
    if not isinstance(head, str):
        return head, cells
    texts, codes = distinct(cells)
    own = None
    trimmed = pc.utf8_trim_whitespace(texts)
    if not pc.all(pc.string_is_ascii(trimmed)).as_py():  # é may be saved as e and an accent
        trimmed = pa.array([normalize("NFC", text) for text in trimmed.to_pylist()], texts.type)
    if not trimmed.equals(texts):
        own = pa.DictionaryArray.from_arrays(codes, texts)
        merged = trimmed.dictionary_encode()
        texts = merged.dictionary
        codes = np.asarray(merged.indices)[codes]
    return _Cells(head, texts, codes.astype(np.min_scalar_type(len(texts))), own)


def distinct(cells: Texts) -> tuple[Texts, NDArray[np.intp]]:
    """The distinct texts, and each row's index into them."""
    coded = cells.fill_null("").dictionary_encode().combine_chunks()
    return coded.dictionary, np.asarray(coded.indices)


def _typed(cells: _Cells, marks: set[str], place: Place, notes: list[str]) -> tuple[Column, Floats]:
    column = Column(cells.name, written=(cells.texts, cells.codes), own=cells.own)
    words = ~cells.readings.numeric
    counts = cells.counts[cells.given]
    if _are_codes(cells):
        return column, _categories(column, cells, notes)[cells.codes]
    if not words.any():
        return column, _numbers(column, cells, marks, place, notes)[cells.codes]
    # Codes such as 1, 2, 3 and 4+ are few, and each is common.
    coded = len(words) <= FEW_CODES and counts[words].min() > max(1, counts.sum() / 50)
    errors = matches(cells.texts, "^#[A-Z/0]+[!?]$").any()  # such as #DIV/0!
    if cells.mostly_numeric and coded and not errors:
        notes.append(f"{cells.first(words, place)} is no number, so that column holds categories.")
    elif cells.mostly_numeric:
        column.problem = (
            f"{cells.first(words, place)} is not a number, as most of that column is. Mend it, "
            "leave the cell empty, or give the column another role (--role COLUMN=ROLE; in "
            "Python, roles=)."
        )
    return column, _categories(column, cells, notes)[cells.codes]


def _are_codes(cells: _Cells) -> bool:
    """Whole numbers that name something and measure nothing, such as 4G or a postcode."""
    letters = cells.readings.unit
    numbers = cells.readings.point
    if not (len(numbers) and (numbers >= 0).all() and (numbers % 1 == 0).all()):
        return False
    if not letters:
        return bool(matches(cells.texts, r"^(0\d{4}|\+\d{8})\d*$").any())
    lettered = letters.isalpha() and (len(letters) == 1 or letters.isupper())
    repeated = len(numbers) < cells.counts[cells.given].sum()
    return bool(lettered and repeated and numbers.max() < 10)


def _numbers(
    column: Column, cells: _Cells, marks: set[str], place: Place, notes: list[str]
) -> Floats:
    """Each distinct text's number. `marks` are the decimal marks that the whole table uses."""
    point = cells.readings.point
    comma = cells.readings.comma
    in_doubt = point != comma
    shown = cells.readings.marks or marks
    column.unit = cells.readings.unit
    if len(cells.readings.marks) == 2:
        column.problem = (
            f"{cells.first(np.isnan(point), place)} has a decimal comma, while "
            f"{cells.first(np.isnan(comma), place)} has a decimal point."
        )
    elif len(shown) != 1 and in_doubt.any():
        if shown or matches(cells.texts, ",").any():
            column.problem = (
                f"{cells.first(in_doubt, place)} may have a decimal mark or a thousands mark. "
                "Save the file without thousands marks, and with decimal points."
            )
        else:
            notes.append(f"{cells.first(in_doubt, place)} was read as having a decimal point.")
    values = np.full(len(cells.texts), np.nan)
    values[cells.given] = comma if shown == {","} else point
    return values


def _categories(column: Column, cells: _Cells, notes: list[str]) -> Floats:
    """Sets the column's values, and returns each distinct text's index into them."""
    texts = cells.texts.to_pylist()
    truths = truth_values(cells.texts.filter(cells.given).to_pylist()) is not None
    missing = MISSING_NUMBER if truths else MISSING
    if "NA" in texts and not truths:
        notes.append(f"In column {cells.name!r:.60}, 'NA' was read as missing.")
    counts = {
        text: count
        for text, count in zip(texts, cells.counts.tolist(), strict=True)
        if text != "NA" and text.lower() not in missing
    }
    if label_truths(list(counts)):  # Y and y then mean the same
        usual: dict[str, str] = {}
        for text in sorted(counts, key=lambda text: -counts[text]):
            usual.setdefault(canonical(text), text)
        meant = {text: usual[canonical(text)] for text in counts}
    else:
        meant = usual_spellings(counts, cells.name, notes)
    column.values = sorted(set(meant.values()), key=plain_form)
    index = {value: code for code, value in enumerate(column.values)}
    return np.array([index[meant[text]] if text in meant else np.nan for text in texts])
