"""A user's own method, heuristic and model reach everything, with no change to the source."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

import explorer
from core import (
    Method,
    ProbabilisticClassifierChain,
    TableTree,
    Trace,
    load_dataset,
    record,
    search,
)
from core.plugins import Plugins
from core.sources.kinds.data_set import DataSource
from explorer.cli.main import main
from explorer.exports.formats import FORMATS
from explorer.host.workspace import Workspace
from explorer.scene.scenes import stored_scene
from tests.explorer.test_pages import all_warnings, open_page, view_of
from tests.oracle import PAPER, Coins
from tests.scenes import sentence
from tests.sources import opened

PLUGIN = str(Path(__file__).parent / "fixtures" / "plugin.py")
MINE = runpy.run_path(PLUGIN)
STUDY = ["study", "xor", "--noise", "0.2", "--base", "scaled", "--plugin", PLUGIN]


def printed(capsys, *words):
    assert main([*words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_name_and_solve_get_every_export_and_a_trace_that_plays_without_them(tmp_path):
    player = explorer.show(TableTree(PAPER), MINE["Contrary"]())
    for suffix in FORMATS:
        player.save(path := tmp_path / f"run{suffix}")
        assert path.stat().st_size > 50
    [pane] = stored_scene(Trace.load(tmp_path / "run.json"))["panes"]
    assert sentence(pane["frames"][2]) == (
        "Visited `0` (g = 0.4): nobody expects it; created `01` (g = 0.32) and `00` (g = 0.08); "
        "pruned `01` (too likely)."
    )
    assert (pane["title"], pane["verdict"]["headline"]) == ("contrary", "not the optimum")


def test_a_false_claim_of_proof_does_not_stand_and_a_budget_ends_an_endless_method():
    class Endless(Method):
        def solve(self, run):
            while True:
                run.visit(run.root)

    assert not search(TableTree(PAPER), MINE["Contrary"]()).proven_optimal
    result = search(Coins(4, 0.7), Endless(), max_nodes=50)
    assert (result.exhausted_budget, result.prefix) == ("nodes", (1, 1, 1, 1))


@pytest.mark.parametrize(
    ("solve", "cause"),
    [
        (lambda self, run: None, "must end with"),
        (lambda self, run: run.finish(run.root), "takes a leaf"),
        (lambda self, run: 1 / 0, r"ZeroDivisionError, in line \d+ of test_plugins.py"),
    ],
)
def test_a_faulty_method_is_explained(solve, cause):
    with pytest.raises(ValueError, match=cause):
        record(TableTree(PAPER), type("Faulty", (Method,), {"solve": solve})())


def test_every_command_takes_it(capsys, tmp_path):
    data, own = load_dataset("xor"), ["--plugin", PLUGIN, "--base", "scaled"]
    training = np.setdiff1d(range(20), opened(DataSource("xor")).held_out)
    chain = ProbabilisticClassifierChain(MINE["scaled"]).fit(data.X[training], data.Y[training])
    for name, method in (("contrary", MINE["Contrary"]()), ("ida:function:cautious", "exhaustive")):
        found = printed(capsys, "search", "xor", *own, "--row", "1", "--method", name)
        assert found["probability"] == pytest.approx(
            search(chain.tree(data.X[1]), method).probability
        )
    assert printed(capsys, "audit", "xor", *own, "--heuristic", "function:cautious")["admissible"]
    listed = printed(capsys, "--plugin", PLUGIN, "inspect", "xor")["plugins"]
    assert listed == ["contrary", "astar:function:cautious", "scaled"]
    pd.DataFrame(data.X, columns=data.feature_names).to_csv(
        new := tmp_path / "new.csv", index=False
    )
    assert main(["predict", "xor", str(new), *own, "--out", str(out := tmp_path / "out.csv")]) == 0
    expected = chain.fit(data.X, data.Y).infer(data.X).probability
    assert pd.read_csv(out)["probability"].tolist() == pytest.approx(expected)


def test_a_study_is_the_same_with_jobs_and_on_dask_and_opens_without_the_file(tmp_path):
    def table(name, *more):
        assert main([*STUDY, *more, "--out", str(tmp_path / name)]) == 0
        return pd.read_csv(tmp_path / name / "results.csv").drop(columns="ms")

    alone = table("alone")
    assert {"contrary", "astar:function:cautious", "greedy"} <= set(alone["method"])
    assert not alone["method"].str.match("ida|depth-first|weighted|discrepancy").any()
    pd.testing.assert_frame_equal(table("jobs", "--jobs", "2"), alone)
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        pd.testing.assert_frame_equal(
            table("dask", "--scheduler", cluster.scheduler_address), alone
        )
    app = open_page("experiments", Workspace(study=tmp_path / "alone"))
    assert any("<th>contrary</th>" in part.proto.body for part in app.get("html"))
    for part in app.segmented_control("study-part").options:
        assert not app.segmented_control("study-part").set_value(part).run().exception


@pytest.mark.parametrize("page", ["explore", "compare", "lab", "chains", "experiments"])
def test_the_pages_offer_it(page):
    link = {
        "data": "xor",
        "base": "scaled",
        "method": "contrary",
        "versus": "astar:function:cautious",
    }
    app = open_page(page, Workspace(Plugins([PLUGIN])), **link)
    assert (view_of(app).method, all_warnings(app)) == ("contrary", [])
    assert "There is no base model" in open_page(page, **link).warning[0].value


def test_an_installed_package_needs_no_flag(tmp_path):
    shutil.copy(PLUGIN, tmp_path / "my_search.py")
    (about := tmp_path / "my_search-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: my-search\nVersion: 1.0\n")
    points = "[pcc_explorer.plugins]\nmine = my_search\nbroken = no_such_module\n"
    (about / "entry_points.txt").write_text(points)
    command = [
        "-m",
        "explorer.cli.main",
        "search",
        "xor",
        "--method",
        "contrary",
        "--base",
        "scaled",
    ]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, *command], env=environment, capture_output=True, text=True
    )
    assert "method       contrary" in done.stdout, done.stderr
    assert "The plug-in broken is left out" in done.stderr


@pytest.mark.parametrize("name", ["greedy", "beam:2"])
def test_a_built_in_name_is_not_taken_silently(name, tmp_path, capsys):
    (path := tmp_path / "mine.py").write_text(Path(PLUGIN).read_text().replace("contrary", name))
    assert main(["search", "paper-tree", "--plugin", str(path)]) == 2
    assert f"uses the built-in name {name}" in capsys.readouterr().err


@pytest.mark.parametrize(
    "source",
    [
        "import edited_helper\ndef mine(tree, prefix):\n    return edited_helper.H\n",
        "def mine(tree, prefix):\n    from edited_helper import H\n    return H\n",
    ],
)
def test_an_edit_to_a_module_that_a_plug_in_imports_is_noticed(source, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text(source)
    (tmp_path / "edited_helper.py").write_text("from edited_package.numbers import H")
    (tmp_path / "edited_package").mkdir()
    (numbers := tmp_path / "edited_package/numbers.py").write_text("H = 0.1")
    plugins = Plugins([tmp_path / "mine.py"])
    before = plugins.digest
    try:
        assert plugins.functions["mine"](None, ()) == 0.1
        numbers.write_text("H = 0.9")
        assert plugins.refresh() == (Plugins([tmp_path / "mine.py"]).digest, None)
        assert (plugins.digest != before, plugins.functions["mine"](None, ())) == (True, 0.9)
    finally:
        for name in [name for name in sys.modules if name.startswith("edited_")]:
            del sys.modules[name]
