"""Who is in the class: a number of students, or a list of them as people save it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from core.data.formats.choices import PROPOSED, Reading
from core.data.formats.layout import Cells, is_code, value_kind
from core.errors import InputError
from explorer.course.homework.headings import heading_kind, is_heading
from explorer.course.homework.tables import folded, read_small_table, tidy_rows
from explorer.scene.notation import counted, listed

MOST_STUDENTS = 2_000
LONGEST_NAME = 120

_REMARK = re.compile(r"(totals?|points possible)\b[\W\d]*(students)?$|(source|note)s? ?:")


@dataclass(frozen=True)
class Roster:
    """No two `names` are alike. Each has its row of `cells` under the roster's own `columns`."""

    names: list[str]
    columns: Cells
    cells: list[Cells]


def numbered(count: int) -> Roster:
    _check_size(count)
    return Roster([f"Student {n + 1}" for n in range(count)], [], [[] for _ in range(count)])


def read_roster(content: bytes, notes: list[str], reading: Reading = PROPOSED) -> Roster:
    """`notes` gets every choice that was made in reading it."""
    table = read_small_table(content, notes, reading.encoding)
    header = table.header_row(reading.header, is_heading)
    head, rows = _below_header(tidy_rows(table), header, notes)
    rows = _students_only(rows, head, notes)
    _check_size(len(rows))
    columns, rows = _evened(head, rows)
    cells = list(rows.values())
    parts = _name_columns(columns, cells)
    names = [_name(row, parts, place, notes) for place, row in rows.items()]
    notes.append(_summary(names, columns, parts))
    return Roster(_told_apart(names, columns, cells, notes), columns, cells)


def _summary(names: list[str], columns: Cells, parts: list[int]) -> str:
    students = counted(len(names), "student")
    if len(columns) > 1:
        students += f", named by {listed([repr(columns[at]) for at in parts])}"
    if len(names) == 1:
        return f"It has {students}: {names[0]!r}."
    return f"It has {students}: from {names[0]!r} to {names[-1]!r}."


def _check_size(count: int) -> None:
    if not 1 <= count <= MOST_STUDENTS:
        raise InputError(f"A homework is for 1 to {MOST_STUDENTS:,} students, not {count:,}.")


def _below_header(
    rows: dict[str, Cells], header: int | None, notes: list[str]
) -> tuple[Cells, dict[str, Cells]]:
    """The header's cells, and the rows below it."""
    places = list(rows)
    if header is None:
        notes.append(f"It is read without a header, so {places[0]} is the first student.")
        return [], rows
    head = rows[places[header]]
    title = ", and what stands above it for a title" if header > 0 else ""
    notes.append(
        f"{places[header].capitalize()}, {_quoted(head)}, was taken for the header{title}."
    )
    return head, {place: rows[place] for place in places[header + 1 :]}


def _students_only(rows: dict[str, Cells], head: Cells, notes: list[str]) -> dict[str, Cells]:
    kept: dict[str, Cells] = {}
    seen_at: dict[tuple[str, ...], str] = {}
    shape = _Shape(list(rows.values()))
    for place, cells in rows.items():
        filled = _filled(cells)
        if filled == _filled(head) or shape.is_no_student(place, cells, bool(kept)):
            notes.append(
                f"{place.capitalize()}, {_quoted(cells)}, is no student, and was left out."
            )
        # Without an id or an address, two equal rows may be two students of one name.
        elif filled in seen_at and any(re.search(r"\d{3}|@", cell) for cell in filled):
            notes.append(f"{place.capitalize()} repeats {seen_at[filled]}, and was left out.")
        else:
            kept[place] = cells
            seen_at[filled] = place
    return kept


