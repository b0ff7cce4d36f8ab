"""Who is in the class: a number of students, or a list of them as people save it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from core.data.formats.layout import Cells
from core.errors import InputError
from explorer.course.homework.tables import folded, rows_in
from explorer.scene.notation import counted, listed

MOST_STUDENTS = 2_000
LONGEST_NAME = 120
_TOP = 10  # the header is among so many rows

_WHOSE = "(student ?s? |participant )?"
_HEADINGS = {
    "first": rf"{_WHOSE}((first|given|fore) ?names?|first|vorname|pr[ée]nom|voornaam"
    "|nombres?|nome)",
    "last": rf"{_WHOSE}((last|family|sur) ?names?|last|nachname|familienname|nom de famille"
    "|achternaam|apellidos?|cognome|sobrenome)",
    "name": rf"{_WHOSE}(full ?)?names?|nom|naam|nombre completo|vollständiger name|姓名|氏名|фио",
    "person": r"students?|participants?|studierende|teilnehmer|[ée]tudiante?s?|alumnos?|estudiante",
    "id": r"(\w+ ){0,2}id( number)?|(student|matric\w*|candidate|roll) ?(id|number|no|nr)"
    r"|matrikel\w*( nr)?|user ?name|login",
    "mail": r"(e ?)?mail( ?add?ress?e?)?|courriel|correo",
}
_CODE = re.compile(r"[\d@]")  # ids and addresses have one, and names and headings do not
_NO_STUDENT = re.compile(r"(totals?|points possible)\b[\W\d]*(students)?$|(source|note)s? ?:|\W*$")


@dataclass(frozen=True)
class Roster:
    """No two `names` are alike. Each has its row of `cells` under the roster's own `columns`."""

    names: list[str]
    columns: Cells
    cells: list[Cells]


def numbered(count: int) -> Roster:
    _check_size(count)
    return Roster([f"Student {n + 1}" for n in range(count)], [], [[] for _ in range(count)])


def read_roster(content: bytes, notes: list[str]) -> Roster:
    """`notes` gets every choice that was made in reading it."""
    head, rows = _below_header(rows_in(content, notes), notes)
    rows = _students_only(rows, head, notes)
    _check_size(len(rows))
    columns, rows = _evened(head, rows)
    parts = _naming(columns, list(rows.values()))
    names = [_name(cells, parts, place, notes) for place, cells in rows.items()]
    source = f", named by {listed([repr(columns[at]) for at in parts])}" * (len(columns) > 1)
    span = f"from {names[0]!r} to {names[-1]!r}" if names[1:] else repr(names[0])
    notes.append(f"It has {counted(len(names), 'student')}{source}: {span}.")
    cells = list(rows.values())
    return Roster(_told_apart(names, columns, cells, notes), columns, cells)


def _check_size(count: int) -> None:
    if not 1 <= count <= MOST_STUDENTS:
        raise InputError(f"A homework is for 1 to {MOST_STUDENTS:,} students, not {count:,}.")


def _kind(heading: str) -> str | None:
    words = " ".join(re.findall(r"[^\W_]+", folded(heading).replace("(s)", "")))
    return next((kind for kind, known in _HEADINGS.items() if re.fullmatch(known, words)), None)


def _below_header(rows: dict[str, Cells], notes: list[str]) -> tuple[Cells, dict[str, Cells]]:
    places, lines = list(rows), list(rows.values())
    if (at := _header_row(lines)) is None:
        notes.append(f"No header was recognised, so {places[0]} is the first student.")
        return [], rows
    title = ", and what stands above it for a title" * bool(at)
    notes.append(
        f"{places[at].capitalize()}, {_quoted(lines[at])}, was taken for the header{title}."
    )
    return lines[at], dict(list(rows.items())[at + 1 :])


def _header_row(lines: list[Cells]) -> int | None:
    # Student may be everyone's role, Students a title, and Last a surname.
    again = Counter(cell for cells in {*map(tuple, lines)} for cell in {*cells})
    known = [sum(again[c] == 1 and bool(_kind(c)) for c in cells) for cells in lines[:_TOP]]
    sizes, most = [sum(map(bool, cells)) for cells in lines], max(known)
    at = known.index(most)
    if most > 1 or (most and max(sizes[:at], default=0) < max(2, sizes[at])):
        return at + (sizes[at] == 1 and known[at + 1 : at + 2] == [1])
    # In any language, a header has a word above the column of ids or addresses.
    for at, cells in enumerate(lines[:_TOP][:-1]):
        below = zip(cells, zip(*lines[at + 1 :], strict=False), strict=False)
        coded = [cell for cell, column in below if all(map(_CODE.search, column))]
        if len(filled := list(filter(None, cells))) > 1:
            return at if any(coded) and not any(map(_CODE.search, filled)) else None
    return None


