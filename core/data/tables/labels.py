"""A table's label columns as Y."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.data.limits import within
from core.data.tables.label_choice import LabelChoice
from core.data.tables.table import Table
from core.data.tables.tags import read_tags
from core.data.tables.tags_proposal import lists_things
from core.data.tables.truths import canonical, label_truths, truth_values
from core.errors import InputError

_PADDED = re.compile("0[0-9]")

Spellings = dict[int, str]
"""How the file writes a two-valued label's 0 and 1."""


class LabelColumns(NamedTuple):
    names: list[str]
    Y: NDArray[Any]
    spellings: list[Spellings]
    tag_separator: str | None = None


@dataclass
class _Label:
    """Its distinct texts, and each row's index into them; -1 where it is missing."""

    name: str
    texts: list[str]
    codes: NDArray[np.intp]
    truths: list[int] | None
    """For each text 0 or 1, if the label is to be coded so."""

    @property
    def used(self) -> list[int]:
        """The indices of the texts that some row has."""
        counts = np.bincount(self.codes[self.codes >= 0])
        return [int(at) for at in np.flatnonzero(counts)]

    @property
    def ticked(self) -> bool:
        """Whether it has just one value, and that does not mean no."""
        values = {self.truths[at] if self.truths else canonical(self.texts[at]) for at in self.used}
        return len(values) == 1 and values != {0}


def read_labels(table: Table, choice: LabelChoice, notes: list[str]) -> LabelColumns:
    """Two-valued labels become 0 and 1; classes keep their values. What is missing is NaN."""
    if choice.tags:
        _turn_on([], choice, notes)  # which reports any choice, as tags have none to make
        names, Y, separator = read_tags(table, choice.positions[0], notes, choice.tag_separator)
        return LabelColumns(names, Y, [{} for _ in names], separator)
    if choice.tag_separator is not None and not choice.shared:
        raise InputError("A tag separator is for a column of tags (--labels tags:COLUMN).")
    within("labels", len(choice.positions))
    within("cells", len(table) * len(choice.positions), "Its table of labels")
    labels = [_read(table, at) for at in choice.positions]
    _turn_on(labels, choice, notes)
    if choice.blank_means_no:
        for label, at in zip(labels, choice.positions, strict=True):
            _fill_blanks(label, *table.written(at))
    else:
        _refuse_ticks(labels)
    columns = [_values(label, notes) for label in labels]
    kind = np.result_type(*{column.dtype for column in columns})
    spellings = [dict(zip(label.truths or (), label.texts, strict=False)) for label in labels]
    names = [label.name for label in labels]
    return LabelColumns(names, np.stack(columns, axis=1, dtype=kind), spellings)


def _read(table: Table, position: int) -> _Label:
    column = table.columns[position]
    if column.problem:
        raise InputError(column.problem)
    texts, codes = table.texts(position)
    what = f"The label {column.name!r:.60}"
    seldom_repeats = len(texts) > max(2, len(table) / 2)
    if column.aside == "a list" or (column.aside not in (None, "empty") and seldom_repeats):
        raise InputError(
            f"{what} is {column.aside}. If it lists tags, choose it as a column of tags "
            "(--labels tags:COLUMN)."
        )
    if column.values is None:
        odd = [text for text in texts if not _is_whole(text)]
        if odd and not column.unit[:1].isalpha():
            raise InputError(
                f"{what} holds quantities such as {odd[0]}, and a label holds classes."
            )
        texts, codes = _numbered_classes(table, position)
    within("classes", len(texts), what)
    return _Label(column.name, list(texts), codes, label_truths(texts))


def _numbered_classes(table: Table, position: int) -> tuple[list[str], NDArray[np.intp]]:
    """As `Table.texts`. But classes such as 007 and 10kg are names, and stay as they were typed."""
    numbers, codes = table.texts(position)
    written, places = table.written(position)
    named = table.columns[position].unit or any(map(_PADDED.match, written))
    if not named or label_truths(numbers):
        return numbers, codes
    used = np.unique(places[codes >= 0])
    return [written[at] for at in used], np.where(codes < 0, -1, np.searchsorted(used, places))


def _is_whole(text: str) -> bool:
    return not _PADDED.match(text) and bool(re.fullmatch("-?[0-9]{1,15}", canonical(text)))


def _refuse_ticks(labels: list[_Label]) -> None:
    """Refuses a label that is only ever ticked or blank. It would be learnt as always on.

    A blank is not counted if its row lacks other labels too, and a single blank is let pass.
    """
    ticked = [label for label in labels if (label.codes < 0).any() and label.ticked]
    others = [label.codes >= 0 for label in labels if label.used and not label.ticked]
    blanks = [(label.codes < 0) & np.all(others, axis=0) for label in ticked]
    if np.sum(blanks) > 1:
        label = ticked[int(np.sum(blanks, axis=1).argmax())]
        raise InputError(
            f"The label {label.name!r:.60} is {label.texts[label.used[0]]!r:.40} or blank, and a "
            "blank may mean no or unknown. If it means no, choose “Blank means no” "
            "(--blank-means-no; in Python, blank_means_no=True)."
        )


