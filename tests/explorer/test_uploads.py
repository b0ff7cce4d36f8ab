"""Uploads on the Data page: how they are taken, kept, listed and deleted."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.data.formats.reading import read_table
from core.data.tables.tags_proposal import tags_proposal
from explorer.host.limits import Limits
from explorer.host.uploads import UploadFolder
from explorer.host.workspace import Workspace
from explorer.widgets.text import message, plain
from tests.explorer.test_lab import click
from tests.explorer.test_pages import open_page, view_of

WORDS = {"cat": "purr whiskers", "dog": "bark leash", "fish": "gills tank", "bird": "beak nest"}
ARFF = "@relation r\n@attribute x real\n@attribute a {0,1}\n@attribute b {0,1}\n@data\n" + "".join(
    f"{n},{n % 2},{int(n > 4)}\n" for n in range(10)
)
XML = '<labels><label name="a"/></labels>'
UNCACHED = dict.fromkeys(Limits().kept, 0)
FIRST_FORMAT = Path(__file__).parents[1] / "fixtures/uploads-v1"


def notes(rows=60, seed=0):
    """A text and its tags. Every fifth text says nothing of them."""
    chance, lines = np.random.default_rng(seed), []
    for n in range(rows):
        tags = chance.choice(list(WORDS), 1 + (n % 4 == 0), replace=False)
        words = " ".join(WORDS[tag] for tag in tags) if n % 5 else "nothing much"
        lines.append((f"N{seed}-{n}", f"note {seed}x{n} is about {words}", ";".join(tags)))
    return pd.DataFrame(lines, columns=["id", "note", "pets"])


def as_file(name, content):
    text = content if isinstance(content, str) else content.to_csv(index=False)
    return name, text.encode(), "text/plain"


def drop(app, *files):
    app.file_uploader[0].set_value([as_file(*file) for file in files]).run()
    assert not app.exception


def upload(app, name, content):
    drop(app, (name, content))
    click(app, "Use this data set")
    return view_of(app).data


def said(elements):
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u2060", "")


@pytest.fixture
def visit(tmp_path):
    """Each call is a new visit to a new server, on the same folder."""
    return lambda **query: open_page("data", Workspace(folder=tmp_path), **query)


def test_text_and_tags_are_proposed_and_outlast_the_server(visit, tmp_path):
    name = upload(visit(), "../../pets.csv", notes())
    files = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*"))
    assert files == [f"uploads/{name[-24:]}.{ending}" for ending in ("data", "json")]
    labels = json.loads((tmp_path / files[1]).read_text())["labels"]
    assert (labels["columns"], labels["tags"], labels["text"]) == (["pets"], True, ["note"])
    later = visit(data=name)
    assert (view_of(later).data, list(later.warning)) == (name, [])
    assert "<td>60</td><td>1</td><td>4</td>" in later.get("html")[0].proto.body

    later.button(f"delete:{name}").click().run()
    assert (list(tmp_path.rglob("*.*")), view_of(later).data) == ([], "rain")
    assert "needs an upload" in said(visit(data=name).warning)


def test_an_upload_of_the_first_format_opens(visit, tmp_path):
    shutil.copytree(FIRST_FORMAT, tmp_path / "uploads")
    app = visit()
    app.selectbox("data").select_index(0).run()
    assert (app.selectbox("data").options[0], list(app.warning)) == ("pets", [])
    assert "<td>24</td><td>1</td><td>4</td>" in app.get("html")[0].proto.body


def test_one_of_the_same_name_stands_beside_the_other(visit):
    first = upload(app := visit(), "pets.csv", notes())
    second = upload(app, "pets.csv", notes(seed=1))
    assert "this one is pets (2)" in said(app.warning)
    assert (upload(app, "pets.csv", notes()), first != second) == (first, True)
    assert app.selectbox("data").options[:3] == ["pets (2)", "pets", "rain"]


def test_without_a_folder_the_oldest_goes_and_that_is_said():
    app = open_page("data", Workspace(limits=Limits(uploads_kept=2)))
    for name in "abc":
        upload(app, f"{name}.arff", ARFF)
    assert "takes the place of a." in said(app.warning)
    assert app.selectbox("data").options[:3] == ["c", "b", "rain"]


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("}", "", "damaged"),
        ('"tags": false', '"tags": true', "damaged"),
        ('"added": ', '"added": 999999', "damaged"),
        ('"version": 2', '"version": 3', "A newer release may open it"),
    ],
)
def test_a_damaged_record_stops_nothing_else(before, after, cause, visit, tmp_path):
    name, other = upload(app := visit(), "a.arff", ARFF), upload(app, "b.arff", ARFF)
    record = tmp_path / "uploads" / f"{name[-24:]}.json"
    record.write_text(record.read_text().replace(before, after))
    app = visit(data=other)
    assert (cause in said(app.warning), len(app.get("plotly_chart"))) == (True, 2)
    app.button(f"delete:{name[-24:]}").click().run()
    assert (list(app.warning), len(list(record.parent.iterdir()))) == ([], 2)


def test_a_changed_copy_is_refused_and_mended_by_another_upload(visit, tmp_path):
    name = upload(visit(), "changed.arff", ARFF)
    (tmp_path / "uploads" / f"{name[-24:]}.data").write_text(ARFF.replace("9,1,1", "9,0,0"))
    app = open_page("data", Workspace(folder=tmp_path, limits=Limits(kept=UNCACHED)), data=name)
    assert "copy is damaged" in said(app.warning)
    assert (upload(app, "changed.arff", ARFF), list(app.warning)) == (name, [])


def test_a_folder_that_cannot_be_written_leaves_the_upload_with_the_visit(visit, tmp_path):
    (tmp_path / "uploads").write_text("in the way")
    upload(app := visit(), "a.arff", ARFF)
    assert "So a lasts until you close or reload this tab" in said(app.warning)
    assert len(app.get("plotly_chart")) == 2


def test_files_dropped_together_take_turns_and_an_xml_stays_with_its_own(visit):
    app = visit()
    drop(app, ("bad.csv", "<html>"), ("r-train.arff", ARFF), ("r.xml", XML), ("s.arff", ARFF))
    assert ("bad.csv: It is an HTML" in said(app.warning), "s.arff" in said(app.caption)) == (
        True,
        True,
    )
    assert "1 label: a." in said(app.markdown)
    click(app, "Use this data set")
    assert "2 labels: a and b." in said(app.markdown)
    drop(app, ("other.xml", XML))
    assert "1 label: a." in said(app.markdown)
    drop(app, ("t.arff", ARFF))
    assert "2 labels: a and b." in said(app.markdown)


@pytest.mark.parametrize(("name", "labels"), [("r.arff", "1 label"), ("new.arff", "2 labels")])
def test_an_xml_waits_only_for_the_file_of_its_name(name, labels, visit):
    drop(app := visit(), ("r.xml", XML))
    drop(app, (name, ARFF))
    assert labels in said(app.markdown)
    assert ("Not used" in said(app.warning)) == (name == "new.arff")


def test_what_a_study_left_does_not_carry_over(visit):
    app = visit(
        data="xor", noise="0.1", fold="1", protocol="paper", rules="count >= 1", given="0:1"
    )
    name = upload(app, "a.arff", ARFF)
    assert view_of(app).to_query(Workspace()) == {"data": name}


@pytest.mark.parametrize(
    ("cells", "proposed"),
    [
        (["a;b", "b;c", "a", "c;a"], "last"),
        (["['a', 'b']", "['b']", "['a']", "[]"], "last"),
        (["Well, it rained", "Well, no", "Dry, but cold", "Hot, and wet"], None),
        (["red", "green", "red", "blue"], None),
    ],
)
def test_only_lists_are_proposed_as_tags(cells, proposed):
    content = pd.DataFrame({"x": [1, 3, 2, 5], "last": cells}).to_csv(index=False).encode()
    assert tags_proposal(read_table(content)) == proposed


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Say so (--on VALUE; in Python, on=). Then go.", "Say so. Then go."),
        ("Say so (--text COLUMN; in Python, text=list()).", "Say so."),
        ("It is 'x (--y)' in row 3 (of 9).", "It is 'x (--y)' in row 3 (of 9)."),
    ],
)
def test_the_page_drops_what_is_for_a_terminal(text, shown):
    assert message(text) == plain(shown)


def test_the_notes_of_an_upload_name_no_flag(visit):
    drop(app := visit(), ("gaps.arff", ARFF + "3,?,1\n"))
    assert ("cannot be trained on" in said(app.info), "--" in said(app.info)) == (True, False)


def control(app, label):
    return next(each for each in (*app.selectbox, *app.number_input) if each.label == label)


def test_each_proposal_can_be_changed_and_the_choice_is_kept(visit, tmp_path):
    cells = ["Ñandú,oak elm", "Ñandú,elm"]
    rows = "".join(f"{n % 3 + 3}G,{cells[n % 2]}\n" for n in range(12))
    app = visit()
    app.file_uploader[0].set_value([("a.csv", f"net,town,tags\n{rows}".encode("cp1252"), "")]).run()
    assert "too few letters to tell its encoding" in said(app.warning)
    control(app, "Encoding").set_value("cp1252").run()
    assert "may be one tag or several" in said(app.warning)
    control(app, "Between the tags").set_value("space").run()
    assert control(app, "as").value == "category"
    control(app, "as").set_value("number").run()
    control(app, "Header row").set_value(1).run()
    click(app, "Use this data set")
    folder = UploadFolder(tmp_path / "uploads")
    [kept], _ = folder.listed()
    data = kept.dataset(folder.content(kept), trusted=True)
    assert (data.roles["net"], data.label_names) == ("number", ["elm", "oak"])
    assert (data.encoding, kept.header) == ("cp1252", 1)

    click(later := visit(), "Read otherwise")
    assert later.subheader[0].value == plain("a.csv")


def test_a_file_whose_header_is_in_doubt_waits_for_the_choice(visit):
    drop(app := visit(), ("kinds.csv", "sand,pine\nclay,oak\nloam,elm\n" * 4))
    assert "may be the header or a row of data" in said(app.warning)
    control(app, "Header row").set_value(0).run()
    assert (list(app.warning), "12 rows" in said(app.caption)) == ([], True)


def test_an_upload_whose_reading_has_changed_says_so(visit, tmp_path):
    shutil.copytree(FIRST_FORMAT.with_name("readings-1.1.0") / "uploads", tmp_path / "uploads")
    for title in ("russian", "new.csv for russian"):
        [kept] = [u for u in UploadFolder(tmp_path / "uploads").listed()[0] if u.title == title]
        app = visit(data=f"upload:{title}@{kept.id}")
        assert (list(app.warning), "letters were garbled" in said(app.info)) == ([], True)
    app = open_page("explore", Workspace(folder=tmp_path), data=kept.rows_for)
    assert "letters were garbled" in said(app.toast)
