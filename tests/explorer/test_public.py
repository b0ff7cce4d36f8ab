"""A public host: what it refuses, and that the app's own links still open."""

import gzip
import io
import os
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pytest

from core import record
from core.data.formats.reading import read_table
from core.data.limits import lowered
from core.fitting.threads import _pools
from core.heuristics.gallery import GALLERY
from explorer.cli.workspace import app_workspace
from explorer.host.limits import PUBLIC, Limits
from explorer.host.workspace import Workspace
from explorer.lessons.source import lesson_files
from tests.explorer.test_lab import click
from tests.explorer.test_pages import HUNT, new_app, open_page, players, view_of

# How long anything takes is no matter for a test.
PATIENT = replace(PUBLIC, seconds=Limits.seconds)


def open_public(page="explore", limits=PATIENT, **query):
    return open_page(page, Workspace(limits=limits), **query)


def warned(app):
    return " ".join(each.value for each in app.warning).replace("\\", "").replace("\u2060", "")


def run_script(source, limits):
    app = new_app(source, Workspace(limits=limits))
    assert not app.run().exception
    return app


@pytest.mark.parametrize(
    ("flags", "variable", "public"),
    [((), "", False), ((), "0", False), (("--public",), "0", True), ((), "true", True)],
)
def test_the_flag_or_the_variable_makes_the_app_public(flags, variable, public, monkeypatch):
    monkeypatch.setenv("PCC_PUBLIC", variable)
    assert app_workspace.__wrapped__(flags).limits == (PUBLIC if public else Limits())
    assert os.environ["PCC_PUBLIC"] == ("1" if public else variable)


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ({"data": "xor", "protocol": "paper"}, "the paper’s protocol"),
        ({"data": "xor", "order": "search"}, "a searched order"),
        ({"data": "yeast", "base": "svm"}, "svm on data as large as yeast"),
        ({"data": "digit-segments", "base": "forest", "order": "easiest"}, "from the errors"),
    ],
)
def test_a_slow_fit_is_refused_with_its_cause(link, cause):
    app = open_public(**link)
    assert (cause in warned(app), bool(players(app))) == (True, False)


def test_a_link_fetches_nothing(monkeypatch):
    asked = []
    monkeypatch.setattr("core.data.loading.read_openml", asked.append)
    assert "in the picker" in warned(open_public(data="openml:40597"))
    assert asked == []


@pytest.mark.parametrize(
    ("page", "link"),
    [
        *(("explore", {"data": name}) for name in Workspace().sources),
        *(("lessons", {"lesson": name}) for name in lesson_files(None)),
        *(("lab", m.case | {"method": f"astar:formula:{m.formula}"}) for m in GALLERY),
    ],
    ids=str,
)
def test_the_apps_own_links_open(page, link):
    app = open_public(page, **{name: str(value) for name, value in link.items()})
    assert (warned(app), bool(players(app))) == ("", True)


def test_searches_get_the_lower_budget_even_after_a_private_visit():
    source = """import streamlit as st
from core.sources.finding import source_named
from explorer.widgets.fits import fitted
sources = map(source_named, ["xor", "paper-tree"])
st.session_state.budgets = {fitted(source).tree(0).budget for source in sources}"""
    assert PUBLIC.budget not in run_script(source, Limits()).session_state.budgets
    assert run_script(source, PATIENT).session_state.budgets == {PUBLIC.budget}


def test_late_work_is_stopped_whole_and_not_begun_again():
    source = """import streamlit as st
from contextlib import suppress
from explorer.widgets.cache import remembered
from explorer.widgets.text import explained
def forgiving(progress):
    st.session_state.begun = st.session_state.get("begun", 0) + 1
    with suppress(Exception):
        progress(0, "")
    return "half"
with explained():
    st.text(remembered("late work", forgiving))"""
    app = run_script(source, replace(PUBLIC, seconds=0)).run()
    assert (list(app.text), app.session_state.begun) == ([], 1)
    assert "stopped after 0 seconds" in warned(app)


WORKING = """import time
import streamlit as st
from explorer.widgets.cache import remembered
from explorer.widgets.text import explained
def waiting(progress):
    time.sleep(0.3)
    progress(1, "")
    return "waited"
def computing(progress):
    end = time.thread_time() + 0.3
    while time.thread_time() < end:
        progress(0, "")
    return "computed"
for work in (waiting, computing):
    with explained():
        st.text(remembered(work.__name__, work))"""


def test_the_time_limit_counts_work_and_binds_only_those_who_have_it():
    def results(limits):
        return [text.value for text in run_script(WORKING, limits).text]

    hurried = replace(PUBLIC, seconds=0.2)
    assert results(hurried) == ["waited"]
    assert results(PATIENT) == ["waited", "computed"]
    assert results(hurried) == ["waited"]


def test_limited_work_stays_in_the_thread_whose_time_is_counted():
    _pools.cache_clear()  # an earlier test may have loaded PyTorch since the pools were listed
    source = """import streamlit as st
from threadpoolctl import threadpool_info, threadpool_limits
from explorer.widgets.cache import remembered
with threadpool_limits(2):
    st.session_state.pools = remembered("pools", lambda _: threadpool_info())"""
    for limits, threads in ((PUBLIC, 1), (PATIENT, 2)):
        pools = run_script(source, limits).session_state.pools
        assert max(pool["num_threads"] for pool in pools) == threads