def _fill_blanks(label: _Label, written: list[str], rows: NDArray[np.intp]) -> None:
    """Blanks become no. A cell such as `?` does too if the label has only that and ticks."""
    missing = label.codes < 0
    ticked = label.ticked
    if not missing.any() or (label.truths is None and not ticked):
        return
    blank = missing & (np.array(written) == "")[rows]
    truths = label.truths if label.truths is not None else [1] * len(label.texts)
    if 0 not in truths:
        label.texts.append("0" if set(label.texts) <= {"1"} else "")
        truths = [*truths, 0]
    means_no = missing if ticked and not blank.any() else blank
    label.codes = np.where(means_no, truths.index(0), label.codes)
    label.truths = truths


def _turn_on(labels: list[_Label], choice: LabelChoice, notes: list[str]) -> None:
    """Each of `choice.on` is LABEL=VALUE, or a VALUE for every two-valued label that has it."""
    if not choice.on:
        return
    wanted = {}
    for text in choice.on:
        name, equals, value = text.rpartition("=")
        wanted[_on_key(name + equals, value)] = text
    met = set()
    for label in labels:
        met |= _turn_one_on(label, set(wanted))
    if unmet := [text for key, text in wanted.items() if key not in met]:
        two_valued = [label for label in labels if len(label.used) <= 2]
        seen = list(dict.fromkeys(text for label in two_valued for text in label.texts))
        message = f"{unmet[0]!r:.60} cannot count as on: no two-valued label has that value."
        if not choice.shared:
            raise InputError(f"{message} Theirs are {seen!r:.200}." if seen else message)
        notes.append(message)


def _on_key(start: str, value: str) -> str:
    """A choice in a form that ignores spelling. `start` is "LABEL=", or empty."""
    return start.casefold() + canonical(value)


def _turn_one_on(label: _Label, wanted: set[str]) -> set[str]:
    """Returns those of `wanted` that apply to it. A choice that names the label comes first."""
    meanings: list[Any] = label.truths or [canonical(text) for text in label.texts]
    if len({meanings[at] for at in label.used}) > 2:
        return set()
    for start in (f"{label.name}=", ""):
        keys = [_on_key(start, text) for text in label.texts]
        chosen = {meaning for key, meaning in zip(keys, meanings, strict=True) if key in wanted}
        if len(chosen) > 1:
            raise InputError(f"Only one value of the label {label.name!r:.60} can count as on.")
        if chosen:
            label.truths = [int(meaning in chosen) for meaning in meanings]
            return wanted.intersection(keys)
    return set()


def _values(label: _Label, notes: list[str]) -> NDArray[Any]:
    """The label's column of Y."""
    values: list[Any] = label.truths or label.texts
    if label.truths is None:
        _check_classes(label, notes)
        if all(map(_is_whole, values)):
            values = [int(canonical(value)) for value in values]
    has_words = any(isinstance(value, str) for value in values)
    if (label.codes < 0).any():
        # The code -1 then picks the NaN.
        return np.array([*values, np.nan], object if has_words else np.float64)[label.codes]
    return np.array(values, object if has_words else np.int64)[label.codes]


def _check_classes(label: _Label, notes: list[str]) -> None:
    """A typo would give a two-valued label a third class, so odd classes are always reported."""
    what = f"The label {label.name!r:.60}"
    texts, codes = label.texts, label.codes
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    ranked = [int(at) for at in np.argsort(-counts, kind="stable") if counts[at]]
    if len(ranked) > 2 and lists_things(texts):
        notes.append(
            f"{what} seems to list tags, but each whole cell was read as one class. To predict "
            "each tag, choose it as a column of tags (--labels tags:COLUMN)."
        )
    usual = [texts[at] for at in ranked[:2]]
    others = ranked[2:]
    if not others or not label_truths(usual):
        return
    others_are_rare = counts[others].sum() <= 1 + counts.sum() / 50
    if truth_values(usual) and usual[0].isalpha() and others_are_rare:
        raise InputError(
            f"{what} is {usual[0]} or {usual[1]}, but {texts[others[0]]!r:.40} in row "
            f"{int((codes == others[0]).argmax()) + 1:,} of the data."
        )
    listed = ", ".join(f"{texts[at]:.20} ({counts[at]:,} rows)" for at in ranked[:8])
    notes.append(f"{what} has {len(ranked)} classes: {listed}.")
