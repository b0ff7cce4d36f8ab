"""Uploads and chains of release 1.1.0, from files that are read in another way today."""

from pathlib import Path

import joblib
import pandas as pd
import pytest

from core import load_dataset, search
from core.data.formats.choices import Reading
from core.predicting.saved_chain import SavedChain
from core.sources.kinds.data_set import DataSource
from core.sources.names import SAVED_BASE
from core.stored.first_uploads import CHANGED
from explorer.cli.main import main
from explorer.host.uploads import UploadFolder
from explorer.host.workspace import Workspace
from tests.needs import need_scikit_learn
from tests.sources import opened

FIXTURES = Path(__file__).parents[1] / "fixtures/readings-1.1.0"
FOLDER = UploadFolder(FIXTURES / "uploads")
UPLOADS = {upload.title: upload for upload in FOLDER.listed()[0]}

# Each has its rows, its features and its labels as they are meant, and what is said to differ.
RIGHT = {
    "max": (8, "age", "p q", "last row, 'Max'"),
    "total": (8, "age", "p q", None),
    "recurring": (30, "soil leaf", "elm oak pine", "first row, 'sand, needle, pine'"),
    "checkboxes": (20, "region", "Email Chat Phone", "'column 2' is called 'Email'"),
    "powers": (15, "dose", "p q", "'10²' had been rewritten"),
    "one-power": (16, "dose size", "p q", "'10²' had been rewritten"),
    "halves": (15, "screen size", "p q", "'13¼ inch' had been rewritten"),
    "nets": (18, "net", "p q", "was read as numbers, and is categories"),
    "phrases": (18, "size", "billing customer service technical issue", "'customer service'"),
    "hashes": (20, "size", "Late parcel Refund Wrong item", "'Late parcel'"),
    "spaces": (16, "size", "elm fir oak", None),
    "spaces-in-doubt": (12, "size", "elm oak", None),
    "orders": (40, "Amount", "p q", "was read as numbers, and is an identifier"),
    "sentences": (20, "size body", "billing bug delivery login refund", "its words are features"),
    "pets": (20, "size", "pet old", None),
    "russian": (18, "Город Размер", "Поздно Возврат", "Windows-1251"),
    "russian-text": (18, "body", "bug late refund", "Windows-1251"),
    "chinese": (18, "城市 大小", "延迟 退款", "GBK"),
    "japanese": (18, "都市 年齢", "p q", "Shift-JIS"),
    "western": (18, "Größe año", "Rückruf q", None),
    "western-terse": (12, "ÅÄÖ", "p q", None),
    "unmarked-utf16": (12, "Größe", "p q", None),
    "line-breaks": (16, "note", "elm oak", "_x000D_"),
}


def reopened(title):
    return UPLOADS[title].dataset(FOLDER.content(UPLOADS[title]), trusted=True)


def file_of(title):
    return str(FOLDER.path / f"{UPLOADS[title].id}.data")


@pytest.fixture
def chains():
    need_scikit_learn((FIXTURES / "scikit-learn.txt").read_text().strip())
    return FIXTURES / "chains"


@pytest.mark.parametrize("title", RIGHT)
def test_an_upload_opens_with_the_right_reading_and_says_what_changed(title):
    data, (rows, features, labels, change) = reopened(title), RIGHT[title]
    assert len(data.Y) == rows
    assert " ".join(feature.name for feature in data.features) == features
    assert " ".join(data.label_names) == labels
    said = " ".join(note for note in data.notes if note.startswith(CHANGED))
    assert change in said if change else not said


def test_what_was_chosen_as_on_stays_on():
    assert reopened("pets").on_values["pet"] == "cat"


def test_an_upload_of_new_rows_is_read_like_its_data_set():
    new = UPLOADS["new.csv for russian"]
    table = new.table(FOLDER.content(new), Reading(names=("Город",)), trusted=True)
    assert table.own(table.find("Город"), range(3)) == ["Казань", "Москва", "Самара"]


@pytest.mark.parametrize("title", RIGHT)
def test_a_saved_chain_answers_as_it_did(title, chains, tmp_path):
    chain, out = chains / f"{title}.pkl", tmp_path / "out.csv"
    assert main(["predict", "--chain", str(chain), file_of(title), "--out", str(out)]) == 0
    answers = [*joblib.load(chain).schema_["labels"], "probability"]
    then, now = (pd.read_csv(path)[answers] for path in (chains / f"{title}.csv", out))
    if title == "recurring":  # these rows were left out then
        now = now[now.index % 5 > 0].reset_index(drop=True)
    if title == "checkboxes":  # and its header was a row
        then = then[1:].reset_index(drop=True)
    assert len(now) == len(then) + (title == "max")
    pd.testing.assert_frame_equal(now[: len(then)], then, check_dtype=False)


@pytest.mark.parametrize("title", ["powers", "nets", "orders", "halves", "russian"])
def test_a_saved_chain_is_searched_on_the_features_that_it_knew(title, chains):
    workspace = Workspace(saved=SavedChain(chains / f"{title}.pkl"))
    data = load_dataset(file_of(title), labels="last:2")
    problem = opened(DataSource(title, base=SAVED_BASE), workspace, data=data)
    then = pd.read_csv(chains / f"{title}.csv")["probability"]
    assert [search(problem.tree(row)).probability for row in then.index] == pytest.approx(
        list(then)
    )
    edited = problem.with_rows(problem.data.X[[1]])
    assert search(edited.tree(0)).probability == pytest.approx(then[1])


@pytest.mark.parametrize("title", ["nets", "orders"])
def test_a_chain_from_python_gets_the_features_that_it_was_fitted_to(title, chains, tmp_path):
    chain = joblib.load(chains / f"{title}.pkl")
    del chain.schema_
    joblib.dump(chain, path := tmp_path / "chain.pkl")
    words = ["--chain", str(path), file_of(title), "--labels", "p,q"]
    assert main(["predict", *words, "--out", str(tmp_path / "out.csv")]) == 0
    then, now = (pd.read_csv(p) for p in (chains / f"{title}.csv", tmp_path / "out.csv"))
    assert list(now["probability"]) == pytest.approx(list(then["probability"]))
    assert main(["search", *words]) == 0
