"""Kept studies, run by real processes: stopped, killed, resumed, failed and deleted."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from core import load_dataset
from core.errors import InputError
from core.plugins import Plugins
from core.study.folder import Folder
from core.study.runner import run_plan
from explorer.host.studies.request import Request
from explorer.host.studies.store import StudyStore
from explorer.host.workspace import Workspace

FIXTURES = Path(__file__).parents[1] / "fixtures"
METHODS = ("greedy", "astar:function:mine")
REQUEST = Request("Mine", ("xor",), ("logistic",), METHODS, False, "quick", "given", "full")
# Once a piece is saved, it does what the file beside it says.
PLUGIN = """import os, time
from pathlib import Path

def mine(tree, prefix):
    here = Path(__file__).parent
    while (order := (here / "order").read_text()) and any(here.glob("*/*/pieces/*.json")):
        if order == "raise":
            raise KeyError("no such luck")
        if order == "die":
            os._exit(7)
        time.sleep(0.05)
    return 1.0
"""
SERVER = """import sys
from pathlib import Path
from tests.core.test_background_studies import REQUEST, StudyStore, load_dataset, with_plugin
here = Path(sys.argv[1])
StudyStore(here / "studies").start(REQUEST, [load_dataset("xor")], with_plugin(here))
sys.stdin.read()
"""


def with_plugin(folder):
    return Workspace(Plugins([folder / "mine.py"]))


def once(store, holds):
    end = time.monotonic() + 120
    while not holds(studies := store.studies()):
        assert time.monotonic() < end, studies
        time.sleep(0.05)
    return studies


def at_rest(store):
    return once(store, lambda studies: not any(study.state == "running" for study in studies))


@pytest.fixture(scope="module")
def data():
    return [load_dataset("xor")]


@pytest.fixture
def store(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    (tmp_path / "order").write_text("hang")
    (tmp_path / "studies").mkdir()
    store = StudyStore(tmp_path / "studies")
    yield store
    for study in store.studies():
        store.stop(study.folder)


def test_a_study_ends_with_its_killed_server_and_resumes_to_the_same_figures(store, data, tmp_path):
    workspace = with_plugin(tmp_path)
    with subprocess.Popen(
        [sys.executable, "-c", SERVER, tmp_path], stdin=subprocess.PIPE
    ) as server:
        try:
            (first,) = once(store, lambda studies: studies and studies[0].done == 1)
            store.resume(first.folder, data, workspace)  # the other server has it: nothing starts
            with pytest.raises(InputError, match="Another study is running"):
                store.start(REQUEST, data, workspace)
            for action in (store.stop, store.delete):
                with pytest.raises(InputError, match="Stop it there"):
                    action(first.folder)
            assert [study.state for study in store.studies()] == ["running"]
        finally:
            server.kill()
    (study,) = at_rest(store)
    assert (study.state, study.done, study.pieces) == ("stopped", 1, 5)

    (piece,) = first.folder.path.glob("pieces/*.json")
    written = piece.stat().st_mtime_ns
    (tmp_path / "order").write_text("")
    store.resume(first.folder, data, workspace)
    assert (at_rest(store)[0].state, piece.stat().st_mtime_ns) == ("finished", written)
    run_plan(REQUEST.plan(data, workspace), direct := Folder(tmp_path / "direct"), "")
    ours, theirs = (pd.read_csv(f.table).drop(columns="ms") for f in (first.folder, direct))
    pd.testing.assert_frame_equal(ours, theirs)


def test_a_study_is_stopped_in_mid_piece_and_a_failure_names_its_cause(store, data, tmp_path):
    store.start(REQUEST, data, workspace := with_plugin(tmp_path))
    (study,) = once(store, lambda studies: studies[0].done == 1)
    StudyStore(store.path).stop(study.folder)
    assert store.studies()[0].state == "stopped"  # so its process has let go of the lock
    for order, cause in (("raise", "no such luck"), ("die", "ended with code 7")):
        (tmp_path / "order").write_text(order)
        store.resume(study.folder, data, workspace)
        (study,) = at_rest(store)
        assert (study.state, cause in study.failure, study.done) == ("failed", True, 1)
    store.resume(study.folder, data, workspace)
    store.stop(study.folder)
    assert store.studies()[0].state == "stopped"  # the failure was an earlier run's


def test_a_second_study_is_refused_from_the_moment_that_the_first_starts(store, data, tmp_path):
    workspace = with_plugin(tmp_path)
    first = Folder(store.path / store.start(REQUEST, data, workspace))
    with pytest.raises(InputError, match="Another study is running"):
        store.start(REQUEST, data, workspace)
    store.stop(first)
    store.start(REQUEST, data, workspace)
    with pytest.raises(InputError, match="Another study is running"):
        store.resume(first, data, workspace)
    assert sorted(study.state for study in store.studies()) == ["running", "stopped"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("waiting", "stopped"),
        ("running", "stopped"),
        ("finished", "finished"),
        ("failed", "failed"),
    ],
)
def test_a_study_that_release_1_1_left_is_listed(written, shown, store):
    folder = shutil.copytree(FIXTURES / "study-v1", store.path / "2026-10-01-093000-0a1b2c")
    shutil.copy(FIXTURES / "study-request-v1/request.json", folder)
    status = {"version": 1, "state": written, "text": "Its words.", "share": 0.5}
    (folder / "status.json").write_text(json.dumps(status))
    for left_over in (folder / ".claim", folder / ".stop", store.path / ".turn"):
        left_over.touch()
    if written != "finished":
        (folder / "results.csv").unlink()
    (study,) = store.studies()
    assert (study.title, study.begun, study.state) == ("Mine", "2026-10-01 09:30", shown)
    assert study.failure == ("Its words." if written == "failed" else "")


def test_only_the_same_study_is_resumed_and_a_damaged_one_can_be_deleted(store, data, tmp_path):
    folder = Folder(store.path / store.start(REQUEST, data, with_plugin(tmp_path)))
    store.stop(folder)
    with pytest.raises(InputError, match="has changed"):
        store.resume(folder, [replace(data[0], Y=1 - data[0].Y)], with_plugin(tmp_path))
    (tmp_path / "mine.py").write_text(PLUGIN.replace("1.0", "0.5"))
    with pytest.raises(InputError, match="has changed"):
        store.resume(folder, data, with_plugin(tmp_path))

    request = json.loads((path := folder.path / "request.json").read_text())
    for damage, cause in (({"version": 2}, "newer release"), ({"bases": 3}, "damaged")):
        path.write_text(json.dumps(request | damage))
        assert cause in store.studies()[0].failure
    with folder.locked(), pytest.raises(InputError, match="a command is running"):
        store.delete(folder)
    store.delete(folder)
    store.delete(folder)  # from a second tab
    assert (store.studies(), folder.path.exists()) == ([], False)


def test_a_request_of_format_1_is_read():
    assert Request.of(Folder(FIXTURES / "study-request-v1")) == REQUEST


@pytest.mark.parametrize("may_quote", [True, False])
def test_a_failure_quotes_the_plug_in_only_to_one_who_may_see_it(
    may_quote, store, data, tmp_path, monkeypatch
):
    monkeypatch.setattr("core.errors.Quoting.is_allowed", lambda: may_quote)
    (tmp_path / "order").write_text("raise")
    store.start(REQUEST, data, with_plugin(tmp_path))
    (study,) = at_rest(store)
    assert ("of mine.py" in study.failure, "raise KeyError" in study.failure) == (True, may_quote)
