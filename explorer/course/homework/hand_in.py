"""One set of answers, or one file that should have been one; and whose it is."""

import difflib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from explorer.course.homework.homework import Homework, Student
from explorer.course.homework.tables import folded
from explorer.course.questions import TypedAnswers

Fault = Literal["broken", "unknown", "other exercise"]


@dataclass(frozen=True)
class HandIn:
    """It can be marked unless it has a `fault`. `note` explains that, or how it was read."""

    file: str
    student: Student | None = None
    answers: TypedAnswers = field(default_factory=dict)
    fault: Fault | None = None
    note: str = ""


def other_exercise(homework: Homework, student: Student, method: str, seed: str, graph: str) -> str:
    """Why answers to this method, seed and graph's fingerprint are not the student's homework.

    It is empty if they are.
    """
    if graph != fingerprint(homework):
        if homework.graph is None:
            return f"It answers a graph, but the tree of seed {student.seed} was set."
        return f"It answers another problem than {homework.graph.name} as it was set."
    if (method, seed) == (homework.method, str(student.seed)):
        return ""
    if homework.graph:
        return f"It answers {method!r:.60}, but {homework.method!r} was set."
    return (
        f"It answers {method!r:.60} on seed {seed:.20}, but {homework.method!r} on seed "
        f"{student.seed} was set."
    )


def fingerprint(homework: Homework) -> str:
    return homework.graph.fingerprint if homework.graph else ""


class Register:
    """Finds students by what a hand-in calls them."""

    def __init__(self, homework: Homework) -> None:
        self._named = {folded(student.name): student for student in homework.students}
        self._sheets_by_cell = defaultdict[tuple[str, str], set[int]](set)
        self._students = homework.students
        for student in homework.students:
            own = [("sheet", str(student.sheet))]
            own += zip(map(folded, homework.columns), student.cells, strict=True)
            own += [("student", cell) for cell in student.cells or [str(student.sheet)]]
            for column, cell in own:
                self._sheets_by_cell[column, _loose(cell)].add(student.sheet)
        # A column names students only if no two share a cell of it, unlike a group or a surname.
        shared = {
            column
            for (column, cell), sheets in self._sheets_by_cell.items()
            if cell and len(sheets) > 1
        }
        unique = {column for column, _ in self._sheets_by_cell} - shared
        self.columns = {"student", *unique}
        """The headings under which a table may say whose a row is."""

    def named(self, name: str) -> Student | None:
        return self._named.get(folded(name))

    def hint(self, name: str) -> str:
        """Suggests students with a similar name. Marks are never given on such a guess."""
        words = {s.name: _in_order(s.name) for s in self._students}
        close = difflib.get_close_matches(_in_order(name[:80]), words.values(), n=2, cutoff=0.7)
        names = [own for own, in_order in words.items() if in_order in close][:3]
        return f" Did you mean {' or '.join(map(repr, names))}?" if names else ""

    def meant(self, cells: Mapping[str, str]) -> dict[str, Student | None]:
        """For each of a row's naming cells, the one student whom it fits, if there is one."""
        naming = {column: cell for column, cell in cells.items() if cell and column in self.columns}
        return {cell: self._only_student(column, cell) for column, cell in naming.items()}

    def _only_student(self, column: str, cell: str) -> Student | None:
        if column == "student" and self.named(cell):
            return self.named(cell)
        sheets = self._sheets_by_cell.get((column, _loose(cell)), set())
        return self._students[min(sheets) - 1] if len(sheets) == 1 else None


def _in_order(name: str) -> str:
    return " ".join(sorted(folded(name).replace(",", " ").split()))


def _loose(cell: str) -> str:
    """A spreadsheet drops the zeros before an id."""
    return cell.lstrip("0") if cell.isdecimal() else folded(cell)
