"""Marking: known mistakes, and hand-ins as they really come."""

import io
import json
import shutil
import zipfile
from itertools import product
from pathlib import Path

import openpyxl
import pytest

from explorer.cli.main import main
from explorer.course.homework.visits import lined_up
from tests.explorer.test_homework import table

FIXTURES = Path(__file__).parents[1] / "fixtures"
ADA = json.loads((FIXTURES / "homework-v1/handed-in/ada.json").read_bytes())
"""All 19 right: she visits 1, 10 and 101. Alan's answer is 000."""


@pytest.fixture(autouse=True)
def _course(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "homework-v1", tmp_path / "week").parent)


def saved(answers=None, **changes):
    return json.dumps(ADA | {"answers": ADA["answers"] | (answers or {})} | changes)


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def marks(files, *flags):
    for name, content in files.items():
        (path := Path("in", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert main(["mark", "week", "in", *flags]) == 0
    return table("week/marks.csv")


def outcomes(rows):
    return [f"{row['status']} {row['points']}".strip() for row in rows]


def test_the_first_formats_are_marked(capsys):
    assert main(["mark", "week", "week/handed-in"]) == 0
    _, alan, rozsa = rows = table("week/marks.csv")
    assert outcomes(rows) == ["marked 19", "marked 18", "missing"]
    assert [alan[key] for key in ("id", "out of", "per cent")] == ["00102", "19", "95"]
    assert alan["first mistake"].startswith("g at 00 is 0.45 × 0.9 = 0.405, not 1.35. Probably add")
    assert (alan["file"], rozsa["per cent"]) == ("week/handed-in/alan.json", "")
    said = capsys.readouterr().out
    assert "missing: Rózsa Péter" in said
    assert "not for exams" in said


def test_no_score_in_a_file_counts():
    [ada, *_] = marks({"a.json": saved({"visit 2": "0", "answer": "=1+1"}, points=19, score=19)})
    assert ada["points"] == "17"
    assert "went by g instead of e" in ada["first mistake"]


def test_a_name_that_is_nearly_a_students_is_not_marked_but_gets_a_hint():
    ada, *_, stray = marks({"typed.csv": 'student,answer\n"Lovelace, Ada",101\n'})
    assert (ada["status"], stray["status"]) == ("missing", "unknown")
    assert stray["note"].endswith("Did you mean 'Ada Lovelace'?")


def test_the_rest_of_unfinished_answers_is_blank():
    [ada, *_] = marks({"a.json": json.dumps(ADA | {"answers": {"g 0": "0,55"}})})
    assert (ada["points"], ada["note"]) == ("1", "18 of 19 questions got no answer.")


@pytest.mark.parametrize(
    "files",
    [
        {"Ada_123_assignsubmission_file/deep/x.JSON": saved()},
        {"a.json.txt": saved().encode("utf-16")},
        {"a": saved().encode("utf-8-sig")},
        {"a.json": saved(student=" ada  LOVELACE")},
        {"a.json": saved({"g 000": "\ud800"})},
        {"a.json": saved(), "a (1).json": saved({"g 0": ".550"})},
        {"a.json": saved({"answer": ""}), "b.json": saved()},
        {"a.json": saved(), "practice.json": saved({"g 0": "1"}, seed=3)},
        {"a.json": saved(), ".DS_Store": b"\0", "__MACOSX/a.json": b"\0", "~$a.xlsx": b"\0"},
        {"all.zip": zipped({"../ada/own.zip": zipped({"a.json": saved(), "._a.json": b"\0"})})},
    ],
    ids=lambda files: "+".join(files),
)
def test_a_hand_in_as_it_comes(files):
    assert outcomes(marks(files)) == ["marked 19", "missing", "missing"]


def test_hand_ins_that_differ_get_no_mark():
    [ada, *_] = marks({"a.json": saved({"g 0": "0.5"}), "b.json": saved()})
    assert outcomes([ada]) == ["repeated"]
    assert "in/a.json would get 18; in/b.json would get 19" in ada["note"]


@pytest.mark.parametrize("change", [{"seed": 1002}, {"method": "greedy"}, {"method": "no\x1bne"}])
def test_another_exercise_is_not_the_homework(change):
    assert outcomes(marks({"a.json": saved(**change)})) == ["other exercise", "missing", "missing"]


def test_unusable_files_are_listed_and_stop_no_other(capsys):
    unusable = {
        "cut.json": (saved()[:90], "cut short"),
        "empty.json": ("", "It is empty"),
        "words.json": ("my answers", "not JSON"),
        "list.json": ("[1]", "not a file that"),
        "deep.json": ("[" * 100_000, "not a file that"),
        "digits.json": ("9" * 9_000, "not a file that"),
        "large.json": (saved(padding=" " * 2**20), "too large"),
        "newer.json": (saved(version=3), "newer release"),
        "seed.json": (saved(seed="1001"), "'seed'"),
        "answers.json": (json.dumps(ADA | {"answers": []}), "'answers'"),
        "number.json": (saved({"g 0": 0.55}), "not a text"),
        "scan.pdf": (b"%PDF-1.4", "PDF or a picture"),
        "photo.jpg": (b"\xff\xd8\xff\xe0", "PDF or a picture"),
        "essay.docx": (zipped({"word/document.xml": ""}), "a document"),
        "cut.zip": (zipped({"a.json": saved()})[:99], "damaged zip"),
        "cut.xlsx": (zipped({"xl/workbook.xml": ""}), "damaged xlsx"),
        "list.csv": ("name,id\nAda Lovelace,1", "no table of answers"),
        "twice.csv": ("student,answer,Answer\n1,101,000", "more than one column"),
        "stranger.json": (saved(student="Eve\x1b[2J"), "No student is called"),
        "nameless.json": (saved(student=""), "set for Ada Lovelace"),
    }
    files = {name: content for name, (content, _) in unusable.items()}
    rows = marks(files | {"z.zip": zipped({"a.json": saved(), "huge": bytes(21 * 2**20)})})
    assert outcomes(rows[:3]) == ["marked 19", "missing", "missing"]
    assert set(outcomes(rows[3:])) == {"broken", "unknown"}
    notes, said = {row["file"]: row["note"] for row in rows[3:]}, capsys.readouterr().out
    assert "more than 20 MB" in notes.pop("in/z.zip/huge")
    for name, (_, cause) in unusable.items():
        assert cause in notes[f"in/{name}"]
        assert f"in/{name}. {notes.pop(f'in/{name}')}" in said
    assert (notes, "\x1b" in said) == ({}, False)


@pytest.mark.parametrize(
    ("row", "outcome"),
    [
        ("Ada Lovelace;root 1 10 101;101;0.55", "marked 6"),
        ("ada lovelace;1, 10, 101;101;0,55", "marked 6"),
        ("00101;Root → 1 → 10 → 101 → stop;'101;55%", "marked 6"),
        ("101;root->1->10->101;101.0;.55", "marked 6"),
        ("Ada Lovelace;root 1 10;101;-", "marked 3"),
        ("Ada Lovelace;root 1 10 101 100;101;?", "marked 4"),
        ("Ada Lovelace;root 10 101;101;", "marked 4"),
        ("Ada Lovelace;root 0 1 10 101;101;", "marked 4"),
        ("Ada Lovelace;root 0 00 1 10 101;101;", "marked 3"),
        ("Ada Lovelace;root 0;101;", "marked 1"),
        ("Ada Lovelace;0 1 00 01 10 11 000 001 010 011 100 101 110 111;101;", "marked 1"),
        ("Ada Lovelace;root ? 10 101;;", "marked 3"),
        ("Ada Lovelace;110101;101;0.55", "broken"),
        ("Ada Lovelace;1.1;101;0.55", "broken"),
        ("Ada Lovelace;1 10 101;101;550", "broken"),
        ("Ada Lovelace;1 10 101;101;2026-05-01", "broken"),
        ("Ada Lovelace;1;10;101;101;0.55", "broken"),
        ("Ada Lovelace;;;", "missing"),
    ],
)
def test_a_typed_row(row, outcome):
    text = f"Week 1\nStudent;Order of visits;Answer;G(0)\n{row}\nAlan Turing;;0;\n"
    ada, alan, _ = marks({"typed.csv": text})
    assert outcomes([ada, alan]) == [outcome, "marked 1"]
    assert "The answer 0 was read as 000" in alan["note"]


def test_any_one_slip_in_a_list_of_visits_costs_one_point():
    right = ["1", "0", "10", "00", "01", "101"]
    for at in range(len(right) - 1):
        before, after = right[:at], right[at + 1 :]
        for slip in ([], ["111"], ["111", right[at]], [right[at], right[at]], ["101", right[at]]):
            answers = lined_up([*before, *slip, *after], right)
            assert sum(map(str.__ne__, answers, [*right, "stop"])) == 1


def test_no_list_of_visits_gets_less_than_by_position_or_full_marks_undeserved():
    right = ["1", "10", "1", "101"]  # some methods visit a node again
    for length in range(7):
        for given in product(["0", "1", "10", "101"], repeat=length):
            points = sum(map(str.__eq__, lined_up(given, right), [*right, "stop"]))
            assert points >= sum(map(str.__eq__, [*given, "stop"], [*right, "stop"]))
            assert (points == 5) == (list(given) == right)


def test_rows_may_be_shorter_than_the_header():
    lines = ["id,answer,g 0,g 1", '101,101,"0,55",0.45', *["102,000"] * 5]
    assert outcomes(marks({"typed.csv": "\n".join(lines)})) == ["marked 3", "marked 1", "missing"]


def test_whose_a_typed_row_is():
    lines = [
        "sheet,student,answer,seed",
        "3,R?zsa,000,1003.0",
        "1,Alan Turing,1,",
        ",Eve,1,",
        "2,,1,7",
    ]
    rows = marks({"typed.csv": "\n".join(lines)})
    assert outcomes(rows) == ["missing", "other exercise", "marked 1", "unknown", "unknown"]
    assert "'R?zsa' was taken for this student" in rows[2]["note"]


def test_marking_without_the_numbers(capsys):
    files = {"typed.csv": "id,visits,answer,remark\n101,1 10 101,101,neat"}
    assert marks(files)[0]["per cent"] == "26"
    assert "--skip-numbers" in capsys.readouterr().err
    ada = marks(files, "--skip-numbers")[0]
    assert (ada["points"], ada["out of"]) == ("5", "5")
    assert "not used: 'remark'" in capsys.readouterr().err


def test_a_plug_ins_homework_from_its_key_and_its_workbook(capsys):
    plugin = shutil.copy(FIXTURES / "plugin.py", "mine.py")
    Path("roster.csv").write_text("=1+1\nBo\n")
    words = "exercise --students roster.csv --method contrary --out own --plugin mine.py"
    assert main(words.split()) == 0
    assert main(["mark", "own", "own/key/key.csv", "--plugin", plugin]) == 0
    rows = table("own/marks.csv")
    assert [(row["student"], row["per cent"]) for row in rows] == [("'=1+1", "100"), ("Bo", "100")]

    book, key = openpyxl.load_workbook("own/typed-answers.xlsx"), table("own/key/key.csv")[0]
    for heading, cell in list(zip(book.active[1], book.active[2], strict=True))[3:-2]:
        cell.value = float(key[heading.value]) if key[heading.value] else None
    book.active["C2"] = key["visits"]
    book.save("own/typed-answers.xlsx")
    for _ in range(2):  # neither the key nor the earlier marks are a hand-in
        assert main(["mark", "own", "own", "--plugin", plugin, "--out", "own/marks.xlsx"]) == 0
    _, *cells = openpyxl.load_workbook("own/marks.xlsx").active.values
    assert [row[1:4] for row in cells] == [("=1+1", "marked", 11), ("Bo", "missing", None)]

    assert main(["mark", "own", "own"]) == 2
    assert "--plugin FILE.py" in capsys.readouterr().err
    Path("new.py").write_text(Path(plugin).read_text().replace(": child.log_g", ": -child.log_g"))
    assert main(["mark", "own", "own", "--plugin", "new.py"]) == 2
    assert "has changed since" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 3', "newer release"),
        ('"seed": 1002', '"seed": 7', "does not give the tree that was set for Alan"),
        ('"Ada Lovelace"', "7", "is damaged"),
        ("}", "", "is damaged"),
    ],
)
def test_a_changed_homework_is_not_marked(old, new, cause, capsys):
    path = Path("week/homework.json")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    assert main(["mark", "week", "week/handed-in"]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("week/handed-in week", "it has no homework.json"),
        ("week week/handed-in nowhere", "no file or folder 'nowhere'"),
        ("week empty", "no answers in empty"),
        ("week week/handed-in --out week/roster.csv", "is there already"),
        ("week week/handed-in --out marks.pdf", ".csv or .xlsx"),
        ("week week/handed-in --out no/marks.csv", "no folder no"),
    ],
)
def test_wrong_input_writes_no_marks(words, cause, capsys):
    Path("empty").mkdir()
    assert main(["mark", *words.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not Path("week/marks.csv").exists()
