"""Marking again: the earlier table gets the new marks, and keeps what the lecturer typed there.

A cell is the lecturer's if it is not what marking last gave for it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from core.spreadsheet import xlsx_bytes
from explorer.course.homework.homework import Homework, Table
from explorer.course.homework.marks import COLUMNS, MISSING, Mark
from explorer.course.homework.marks_file import MarksFile, Row
from explorer.course.homework.tables import csv_bytes, folded, tidy
from explorer.course.homework.written import writing_into

FORMATS = {".csv": csv_bytes, ".xlsx": xlsx_bytes}

_SCORE = ("status", "points", "out of", "per cent")
"""If one of them was corrected they all stay, or a row would be half of each mark."""
_NO_HAND_IN = dict(zip(COLUMNS, map(str, Mark(MISSING).cells()), strict=True))


@dataclass
class Kept:
    """What stays of the earlier table. Students are given by their sheets."""

    corrections: dict[int, list[str]] = field(default_factory=dict)
    """What was typed, such as the score or the note."""
    earlier: list[int] = field(default_factory=list)
    """Those who were marked before, and have no hand-in in this run."""
    notes: list[str] = field(default_factory=list)


def write_marks(out: Path, folder: Path, homework: Homework, table: Table) -> Kept:
    """`folder` is the homework's own."""
    head, rows = table
    marked = [dict(zip(map(folded, head), row, strict=True)) for row in rows]
    first = homework.students[0]
    identity = [homework.method, first.tree if homework.graph else first.seed, first.name]
    given = {_key(_texts(row)): _texts(row) for row in marked}
    with writing_into(out.parent) as written:
        last = written.details(out.name)
        # One --out may serve for every week, and last week's marks are no corrections.
        same = last["homework"] == identity if last else out.parent.samefile(folder)
        earlier = MarksFile(out) if out.exists() else None
        if earlier and same:
            before = last["rows"] if last else {}
            kept = _update(earlier, marked, before)
            for key in map(str, kept.earlier):  # their rows stay, and so must their records
                del given[key]
                if key in before:
                    given[key] = before[key]
            content = earlier.content()
        else:
            kept = Kept()
            content = FORMATS[out.suffix.lower()](head, rows)
            written.disown(out.name)
        written.write(out.name, content, {"homework": identity, "rows": given})
    for copy in written.copies:
        why = "" if same else " It may be of another homework, so nothing was carried over."
        kept.notes.append(f"The table as it was is in {copy}.{why}")
    return kept


def _update(file: MarksFile, marked: list[dict[str, object]], before: dict[str, Row]) -> Kept:
    """`before` has what marking last gave for each row, by `_key`."""
    kept = Kept()
    rows = file.rows()
    added = []
    places = defaultdict[str, list[int]](list)
    for number, row in rows.items():
        places[_key(row)].append(number)
    for values in marked:
        new = _texts(values)
        if not places[_key(new)]:
            added.append(values)
            continue
        number = places[_key(new)].pop(0)
        old = rows[number]
        if new["status"] == MISSING and old["file"] and old["points"]:
            kept.earlier.append(int(new["sheet"]))
            continue
        corrected = _update_row(file, number, old, values, before)
        if corrected and new["sheet"]:
            kept.corrections[int(new["sheet"])] = _described(corrected, new)
    for numbers in places.values():
        for number in numbers:
            _clear_if_ours(file, number, rows[number], before)
    for number, values in enumerate(added, start=file.free_row()):
        for name, value in values.items():
            file.set(number, name, value)
    return kept


def _update_row(
    file: MarksFile, number: int, old: Row, values: dict[str, object], before: dict[str, Row]
) -> list[str]:
    """Writes the new `values`, but not over the lecturer's. Returns the corrected columns."""
    new = _texts(values)
    ours = _as_written(old, new, before)
    typed = [name for name in COLUMNS if not _among(old[name], ours[name], new[name])]
    # A formula stays too, but it follows the marks and corrects none.
    corrected = [name for name in typed if not old[name].startswith("=")]
    staying = set(typed)
    if any(name in _SCORE for name in corrected):
        staying.update(_SCORE)
    for name, value in values.items():
        # In the roster's columns, only the zeros that a spreadsheet dropped are put back.
        is_ours = name in COLUMNS or _among(old.get(name, ""), new[name])
        if is_ours and name not in staying:
            file.set(number, name, value)
    return corrected


def _as_written(old: Row, new: Row, before: dict[str, Row]) -> Row:
    """What marking last gave for a row. Without a record, points that differ count as typed."""
    if not old["file"]:
        return _NO_HAND_IN
    if _key(old) in before:
        return before[_key(old)]
    if old["points"] or (old["file"], old["status"]) == (new["file"], new["status"]):
        return {**new, "file": old["file"]}
    return old


def _clear_if_ours(file: MarksFile, number: int, old: Row, before: dict[str, Row]) -> None:
    """Removes the row of a hand-in that was nobody's and is gone, unless it was typed into."""
    if old["sheet"] or not old["file"] or old["points"]:
        return
    ours = before.get(_key(old), old)
    unchanged = all(_among(old[name], ours[name]) for name in COLUMNS)
    if unchanged and file.filled_cells(number) == sum(bool(old[name]) for name in COLUMNS):
        for name in COLUMNS:
            file.set(number, name, "")


def _described(corrected: list[str], new: Row) -> list[str]:
    others = [name for name in corrected if name not in _SCORE]
    if others == corrected:
        return others
    mark = f"{new['points']} of {new['out of']}" if new["points"] else "none"
    return [f"score (marking gives {mark})", *others]


def _key(row: Row) -> str:
    """A student's row goes by the sheet, and any other by its file."""
    return _plain(row["sheet"]) or f"file {_plain(row['file'])}"


def _texts(values: dict[str, object]) -> Row:
    return {name: str(value) for name, value in values.items()}


def _among(cell: str, *others: str) -> bool:
    return _plain(cell) in map(_plain, others)


def _plain(cell: str) -> str:
    """The cell without what saving it in a spreadsheet may change: 007 and 7,0 are both 7."""
    text = tidy(cell).lstrip("'")
    whole = re.fullmatch(r"0*([0-9]+)([.,]0+)?", text)
    return whole[1] if whole else text
