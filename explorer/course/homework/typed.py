"""Answers on paper, typed into a spreadsheet: the empty one, the key as one, and reading one."""

import io
import re
from collections.abc import Iterator, Sequence

import openpyxl
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from core.data.formats.layout import LOOKED_AT, Cells, named_row
from core.errors import InputError
from core.spreadsheet import xlsx_bytes
from core.spreadsheet.workbook import workbook_bytes
from explorer.course.algorithm import Exercise
from explorer.course.homework.hand_in import HandIn, Register, fingerprint, other_exercise
from explorer.course.homework.homework import Homework, Student, Table
from explorer.course.homework.paper_tree import answer_of, visits_of
from explorer.course.homework.tables import folded, read_small_table, tidy_rows
from explorer.course.homework.typed_nodes import (
    WRONG,
    typed_bits,
    typed_goal,
    typed_leaf,
    typed_places,
    unreadable,
)
from explorer.course.homework.visits import lined_up
from explorer.course.node_names import PlaceNames, place_of
from explorer.course.picture import solved
from explorer.course.questions import number_in
from explorer.scene.notation import listed

_BLANK = ("", "-", "–", "—")
_LARGEST = 10  # a larger number is no slip: some spreadsheets read 0.315 as 315
_NO_TABLE = "It is no table of answers, which has columns such as student, visits and answer."
_SYNONYMS = {
    "name": "student",
    "order of visits": "visits",
    "order": "visits",
    "visit": "visits",
    "visited": "visits",
}
_PREFILLED = ("sheet", "student", "seed", "method")
_TEXT_FORMAT = "@"
_WIDEST = 60
_WIDTHS = {"student": 28, "visits": 30, "method": 16}


def key_table(homework: Homework, exercises: Sequence[Exercise]) -> Table:
    numbers = [q for exercise in exercises for q in exercise.questions if q.value is not None]
    if homework.graph is None:  # level by level, as each student's order is another
        numbers.sort(key=lambda q: (len(q.name), q.name, "ghe".index(q.kind)))
    keys = list(dict.fromkeys(question.key for question in numbers))
    between = ", " if homework.graph else " "
    rows: list[list[object]] = []
    for student, exercise in zip(homework.students, exercises, strict=True):
        right = solved(exercise)
        right |= {"visits": between.join(visits_of(exercise)), "answer": answer_of(exercise)}
        cells = (right.get(key, "") for key in ("visits", "answer", *keys))
        rows.append([student.sheet, student.name, *cells, student.seed, homework.method])
    return ["sheet", "student", "visits", "answer", *keys, "seed", "method"], rows


def empty_workbook(homework: Homework, exercises: Sequence[Exercise]) -> bytes:
    """Its cells are text, so that 011 stays 011. Those that a student is not asked are grey."""
    head, key = key_table(homework, exercises)
    empty = [
        [cell if heading in _PREFILLED else "" for heading, cell in zip(head, row, strict=True)]
        for row in key
    ]
    book = openpyxl.load_workbook(io.BytesIO(xlsx_bytes(head, empty)))
    sheet = book.active
    sheet.title = "Answers"
    sheet.freeze_panes = "C2"
    grey = PatternFill("solid", fgColor="D9DADC")
    for column, heading in enumerate(head, start=1):
        layout = sheet.column_dimensions[get_column_letter(column)]
        longest = max(len(heading), *(len(str(row[column - 1])) for row in key))
        layout.width = max(_WIDTHS.get(heading, 8), min(longest + 2, _WIDEST))
        sheet.cell(1, column).font = Font(bold=True)
        if heading in _PREFILLED:
            continue
        layout.number_format = _TEXT_FORMAT  # for rows that are added
        for number, row in enumerate(key, start=2):
            cell = sheet.cell(number, column)
            cell.number_format = _TEXT_FORMAT
            if not row[column - 1]:
                cell.fill = grey
    return workbook_bytes(book)


