"""Kept studies, run by real processes: stopped, killed, resumed, failed and deleted."""

import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

from core import load_dataset
from core.errors import InputError
from core.plugins import Plugins
from core.study.folder import Folder
from core.study.runner import run_plan
from explorer.host.studies.request import Request
from explorer.host.studies.shelf import Shelf
from explorer.host.workspace import Workspace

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
from tests.core.test_background_studies import REQUEST, Shelf, load_dataset, with_plugin
here = Path(sys.argv[1])
Shelf(here / "studies").start(REQUEST, [load_dataset("xor")], with_plugin(here))
sys.stdin.read()
"""


def with_plugin(folder):
    return Workspace(Plugins([folder / "mine.py"]))


def once(shelf, holds):
    end = time.monotonic() + 120
    while not holds(studies := shelf.studies()):
        assert time.monotonic() < end, studies
        time.sleep(0.05)
    return studies


def at_rest(shelf):
    return once(shelf, lambda studies: not any(study.status.active for study in studies))


@pytest.fixture(scope="module")
def data():
    return [load_dataset("xor")]


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    (tmp_path / "order").write_text("hang")
    (tmp_path / "studies").mkdir()
    yield (shelf := Shelf(tmp_path / "studies"))
    for study in shelf.studies():
        shelf.stop(study.folder)


def test_a_study_ends_with_its_killed_server_and_resumes_to_the_same_figures(shelf, data, tmp_path):
    workspace = with_plugin(tmp_path)
    with subprocess.Popen(
        [sys.executable, "-c", SERVER, tmp_path], stdin=subprocess.PIPE
    ) as server:
        try:
            (first,) = once(shelf, lambda studies: studies and studies[0].done == 1)
            shelf.resume(
                first.folder, data, workspace
            )  # the other server has it, so nothing starts
            second = shelf.start(replace(REQUEST, title="Next"), data, workspace)
            states = {study.title: study.status.state for study in shelf.studies()}
            assert states == {"Mine": "running", "Next": "waiting"}
            shelf.delete(Folder(shelf.path / second))
        finally:
            server.kill()
    with FileLock(first.folder.path / ".lock", timeout=60):  # which its process held
        (study,) = shelf.studies()
    assert (study.status.state, study.done, study.pieces) == ("stopped", 1, 5)

    (piece,) = first.folder.path.glob("pieces/*.json")
    written = piece.stat().st_mtime_ns
    (tmp_path / "order").write_text("")
    shelf.resume(first.folder, data, workspace)
    assert (at_rest(shelf)[0].status.state, piece.stat().st_mtime_ns) == ("finished", written)
    run_plan(REQUEST.plan(data, workspace), direct := Folder(tmp_path / "direct"), "")
    ours, theirs = (pd.read_csv(f.table).drop(columns="ms") for f in (first.folder, direct))
    pd.testing.assert_frame_equal(ours, theirs)


def test_a_study_is_stopped_in_mid_piece_and_a_failure_names_its_cause(shelf, data, tmp_path):
    shelf.start(REQUEST, data, workspace := with_plugin(tmp_path))
    (study,) = once(shelf, lambda studies: studies[0].done == 1)
    Shelf(shelf.path).stop(study.folder)
    with study.folder.locked():  # so its process has ended
        assert shelf.studies()[0].status.state == "stopped"
    for order, cause in (("raise", "no such luck"), ("die", "ended with code 7")):
        (tmp_path / "order").write_text(order)
        shelf.resume(study.folder, data, workspace)
        (study,) = at_rest(shelf)
        assert (study.status.state, cause in study.status.text, study.done) == ("failed", True, 1)


def test_only_the_same_study_is_resumed_and_a_damaged_one_can_be_deleted(shelf, data, tmp_path):
    with FileLock(shelf.path / ".turn"):
        folder = Folder(shelf.path / shelf.start(REQUEST, data, with_plugin(tmp_path)))
        shelf.stop(folder)
    with pytest.raises(InputError, match="has changed"):
        shelf.resume(folder, [replace(data[0], Y=1 - data[0].Y)], with_plugin(tmp_path))
    (tmp_path / "mine.py").write_text(PLUGIN.replace("1.0", "0.5"))
    with pytest.raises(InputError, match="has changed"):
        shelf.resume(folder, data, with_plugin(tmp_path))

    request = json.loads((path := folder.path / "request.json").read_text())
    for damage, cause in (({"version": 2}, "newer release"), ({"bases": 3}, "damaged")):
        path.write_text(json.dumps(request | damage))
        assert cause in shelf.studies()[0].status.text
    with folder.locked(), pytest.raises(InputError, match="command is running"):
        shelf.delete(folder)
    shelf.delete(folder)
    shelf.delete(folder)  # from a second tab
    assert (shelf.studies(), folder.path.exists()) == ([], False)


def test_a_request_of_format_1_is_read():
    assert Request.of(Folder(Path(__file__).parents[1] / "fixtures/study-request-v1")) == REQUEST
