"""pcc-explorer mark"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.errors import InputError
from core.files import write_whole
from core.problems.workspace import Workspace
from core.spreadsheet import xlsx_bytes
from explorer.cli.outputs import check_place
from explorer.cli.source import terminal
from explorer.course.homework import NOT_FOR_EXAMS
from explorer.course.homework.collecting import File, files_in
from explorer.course.homework.folder import MARKS, NO_HAND_INS
from explorer.course.homework.homework import exercises_of, read_homework
from explorer.course.homework.marks import COLUMNS, MARKED, Marker
from explorer.course.homework.tables import csv_bytes, rows_in
from explorer.scene.notation import counted, listed

_FORMATS = {".csv": csv_bytes, ".xlsx": xlsx_bytes}


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    homework = read_homework(folder := Path(arguments.homework))
    out = _checked(folder / MARKS if arguments.out is None else Path(arguments.out))
    if lacking := [name for name in arguments.answers if not os.path.exists(name)]:  # noqa: PTH110
        raise InputError(f"There is no file or folder {lacking[0]!r:.200}.")
    exercises = exercises_of(homework, workspace.catalogue)
    marker = Marker(homework, exercises, numbers=not arguments.skip_numbers)
    files = files_in(map(Path, arguments.answers), [out, *(folder / own for own in NO_HAND_INS)])
    if not (hand_ins := list(marker.hand_ins(_with_progress(files)))):
        raise InputError(
            f"There are no answers in {listed(arguments.answers)}, so nothing was marked."
        )
    marks = marker.marks(hand_ins)
    write_whole(out, _FORMATS[out.suffix.lower()](*marker.table(marks)))

    for note in marker.notes:
        print(note, file=sys.stderr)
    named = list(zip(homework.students, marks, strict=False))
    if missing := [student.name for student, mark in named if not mark.files]:
        print(f"missing: {'; '.join(missing)}")
    for student, mark in named:
        if mark.note:
            print(f"{mark.status}: {student.name} ({'; '.join(mark.files)}). {mark.note}")
    for mark in (strays := marks[len(named) :]):
        print(f"{mark.status}: {mark.files[0]}. {mark.note}")
    counts = Counter(mark.status for _, mark in named)
    rest = "".join(f", {count:,} {status}" for status, count in counts.items() if status != MARKED)
    unowned = f"; and {counted(len(strays), 'hand-in')} that could not be used" * bool(strays)
    marked = f"{counts[MARKED]:,} of {counted(len(named), 'student')} marked"
    print(f"Wrote {out}: {marked}{rest}{unowned}.")
    print(NOT_FOR_EXAMS)
    return 0


def _checked(out: Path) -> Path:
    """`out` may replace earlier marks, but no other file."""
    if out.suffix.lower() not in _FORMATS:
        raise InputError(f"The marks are a table, so {str(out)!r} must end in .csv or .xlsx.")
    check_place(out)
    if os.path.lexists(out) and not _holds_marks(out):
        raise InputError(
            f"{out} is there already, and is not as mark wrote it. Move it, or give another --out."
        )
    return out


def _holds_marks(path: Path) -> bool:
    try:
        header, *_ = rows_in(path.read_bytes(), []).values()
    except (InputError, OSError):
        return False
    return tuple(header[-len(COLUMNS) :]) == COLUMNS


def _with_progress(files: Iterable[File]) -> Iterator[File]:
    progress = terminal()
    for count, file in enumerate(files, start=1):
        progress(0, f"Reading file {count:,}")
        yield file
    progress(1, "")