def test_the_oldest_results_make_room():
    source = """import streamlit as st
from explorer.widgets.cache import remembered
made = st.session_state.made = []
for key in "abacb":
    remembered(key, lambda _: made.append(key))"""
    app = run_script(source, replace(PATIENT, kept={"result": 2}))
    assert app.session_state.made == list("abcb")


def test_a_hunt_is_short():
    assert open_public("lab", part=HUNT, data="xor").segmented_control[-1].options == ["10", "20"]


def test_the_stored_study_is_read_but_none_is_run():
    app = open_public("experiments")
    assert (list(app.button), len(app.get("html")) > 3) == ([], True)
    assert not any("pcc-explorer" in caption.value for caption in app.caption)


def test_a_file_that_has_gone_is_not_named(tmp_path, caplog):
    workspace = Workspace(data={"own": tmp_path / "own.csv"}, limits=PATIENT)
    text = warned(open_page("explore", workspace, data="own"))
    assert text == "The data set own cannot be read. The server’s log says why."
    assert tmp_path.name in caplog.text


def table(rows, features=1, labels=1):
    columns = {f"x{n}": [row * 7 % 11 + n / 2 for row in range(rows)] for n in range(features)}
    return pd.DataFrame(columns | {f"y{n}": [r % 2 for r in range(rows)] for n in range(labels)})


def csv(*size):
    return table(*size).to_csv(index=False).encode()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: csv(5_001), "5,000 rows"),
        (lambda: csv(4, 1_000), "1,000 columns"),
        (lambda: csv(40, 1, 31), "30 labels"),
        (lambda: csv(9) + b"\n" * 2**21, "larger than 2 MB"),
        (lambda: gzip.compress(csv(9) + b"\n" * 2**23), "Decompressed, it has more than 8,388,608"),
        (lambda: table(9).to_parquet(), "Parquet file, which is not taken"),
    ],
    ids=["rows", "columns", "labels", "bytes", "unpacked", "parquet"],
)
def test_a_large_upload_is_refused(make, cause):
    app = open_public("data", data="paper-tree")
    app.file_uploader[0].set_value([("own.csv", make(), "text/csv")]).run()
    assert cause in warned(app)


@pytest.mark.parametrize(("depth", "taken"), [(30, True), (31, False)])
def test_a_deep_trace_is_refused(depth, taken):
    coins = SimpleNamespace(depth=depth, probabilities=lambda prefix: [0.4, 0.6])
    app, content = open_public("trace"), record(coins, "greedy").dumps().encode()
    app.file_uploader[0].set_value(("run.json", content, "application/json")).run()
    assert ("more than 30 labels" in warned(app), bool(players(app))) == (not taken, taken)


def test_a_small_upload_is_taken_and_the_hosts_own_data_may_be_large(tmp_path):
    (path := tmp_path / "large.csv").write_bytes(csv(5_001))
    workspace = Workspace(data={"large": path}, label_options={"labels": "last:1"}, limits=PATIENT)
    app = open_page("data", workspace, data="paper-tree")
    app.file_uploader[0].set_value([("own.csv", csv(50), "text/csv")]).run()
    click(app, "Use this data set")
    assert view_of(app).data.startswith("upload:own")
    assert "5,001" in app.selectbox("data").set_value("large").run().get("html")[0].proto.body


def test_a_text_counts_in_every_cell_of_a_workbook_that_holds_it(monkeypatch):
    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    book.save(file := io.BytesIO())
    # As if one long text were saved once, and three cells referred to it.
    rows = [(number, ["a" * 50_000, "1"]) for number in (1, 2, 3)]
    monkeypatch.setattr("core.data.formats.xlsx._sheet_rows", lambda *_: iter(rows))
    with lowered({"bytes": 100_000}), pytest.raises(ValueError, match="100,000 bytes"):
        read_table(file.getvalue())


@pytest.mark.parametrize(("steps", "offered"), [(PUBLIC.gif_steps, True), (2, False)])
def test_only_a_short_search_becomes_a_gif(steps, offered):
    source = """from core.sources.finding import source_named
from core import record
from explorer.exports.exportable import Exportable
from explorer.widgets.export import export_dialog
from dataclasses import replace
tree = source_named("paper-tree").table()
search = replace(Exportable.of(record(tree), tree, False), step=0)
export_dialog(search, search.figure(()), "tree", None)"""
    app = run_script(source, replace(PATIENT, gif_steps=steps))
    labels = [button.proto.label for button in app.get("download_button")]
    assert "SVG" in labels
    assert [name in labels for name in ("GIF", "A page for each")] == [offered] * 2


def test_the_manual_gives_the_limits():
    page = (Path(__file__).parents[2] / "docs/reference/public.md").read_text(encoding="utf-8")

    told = [
        *(f"{PUBLIC.upload[what]:,} {what}" for what in ("rows", "columns", "cells", "labels")),
        f"{PUBLIC.upload_megabytes} MB; data may unpack to {PUBLIC.upload['bytes'] >> 20} MB",
        f"{PUBLIC.budget.nodes:,} nodes and {PUBLIC.budget.evaluations:,} evaluations",
        f"{PUBLIC.fit_cells // 10**6} million",
        f"{PUBLIC.seconds} seconds",
        f"{PUBLIC.gif_steps} steps",
    ]
    assert [limit for limit in told if limit not in page] == []


def test_the_chains_page_refuses_a_slow_fit_too():
    assert "protocol" in warned(open_public("chains", data="xor", protocol="paper"))
