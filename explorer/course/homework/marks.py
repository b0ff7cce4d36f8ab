"""From the files that were handed in to a mark for each student."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from core.errors import InputError
from explorer.course.algorithm import Exercise
from explorer.course.homework.collecting import File
from explorer.course.homework.hand_in import HandIn, Register
from explorer.course.homework.homework import Homework, Table
from explorer.course.homework.saved import read_saved
from explorer.course.homework.typed import TypedAnswers
from explorer.course.questions import Judgement, number_in

MARKED, MISSING = "marked", "missing"
COLUMNS = ("status", "points", "out of", "per cent", "first mistake", "file", "note")

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_ON_PAPER = re.compile(rb"%PDF|\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF|....ftyp", re.DOTALL)


@dataclass(frozen=True)
class Mark:
    """The result for a student, or for a hand-in without one. Only a marked one is `judged`."""

    status: str
    files: Sequence[str] = ()
    note: str = ""
    judged: Sequence[Judgement] = ()

    @property
    def points(self) -> int:
        return sum(judgement.right for judgement in self.judged)

    def cells(self) -> list[object]:
        score: list[object] = ["", "", "", ""]
        if most := len(self.judged):
            mistake = next((j.text.replace("`", "") for j in self.judged if not j.right), "")
            # Rounded half up, as a spreadsheet with decimal commas would take 12.5 for a date.
            per_cent = (200 * self.points + most) // (2 * most)
            score = [self.points, most, per_cent, mistake]
        return [self.status, *score, "; ".join(self.files), self.note]


class Marker:
    """Without `numbers`, only the visits and the answer count."""

    def __init__(self, homework: Homework, exercises: Sequence[Exercise], numbers: bool) -> None:
        self._homework = homework
        self._exercises = exercises
        self._numbers = numbers
        self._register = Register(homework)
        self._typed = TypedAnswers(homework, exercises, self._register, numbers)
        self.notes: list[str] = []
        """Notes on how the spreadsheets were read."""

    def hand_ins(self, files: Iterable[File]) -> Iterator[HandIn]:
        for file in files:
            try:
                yield from self._read(file)
            except InputError as error:
                yield HandIn(file.name, fault="broken", note=str(error))

    def marks(self, hand_ins: Iterable[HandIn]) -> list[Mark]:
        """One for each student, in their order; then one for each hand-in that is nobody's."""
        own = defaultdict[int, list[HandIn]](list)
        strays = []
        for hand_in in hand_ins:
            if hand_in.student:
                own[hand_in.student.sheet].append(hand_in)
            else:
                strays.append(Mark(str(hand_in.fault), [hand_in.file], hand_in.note))
        sheets = enumerate(self._exercises, start=1)
        return [self._mark(own[sheet], exercise) for sheet, exercise in sheets] + strays

    def table(self, marks: Sequence[Mark]) -> Table:
        return self._homework.table(COLUMNS, [mark.cells() for mark in marks])

    def _read(self, file: File) -> list[HandIn]:
        if file.trouble:
            raise InputError(file.trouble)
        if _ON_PAPER.match(file.content):
            raise InputError("It is a PDF or a picture. Type its answers into the spreadsheet.")
        name = file.name.lower()
        # Notepad adds .txt to saved answers, and Excel gives it to a table with tabs.
        if name.endswith(_TABLES) or (name.endswith(".txt") and b"{" not in file.content[:20]):
            notes: list[str] = []
            found = list(self._typed.read(file.name, file.content, notes))
            self.notes += [f"{file.name}: {note}" for note in notes]
            return found
        if file.content.startswith(b"PK\x03\x04"):
            raise InputError("It is a document. Type its answers into the spreadsheet.")
        return [read_saved(file.name, file.content, self._homework, self._register)]

    def _mark(self, hand_ins: Sequence[HandIn], exercise: Exercise) -> Mark:
        usable = [(h, self._judged(h, exercise)) for h in hand_ins if h.fault is None]
        faulty = [hand_in for hand_in in hand_ins if hand_in.fault]
        if not hand_ins:
            return Mark(MISSING)
        if not usable:
            why = " ".join(dict.fromkeys(hand_in.note for hand_in in faulty))
            return Mark(str(faulty[0].fault), [hand_in.file for hand_in in faulty], why)
        unused = [f"{hand_in.file} was not used. {hand_in.note}" for hand_in in faulty]
        fullest, judged = max(usable, key=lambda pair: len(_given(pair[1])))
        if not all(_given(other) <= _given(judged) for _, other in usable):
            each = [f"{h.file} would get {sum(j.right for j in js)}" for h, js in usable]
            why = f"They differ, so keep only one. Of {len(judged)} points, {'; '.join(each)}."
            return Mark("repeated", [h.file for h, _ in usable], " ".join([why, *unused]))
        blank = sum(not judgement.typed for judgement in judged)
        notes = [fullest.note] if fullest.note else []
        if blank:
            notes.append(f"{blank} of {len(judged)} questions got no answer.")
        notes += [f"{h.file} adds nothing to it." for h, _ in usable if h is not fullest]
        return Mark(MARKED, [fullest.file], " ".join(notes + unused), judged)

    def _judged(self, hand_in: HandIn, exercise: Exercise) -> list[Judgement]:
        judged = exercise.judge(hand_in.answers)
        return [j for j in judged if self._numbers or j.question.value is None]


def _given(judged: Iterable[Judgement]) -> set[tuple[str, object]]:
    """The answers that are not blank, in a form that does not tell 0.5 from ,50."""
    return {
        (j.question.key, j.typed if j.question.value is None else _number(j.typed))
        for j in judged
        if j.typed
    }


def _number(typed: str) -> object:
    number = number_in(typed)
    return typed if number is None else round(number, 9)
