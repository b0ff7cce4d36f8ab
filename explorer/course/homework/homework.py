"""What was set for whom, and its file, which is all that marking needs."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import zip_longest
from pathlib import Path

from core.catalogue import Catalogue
from core.data.formats.layout import Cells
from core.errors import InputError, check_version
from core.searching.method import Method
from core.searching.tree_text import spell_tree
from core.sources.fair_trees import MAX_SEED, random_tree
from explorer.course.algorithm import Exercise
from explorer.course.graphs import SetGraph
from explorer.course.homework.roster import Roster
from explorer.course.homework.tables import folded
from explorer.course.picture import solved

FILE = "homework.json"
FORMAT = "pcc-explorer homework"
VERSION = 2

Table = tuple[list[str], list[list[object]]]
"""A header and its rows."""


@dataclass(frozen=True)
class Student:
    """`tree` and `key` are kept only to check, when marking, that the exercise is unchanged."""

    sheet: int
    name: str
    cells: Cells
    seed: int
    tree: str
    key: dict[str, str]


@dataclass(frozen=True)
class Homework:
    """`columns` are the roster's own, if there was one. Each student has `cells` for them.

    With a `graph`, all students get that, and their seeds are 0. Version 1 of the file has none.
    """

    method: str
    columns: Cells
    students: list[Student]
    graph: SetGraph | None = None

    def json(self) -> str:
        stored = {"format": FORMAT, "version": VERSION, **asdict(self)}
        return json.dumps(stored, ensure_ascii=False, indent=1) + "\n"

    def table(self, head: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
        """The roster's columns, and then `head`. Rows after the students' belong to nobody."""
        ours = ["sheet", "student", *head]
        kept = [at for at in range(len(self.columns)) if not self._repeats_the_names(at)]
        own = [self.columns[at] for at in kept]
        own = [f"{column} (roster)" if folded(column) in ours else column for column in own]
        starts = [[*(s.cells[at] for at in kept), s.sheet, s.name] for s in self.students]
        nobody = [""] * (len(kept) + 2)
        lines = [[*start, *row] for start, row in zip_longest(starts, rows, fillvalue=nobody)]
        return [*own, *ours], lines

    def _repeats_the_names(self, column: int) -> bool:
        """Whether the roster's column would only be our column `student` over again."""
        if folded(self.columns[column]) not in ("student", "column 1"):
            return False
        return all(student.cells[column] == student.name for student in self.students)


def set_homework(
    roster: Roster, method: Method, seed: int, graph: SetGraph | None = None
) -> tuple[Homework, list[Exercise]]:
    """The homework, and each student's exercise. Their seeds count up from `seed`."""
    highest = MAX_SEED + 1 - len(roster.names)
    if seed > highest:
        raise InputError(f"For so many students, the first seed is at most {highest}.")
    exercises = _exercises(method, range(seed, seed + len(roster.names)), graph)
    everyone = enumerate(zip(roster.names, roster.cells, exercises, strict=True), start=1)
    students = [
        Student(sheet, name, cells, exercise.seed, _spelt(exercise), solved(exercise))
        for sheet, (name, cells, exercise) in everyone
    ]
    return Homework(method.name, roster.columns, students, graph), exercises


def _exercises(method: Method, seeds: Sequence[int], graph: SetGraph | None) -> list[Exercise]:
    if graph is not None:
        return [Exercise(method, 0, graph)] * len(seeds)
    return [Exercise(method, seed) for seed in seeds]


def _spelt(exercise: Exercise) -> str:
    graph = exercise.graph
    return graph.fingerprint if graph else spell_tree(random_tree(exercise.seed))


def exercises_of(homework: Homework, catalogue: Catalogue) -> list[Exercise]:
    """Works out each student's exercise again, and checks that it is the one that was set."""
    try:
        method = catalogue.method(homework.method)
    except InputError as error:
        raise InputError(
            f"This homework was set with the method {homework.method!r:.80}, which is not here. "
            "Give the plug-in that has it, as for exercise: --plugin FILE.py."
        ) from error
    exercises = _exercises(method, [student.seed for student in homework.students], homework.graph)
    for student, exercise in zip(homework.students, exercises, strict=True):
        if _spelt(exercise) != student.tree:
            maker = "The stored graph" if homework.graph else f"Seed {student.seed}"
            raise InputError(
                f"{maker} does not give the tree that was set for {student.name}. "
                f"Mark with the release that set the homework, and with its own {FILE}."
            )
        asked = {question.key: question for question in exercise.questions}
        for key in (*asked, *student.key):
            if key not in asked or not asked[key].accepts(student.key.get(key, "")):
                raise InputError(
                    f"The method {homework.method} has changed since the homework was set: for "
                    f"{student.name}, {key!r:.20} is no longer as in the key. Mark with the "
                    "plug-in and the release that set it."
                )
    return exercises


def read_homework(folder: Path) -> Homework:
    path = folder / FILE
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError(stored["format"])
        check_version(f"{path} has homework", stored["version"], VERSION)
        students = [Student(**student) for student in stored["students"]]
        graph = SetGraph(**stored["graph"]) if stored.get("graph") else None
        homework = Homework(stored["method"], stored["columns"], students, graph)
        _check_types(homework)
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"{folder} is no folder that exercise made: it has no {FILE}.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged. To make it again, run the same exercise command with a new --out."
        ) from error
    return homework


def _check_types(homework: Homework) -> None:
    texts = [homework.method, *homework.columns]
    if homework.graph:
        texts += [homework.graph.name, homework.graph.text]
    for sheet, student in enumerate(homework.students, start=1):
        texts += [student.name, *student.cells, *student.key.values()]
        if student.sheet != sheet or len(student.cells) != len(homework.columns):
            raise ValueError(student.name)
    if not homework.students or not all(isinstance(text, str) for text in texts):
        raise TypeError(homework.method)