def _filled(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(cell for cell in cells if cell)


class _Shape:
    """What most of a roster's rows are like. A row that has all of that is a student."""

    def __init__(self, rows: Sequence[Cells]) -> None:
        columns = [_filled(cells) for cells in zip_longest(*rows, fillvalue="")]
        usual = {at: cells for at, cells in enumerate(columns) if 3 * len(cells) >= len(rows)}
        self._usual = set(usual)
        self._numeric = {
            at
            for at, cells in usual.items()
            if 2 * sum(value_kind(cell) == "number" for cell in cells) >= len(cells)
        }

    def is_no_student(self, place: str, cells: Cells, below_a_student: bool) -> bool:
        if not re.search(r"\w", "".join(cells)):
            return True
        filled = {at: cell for at, cell in enumerate(cells) if cell}
        lacking = self._usual - set(filled)
        first = folded(next(iter(filled.values())))
        if _REMARK.match(first) and (lacking or re.search(r"[:\d]", first)):
            return True
        # A gradebook's row of points or dates has nothing where a student's ids stand, in any
        # language. A student without grades lacks only what stands after the ids.
        later = [at for at in filled if at > 0]
        if not later or sum(at < later[0] for at in lacking) < 2:
            return False
        has_figures = any(is_code(filled[at]) or at in self._numeric for at in later)
        if not has_figures or "@" in filled[later[0]]:
            return False
        if not below_a_student:
            return True
        raise InputError(
            f"{place.capitalize()}, {_quoted(cells)}, lacks what the other rows begin with. If it "
            "is a student, fill that in. If it is not, delete it."
        )


def _evened(head: Cells, rows: dict[str, Cells]) -> tuple[Cells, dict[str, Cells]]:
    """The columns that have a heading or a cell, and each row with a cell for each."""
    lengths = Counter(len(cells) for cells in rows.values())
    [(usual_length, _)] = lengths.most_common(1)
    expected_length = len(head) if head else min(lengths)
    has_codes = any(is_code(cell) for cells in rows.values() for cell in cells[1:])
    if expected_length == 1 and not has_codes:  # one column, with commas in its names
        rows = {place: [", ".join(_filled(cells))] for place, cells in rows.items()}
    width = max(len(head), usual_length)
    for place, cells in rows.items():
        if any(cells[width:]):
            raise InputError(
                f"{place.capitalize()} has {len(cells)} cells, and the others have {width}: "
                f"{_quoted(cells)}. Put quotes round a name with a separator in it."
            )
    head = _padded(head, width)
    rows = {place: _padded(cells, width) for place, cells in rows.items()}
    used = [at for at in range(width) if head[at] or any(cells[at] for cells in rows.values())]
    columns = [head[at] or f"column {at + 1}" for at in used]
    return columns, {place: [cells[at] for at in used] for place, cells in rows.items()}


def _padded(cells: Cells, width: int) -> Cells:
    return cells + [""] * (width - len(cells))


def _name_columns(columns: Cells, rows: Sequence[Cells]) -> list[int]:
    """The columns that make up a student's name."""
    filled = [at for at in range(len(columns)) if any(cells[at] for cells in rows)]
    by_kind: dict[str | None, int] = {}
    for at in filled:
        by_kind.setdefault(heading_kind(columns[at]), at)
    first = by_kind.get("first")
    last = by_kind.get("last")
    whole = by_kind.get("name", by_kind.get("person"))
    if first is not None and last is not None:
        return [first, last]
    if whole is not None:
        # Beside Vorname or Prénom, Name or Nom is the last name alone.
        if first is not None and not all(cells[first] in cells[whole] for cells in rows):
            return [first, whole]
        if last is not None and not all(cells[last] in cells[whole] for cells in rows):
            return [whole, last]
        return [whole]
    values = {at: [cells[at] for cells in rows] for at in filled}
    varied = [at for at in filled if len(set(values[at])) > len(rows) / 2] or filled
    worded = [at for at in varied if sum(map(is_code, values[at])) < len(rows) / 2]
    if worded:
        return worded[:2]
    return [by_kind.get("id", by_kind.get("mail", varied[0]))]


def _name(cells: Cells, parts: Sequence[int], place: str, notes: list[str]) -> str:
    name = " ".join(cells[at] for at in parts if cells[at])
    if not name:
        name = _filled(cells)[0]
        notes.append(f"{place.capitalize()} has no name, so that student is called {name!r:.60}.")
    if len(name) > LONGEST_NAME:
        raise InputError(
            f"The name in {place} has more than {LONGEST_NAME} characters: {name[:40]!r}…"
        )
    return name


def _told_apart(names: list[str], columns: Cells, rows: list[Cells], notes: list[str]) -> list[str]:
    """Namesakes get their ids after their names, or else the numbers of their sheets."""
    by_name = defaultdict[str, list[int]](list)
    for at, name in enumerate(names):
        by_name[folded(name)].append(at)
    ids_first = sorted(range(len(columns)), key=lambda at: heading_kind(columns[at]) != "id")
    told = list(names)
    for group in by_name.values():
        if len(group) == 1:
            continue
        ways = [[rows[at][column][:60] for at in group] for column in ids_first]
        ways.append([f"sheet {at + 1}" for at in group])
        new_names = _suffixed([names[at] for at in group], ways, taken=set(by_name))
        for at, name in zip(group, new_names, strict=True):
            told[at] = name
        quoted = listed([repr(name) for name in new_names])
        notes.append(f"{len(group)} students share a name, so they are {quoted}.")
    return told


def _suffixed(names: list[str], ways: list[Cells], taken: set[str]) -> list[str]:
    """Each way has a suffix for each name. The first way that makes them all new is used."""
    for suffixes in ways:
        new_names = [f"{name} ({suffix})" for name, suffix in zip(names, suffixes, strict=True)]
        distinct = {folded(name) for name in new_names} - taken
        if all(suffixes) and len(distinct) == len(names):
            return new_names
    raise InputError(f"Several students are called {names[0]!r}. Tell them apart.")


def _quoted(cells: Cells) -> str:
    text = ", ".join(_filled(cells))
    return repr(text if len(text) <= 60 else f"{text[:59]}…")