def _students_only(rows: dict[str, Cells], head: Cells, notes: list[str]) -> dict[str, Cells]:
    kept, seen = {}, dict[tuple[str, ...], str]()
    for place, cells in rows.items():
        filled = tuple(filter(None, cells))
        if filled == tuple(filter(None, head)) or _NO_STUDENT.match(folded(" ".join(filled))):
            notes.append(
                f"{place.capitalize()}, {_quoted(cells)}, is no student, and was left out."
            )
        elif filled in seen and any(re.search(r"\d{3}|@", cell) for cell in filled):
            notes.append(f"{place.capitalize()} repeats {seen[filled]}, and was left out.")
        else:
            kept[place], seen[filled] = cells, place
    return kept


def _evened(head: Cells, rows: dict[str, Cells]) -> tuple[Cells, dict[str, Cells]]:
    """The columns that have a heading or a cell, and each row with a cell for each."""
    usual = Counter(map(len, rows.values())).most_common(1)[0][0]
    if (len(head) or min(map(len, rows.values()))) == 1:
        coded = [sum(bool(_CODE.search(cell)) for cell in cells[1:]) for cells in rows.values()]
        if not any(coded):  # one column, with commas in its names
            rows = {place: [", ".join(filter(None, cells))] for place, cells in rows.items()}
    width = max(len(head), usual)
    for place, cells in rows.items():
        if any(cells[width:]):
            raise InputError(
                f"{place.capitalize()} has {len(cells)} cells, and the others have {width}: "
                f"{_quoted(cells)}. Put quotes round a name with a separator in it."
            )
    padded = [[*cells, *[""] * width] for cells in (head, *rows.values())]
    used = [at for at in range(width) if any(cells[at] for cells in padded)]
    columns = [padded[0][at] or f"column {at + 1}" for at in used]
    return columns, dict(
        zip(rows, ([cells[at] for at in used] for cells in padded[1:]), strict=True)
    )


def _naming(columns: Cells, rows: Sequence[Cells]) -> list[int]:
    """The columns that make up a student's name."""
    filled = [at for at in range(len(columns)) if any(cells[at] for cells in rows)]
    found = {_kind(columns[at]): at for at in reversed(filled)}
    first, whole = found.get("first"), found.get("name", found.get("person"))
    if first is not None and "last" in found:
        return [first, found["last"]]
    if whole is not None:
        # Beside Vorname or Prénom, Name or Nom is the last name alone.
        if first is not None and not all(cells[first] in cells[whole] for cells in rows):
            return [first, whole]
        if "last" in found and not all(cells[found["last"]] in cells[whole] for cells in rows):
            return [whole, found["last"]]
        return [whole]
    values = {at: [cells[at] for cells in rows] for at in filled}
    varied = [at for at in filled if 2 * len(set(values[at])) > len(rows)] or filled
    words = [at for at in varied if 2 * sum(map(bool, map(_CODE.search, values[at]))) < len(rows)]
    return words[:2] or [found.get("id", found.get("mail", varied[0]))]


def _name(cells: Cells, parts: Sequence[int], place: str, notes: list[str]) -> str:
    if not (name := " ".join(filter(None, (cells[at] for at in parts)))):
        name = next(filter(None, cells))
        notes.append(f"{place.capitalize()} has no name, so that student is called {name!r:.60}.")
    if len(name) > LONGEST_NAME:
        raise InputError(
            f"The name in {place} has more than {LONGEST_NAME} characters: {name[:40]!r}…"
        )
    return name


def _told_apart(names: list[str], columns: Cells, rows: list[Cells], notes: list[str]) -> list[str]:
    """Namesakes get their ids after their names, or else the numbers of their sheets."""
    sharing, told = defaultdict[str, list[int]](list), list(names)
    for at, name in enumerate(names):
        sharing[folded(name)].append(at)
    order = sorted(range(len(columns)), key=lambda at: _kind(columns[at]) != "id")
    for group in (group for group in sharing.values() if group[1:]):
        ways = [[rows[at][column][:60] for at in group] for column in order]
        for marks in [*ways, [f"sheet {at + 1}" for at in group]]:
            new = [f"{names[at]} ({mark})" for at, mark in zip(group, marks, strict=True)]
            if all(marks) and len({*map(folded, new)} - {*sharing}) == len(group):
                break
        else:
            raise InputError(f"Several students are called {names[group[0]]!r}. Tell them apart.")
        for at, name in zip(group, new, strict=True):
            told[at] = name
        notes.append(
            f"{len(group)} students share a name, so they are {listed([*map(repr, new)])}."
        )
    return told


def _quoted(cells: Cells) -> str:
    text = ", ".join(filter(None, cells))
    return repr(text if len(text) <= 60 else f"{text[:59]}…")