class TypedAnswers:
    """Reads the spreadsheets of one homework. Without `numbers`, g, h and e are passed over."""

    def __init__(
        self, homework: Homework, exercises: Sequence[Exercise], register: Register, numbers: bool
    ) -> None:
        self._homework = homework
        self._exercises = exercises
        self._register = register
        self._numbers = numbers
        # In a graph, all students are asked the same.
        asked = exercises[0].questions if homework.graph else ()
        self._keys = {folded(it.key): it.key for it in asked if it.value is not None}

    def read(self, file: str, content: bytes, notes: list[str]) -> Iterator[HandIn]:
        """A hand-in for each row that has any answer."""
        table = tidy_rows(read_small_table(content, notes))
        rows = list(table.values())
        header = named_row(rows[:LOOKED_AT], lambda cell: self._is_used(self._heading(cell)))
        if header is None:
            raise InputError(_NO_TABLE)
        head = self._checked_headings(rows[header], notes)
        for place, cells in list(table.items())[header + 1 :]:
            row = {h: cell for h, cell in zip(head, cells, strict=False) if cell not in _BLANK}
            is_header_again = list(map(self._heading, cells)) == head
            if any(map(self._is_answer, row)) and not is_header_again:
                yield self._hand_in(f"{file}, {place}", row, too_long=any(cells[len(head) :]))

    def _heading(self, cell: str) -> str:
        """In the key's spelling, such as "g 10" for G(10)."""
        heading = folded(cell)
        if found := re.fullmatch(r"([ghef])[ _(]*(.+?)\)?", heading):
            key = f"{found[1]} {found[2]}"
            key = self._keys.get(key, key)
            if self._is_number(key):
                return key
        if heading == "name" and heading in self._register.columns:
            return heading
        return _SYNONYMS.get(heading, heading)

    def _is_number(self, heading: str) -> bool:
        if self._homework.graph:
            return heading in self._keys.values()
        return bool(re.fullmatch("[ghe] ([01]+|root)", heading))

    def _is_answer(self, heading: str) -> bool:
        return heading in ("visits", "answer") or self._is_number(heading)

    def _is_used(self, heading: str) -> bool:
        names_student = heading in self._register.columns
        return names_student or self._is_answer(heading) or heading in ("seed", "method")

    def _checked_headings(self, cells: Cells, notes: list[str]) -> Cells:
        head = list(map(self._heading, cells))
        if self._register.columns.isdisjoint(head) or not any(map(self._is_answer, head)):
            raise InputError(_NO_TABLE)
        unused = []
        for cell, heading in zip(cells, head, strict=True):
            if self._is_used(heading) and head.count(heading) > 1:
                raise InputError(f"It has more than one column for {heading!r}.")
            if heading and not self._is_used(heading):
                unused.append(repr(cell[:30]))
        if unused:
            notes.append(f"These columns were not used: {listed(unused, 6)}.")
        if lacking := [heading for heading in ("visits", "answer") if heading not in head]:
            notes.append(f"It has no column for {listed(lacking)}, which counts as left blank.")
        if self._numbers and not any(map(self._is_number, head)):
            example = next(iter(self._keys.values()), "g 10")
            notes.append(
                f"It has no column such as {example!r}, so all numbers count as left blank. To "
                "mark only the visits and the answer, give --skip-numbers."
            )
        return head

    def _hand_in(self, file: str, row: dict[str, str], too_long: bool) -> HandIn:
        meant = self._register.meant(row)
        students = {student.sheet: student for student in meant.values() if student}
        if not meant:
            return HandIn(file, fault="unknown", note="It names no student.")
        names = listed([repr(cell[:60]) for cell in meant])
        if not students:
            hints = "".join(map(self._register.hint, meant))
            return HandIn(file, fault="unknown", note=f"No one student is {names}.{hints}")
        if len(students) > 1:
            return HandIn(file, fault="unknown", note=f"{names} are different students.")
        [student] = students.values()
        unmatched = [cell for cell, found in meant.items() if not found]
        notes = [f"{cell!r:.60} was taken for this student." for cell in unmatched]
        try:
            if too_long:
                raise InputError(
                    "It has more cells than the header. Put those with commas in quotes."
                )
            method = row.get("method", self._homework.method)
            # A spreadsheet may show 1001 as 1,001 or as 1001.0.
            seed = re.sub(r"[.,]00?$|[., ]", "", row.get("seed", str(student.seed)))
            graph = fingerprint(self._homework)
            if why := other_exercise(self._homework, student, method, seed, graph):
                return HandIn(file, student, fault="other exercise", note=why)
            answers = self._answers(student, row, notes)
        except InputError as error:
            return HandIn(file, student, fault="broken", note=str(error))
        return HandIn(file, student, answers, note=" ".join(notes))

    def _answers(self, student: Student, row: dict[str, str], notes: list[str]) -> dict[str, str]:
        """A cell that a spreadsheet may have mangled is an error, and never a lost point."""
        exercise = self._exercises[student.sheet - 1]
        depth = exercise.tree.depth
        names = exercise.names
        costs = exercise.tree.in_costs
        asked = {question.key for question in exercise.questions}
        answers = {}
        if self._numbers:
            answers = {key: cell for key, cell in row.items() if self._is_number(key)}
        for key, cell in answers.items():
            number = number_in(cell)
            is_readable = number is not None and (costs or number <= _LARGEST)
            if key in asked and cell != WRONG and not is_readable:
                raise unreadable(key, cell, "no cost" if costs else "no probability")
        if "visits" in row:
            if isinstance(names, PlaceNames):
                visits = list(map(place_of, typed_places("visits", row["visits"], names)))
            else:
                visits = typed_bits("visits", row["visits"], depth)
            if "visit 1" not in asked and visits[:1] == [names.of(())]:
                del visits[0]
            steps = [question for question in exercise.questions if question.kind == "visit"]
            typed = lined_up(visits, [place_of(step.right) for step in steps[:-1]])
            for step, node in zip(steps, typed, strict=True):
                answers[step.key] = step.right if node == place_of(step.right) else node
        if "answer" in row and isinstance(names, PlaceNames):
            answers["answer"] = typed_goal(row["answer"], names)
        elif "answer" in row:
            answers["answer"] = typed_leaf(row["answer"], depth, notes)
        return answers
