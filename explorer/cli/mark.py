"""pcc-explorer mark"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from core.errors import InputError
from core.files import clear_drafts
from explorer.cli.outputs import check_place
from explorer.cli.source import terminal
from explorer.course.homework import NOT_FOR_EXAMS
from explorer.course.homework.collecting import File, files_in
from explorer.course.homework.corrections import FORMATS, Kept, write_marks
from explorer.course.homework.folder import MARKS, NO_HAND_INS
from explorer.course.homework.homework import Homework, exercises_of, read_homework
from explorer.course.homework.marks import MARKED, MISSING, Mark, Marker
from explorer.course.homework.written import with_copies
from explorer.host.workspace import Workspace
from explorer.scene.notation import counted, listed

_EARLIER = "marked earlier"


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    folder = Path(arguments.homework)
    homework = read_homework(folder)
    out = _checked(folder / MARKS if arguments.out is None else Path(arguments.out))
    for name in arguments.answers:
        if not os.path.exists(name):  # noqa: PTH110
            raise InputError(f"There is no file or folder {name!r:.200}.")
    exercises = exercises_of(homework, workspace.catalogue)
    marker = Marker(homework, exercises, numbers=not arguments.skip_numbers)
    for place in (folder, out.parent):
        clear_drafts(place)  # or one would be taken for a hand-in
    own = [out, *(folder / name for name in NO_HAND_INS)]
    files = files_in(map(Path, arguments.answers), chain.from_iterable(map(with_copies, own)))
    hand_ins = list(marker.hand_ins(_with_progress(files)))
    if not hand_ins:
        raise InputError(
            f"There are no answers in {listed(arguments.answers)}, so nothing was marked."
        )
    marks = marker.marks(hand_ins)
    kept = write_marks(out, folder, homework, marker.table(marks))

    for note in (*marker.notes, *kept.notes):
        print(note, file=sys.stderr)
    _report(out, homework, marks, kept)
    print(NOT_FOR_EXAMS)
    return 0


def _report(out: Path, homework: Homework, marks: list[Mark], kept: Kept) -> None:
    named = list(zip(homework.students, marks, strict=False))
    statuses = {student.sheet: mark.status for student, mark in named}
    statuses |= dict.fromkeys(kept.earlier, _EARLIER)
    for status in (MISSING, _EARLIER):
        if names := [s.name for s in homework.students if statuses[s.sheet] == status]:
            print(f"{status}: {'; '.join(names)}")
    for student, mark in named:
        if mark.note:
            print(f"{mark.status}: {student.name} ({'; '.join(mark.files)}). {mark.note}")
        if corrections := kept.corrections.get(student.sheet):
            print(f"corrected: {student.name} keeps your {listed(corrections)}.")
    strays = marks[len(named) :]
    for mark in strays:
        print(f"{mark.status}: {mark.files[0]}. {mark.note}")
    counts = Counter(statuses.values())
    rest = "".join(f", {count:,} {status}" for status, count in counts.items() if status != MARKED)
    unowned = f"; and {counted(len(strays), 'hand-in')} that could not be used" if strays else ""
    marked = f"{counts[MARKED]:,} of {counted(len(named), 'student')} marked"
    print(f"Wrote {out}: {marked}{rest}{unowned}.")


def _checked(out: Path) -> Path:
    if out.suffix.lower() not in FORMATS:
        raise InputError(f"The marks are a table, so {str(out)!r} must end in .csv or .xlsx.")
    check_place(out)
    return out


def _with_progress(files: Iterable[File]) -> Iterator[File]:
    progress = terminal()
    for count, file in enumerate(files, start=1):
        progress(0, f"Reading file {count:,}")
        yield file
    progress(1, "")
