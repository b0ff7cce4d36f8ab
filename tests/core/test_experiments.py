"""Studies: their numbers, their folder, and running them in other ways."""

import json
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from sklearn.metrics import hamming_loss, zero_one_loss

from core import load_dataset, search
from core.plugins import Plugins
from core.searching.budget import Budget
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources
from core.study import published, tables
from core.study.folder import Folder
from core.study.plan import Plan
from core.study.results import Results
from explorer.cli.main import main
from explorer.cli.shell import command_line
from tests.conftest import BROKEN, MENDED
from tests.sources import opened

STORED = Path(__file__).parents[1] / "fixtures" / "study-v1"
SMALL = [
    "study",
    "solar-flare",
    "xor",
    "--timed-rows",
    "3",
    "--method",
    "astar:h_nl:2",
    "--method",
    "greedy",
]


def untimed(folder):
    return pd.read_csv(folder / "results.csv").drop(columns="ms")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    assert main([*SMALL, "--noise", "0,0.2", "--out", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("base", ["svm", "logistic"])
def test_the_wilcoxon_tests_of_the_published_losses_are_the_published_tests(base):
    found = tables.p_values(published.FIGURES[base, "subset_loss"]).round(4).to_dict()
    assert found == published.P_VALUES[base]


@pytest.mark.parametrize(("protocol", "folds"), [("quick", 5), ("paper", 10)])
def test_the_folds_hold_out_each_row_once(protocol, folds):
    data = load_dataset("solar-flare")
    held = [
        DataSource("", protocol=protocol, fold=fold).held_out_rows(data) for fold in range(folds)
    ]
    assert sorted(np.concatenate(held)) == list(range(1066))


def test_a_line_of_the_results_is_what_single_searches_and_scikit_learn_give(small):
    table = pd.read_csv(small / "results.csv")
    assert ",".join(table.columns) == (
        "dataset,base,noise,fold,method,subset_loss,hamming_loss,nodes,evaluations,ms,"
        "optimal,rows,timed_rows,out_of_budget,unproven_rows,protocol,order,structure"
    )
    assert len(table) == 2 * 2 * 5 * 2
    rows = Results.of(Folder(small)).rows.query("dataset == 'xor' and noise == 0.2 and fold == 3")
    problem = opened(DataSource("xor", noise=0.2, fold=3))
    for line in table.query("dataset == 'xor' and noise == 0.2 and fold == 3").itertuples():
        results = {row: search(problem.tree(row), line.method) for row in problem.held_out}
        answers, truth = np.array([r.labels for r in results.values()]), problem.Y[list(results)]
        losses = zero_one_loss(truth, answers), hamming_loss(truth, answers)
        assert (line.subset_loss, line.hamming_loss) == pytest.approx(losses)
        timed = rows[rows["method"] == line.method]["row"]
        assert line.nodes == pytest.approx(np.mean([results[row].nodes for row in timed]))


@pytest.mark.parametrize(("base", "grid"), [("logistic", 7), ("svm", 16)])
def test_the_papers_protocol_tunes_each_link_even_with_one_positive_row(base, grid):
    data = load_dataset("xor")
    data.X[:] = data.X * 200 + 7
    data.Y[:, 1:] = 0
    data.Y[
        np.setdiff1d(
            range(20),
            (source := DataSource("xor", base=base, protocol="paper", fold=0)).held_out_rows(data),
        )[0],
        1,
    ] = 1
    problem = opened(source, data=data)
    link = problem.chain.estimators_[1]
    assert (len(link.cv_results_["params"]), link.n_splits_, problem.instant) == (grid, 10, True)
    given = load_dataset("xor").X if base == "svm" else data.X  # the SVM's run from 0 to 1
    assert problem.chain.preprocessor_.transform(data.X) == pytest.approx(given)


def test_a_killed_study_resumes_to_the_uninterrupted_result(small, tmp_path):
    arguments = [*SMALL, "--noise", "0,0.2", "--out", str(tmp_path)]
    with subprocess.Popen([sys.executable, "-m", "explorer.cli.main", *arguments]) as process:
        while len(list(tmp_path.glob("pieces/*.json"))) < 2 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("pieces/*.json")}
    assert 0 < Results.of(Folder(tmp_path)).missing == 20 - len(kept) < 20
    assert not (tmp_path / "results.csv").exists()
    assert main(arguments) == 0
    pd.testing.assert_frame_equal(untimed(tmp_path), untimed(small))
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def test_several_processes_give_the_same(small, tmp_path):
    assert main([*SMALL, "--noise", "0,0.2", "--jobs", "2", "--out", str(tmp_path)]) == 0
    pd.testing.assert_frame_equal(untimed(tmp_path), untimed(small))


def test_a_dask_cluster_gives_the_same(small, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=1, **options) as cluster:
        where = ["--scheduler", cluster.scheduler_address, "--out", str(tmp_path)]
        assert main([*SMALL, "--noise", "0,0.2", *where]) == 0
        assert cluster.scheduler.n_tasks >= 20
    pd.testing.assert_frame_equal(untimed(tmp_path), untimed(small))


def test_other_data_or_settings_have_other_keys():
    data, changed = load_dataset("xor"), load_dataset("xor")
    changed.X[0, 0] += 1
    plans = Plan([data]), Plan([changed]), Plan([data], seed=1), Plan([data], rows=2)
    keys = [piece.key for plan in plans for piece, _ in plan.pieces()]
    assert len(set(keys)) == 20
    assert [piece.key for piece, _ in Plan([load_dataset("xor")]).pieces()] == keys[:5]


def test_searches_out_of_budget_are_counted_and_what_cannot_fit_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("core.chains.chain_tree.SCREEN_BUDGET", Budget(5, 100))
    methods = ["--method", "uniform-cost", "--method", "exhaustive"]
    assert main(["study", "xor", "--noise", "0.4", *methods, "--out", str(tmp_path)]) == 0
    results = Results.of(Folder(tmp_path))
    assert 0 < results.folds["out_of_budget"].sum() == results.rows["out_of_budget"].sum()
    assert (len(results.rows), list(results.left_out)) == (20, [("xor", "logistic", "exhaustive")])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["paper-tree"], "no rows"),
        (["xor", "xor"], "Two of the data sets"),
        (["xor", "--protocol", "paper", "--base", "forest"], "not forest"),
        (["xor", "--protocol", "slow"], "quick or paper"),
        (["xor", "--noise", "0.9"], "0 to 0.5"),
        (["xor", "--method", "bean:2"], "Did you mean"),
        (["xor", "--order", "0,1"], "xor: order must hold each"),
        (
            ["xor", "--order", "1,0,2", "--structure", "0-1"],
            "column 1 before one of its parents, 0",
        ),
    ],
)
def test_a_wrong_plan_is_refused_before_anything_is_written(arguments, cause, tmp_path, capsys):
    assert main(["study", *arguments, "--out", str(tmp_path)]) == 2
    assert (cause in capsys.readouterr().err, list(tmp_path.iterdir())) == (True, [])


def test_labels_hold_only_for_the_files_that_do_not_name_theirs(tmp_path):
    rows = "".join(f"{n % 2},{n % 3 // 2},{n},{n // 5}\n" for n in range(10))
    columns = "".join(f"@attribute {name} numeric\n" for name in "abcd")
    (tmp_path / "said.arff").write_text(f"@relation 'said: -C 2'\n{columns}@data\n{rows}")
    (tmp_path / "silent.csv").write_text(f"a,b,c,d\n{rows}")
    sources = ["xor", str(tmp_path / "said.arff"), str(tmp_path / "silent.csv")]
    options = ["--labels", "last:1", "--method", "greedy", "--out", str(tmp_path)]
    assert main(["study", *sources, *options]) == 0
    assert [data["labels"] for data in Folder(tmp_path).about()["datasets"].values()] == [3, 2, 1]


def test_another_study_in_the_same_folder_says_how_to_get_the_first_back(tmp_path, capsys):
    for more in (["--seed", "5"], ["--seed", "5", "--noise", "0,0.1"], []):
        assert main(["study", "xor", "--method", "greedy", *more, "--out", str(tmp_path)]) == 0
        assert ("--seed 5" in capsys.readouterr().err) == (not more)


def test_a_folder_of_format_1_still_opens_and_a_later_one_says_so(tmp_path):
    results = Results.of(Folder(STORED))
    assert (results.missing, len(results.folds), len(results.rows)) == (0, 10, 40)
    about = json.loads((STORED / "study.json").read_text()) | {"version": 2}
    (tmp_path / "study.json").write_text(json.dumps(about))
    with pytest.raises(ValueError, match="format 2"):
        Results.of(Folder(tmp_path))


def test_a_function_of_ones_own_is_studied_as_it_stands_in_its_file(heuristics_file, tmp_path):
    command = ["study", "xor", "--noise", "0.3", "--plugin", str(heuristics_file)]
    for scale, more in ((0.5, []), (1.0, ["--jobs", "2", "--method", "astar:function:mine"])):
        heuristics_file.write_text(BROKEN.replace("0.5", str(scale)))
        assert main([*command, *more, "--out", str(tmp_path / "study")]) == 0
        lines = untimed(tmp_path / "study").query("method == 'astar:function:mine' and fold == 0")
        problem = opened(DataSource("xor", noise=0.3, fold=0))
        same = [search(problem.tree(r), f"astar:formula:{scale}*h_nl(1)") for r in problem.held_out]
        assert lines["nodes"].tolist() == [np.mean([result.nodes for result in same])]


def test_editing_a_plug_in_renews_only_the_pieces_that_use_it(heuristics_file):
    def keys():
        resources = Resources(Plugins([heuristics_file]))
        plans = (
            Plan([load_dataset("xor")], methods=[m], resources=resources)
            for m in ("astar:function:mine", "greedy")
        )
        return [plan.pieces()[0][0].key for plan in plans]

    before = keys()
    heuristics_file.write_text(MENDED)
    assert [a == b for a, b in zip(before, keys(), strict=True)] == [False, True]


def test_a_mean_loss_is_the_share_of_all_rows_though_folds_differ_in_size(small):
    results = Results.of(Folder(small))
    line = results.means().query("dataset == 'solar-flare' and noise == 0").iloc[0]
    folds = [opened(DataSource("solar-flare", fold=fold)) for fold in range(5)]
    wrong = [search(p.tree(row)).labels != p.truth(row) for p in folds for row in p.held_out]
    assert len({len(p.held_out) for p in folds}) > 1
    assert line["subset_loss"] == pytest.approx(np.mean(wrong), abs=1e-12)


def test_the_saved_command_keeps_labels_whole_and_leaves_out_folders_and_defaults(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text("x,a/b\n" + "".join(f"{n / 7},{n % 2}\n" for n in range(10)))
    options = ["--labels", "a/b", "--method", "greedy", "--jobs", "1"]
    assert main(["study", str(path), *options, "--out", str(tmp_path)]) == 0
    saved = Folder(tmp_path).about()["command"]
    assert saved == "pcc-explorer study own.csv --labels a/b --method greedy --out DIR"


def test_only_the_unscaled_svm_pieces_of_the_first_release_are_not_reused(tmp_path):
    def first_key(base, protocol):
        plan = Plan([load_dataset("xor")], [base], protocol=protocol, methods=["greedy"])
        return plan.pieces()[0][0].key

    assert first_key("svm", "paper") != "b404d6efcf8adc2011b4"
    assert (first_key("svm", "quick"), first_key("logistic", "paper")) == (
        "7bebf8dfd27bccb8eeb0",
        "4a3724228b7607d33b9e",
    )

    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    assert Results.of(Folder(tmp_path)).outdated == set()
    for path in tmp_path.glob("pieces/*.json"):
        path.write_text(path.read_text().replace("logistic", "svm").replace("quick", "paper"))
    assert Results.of(Folder(tmp_path)).outdated == {"svm"}


def test_a_folder_takes_one_study_at_a_time_and_is_free_once_that_is_killed(tmp_path, capsys):
    hold = (
        "import sys; from core.study.folder import Folder\n"
        "with Folder(sys.argv[1]).locked(): print(flush=True); sys.stdin.read()"
    )
    command = ["study", "xor", "--method", "greedy", "--out", str(tmp_path)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, tmp_path], **pipes) as other:
        other.stdout.readline()
        assert main(command) == 2
        assert "Another study is running" in capsys.readouterr().err
        assert not Folder(tmp_path).begun
        other.kill()
    assert main(command) == 0


@pytest.mark.parametrize(
    ("method", "status"), [("astar:formula:1/level", 2), ("astar:function:mine", 130)]
)
def test_a_rerun_that_fails_leaves_the_finished_study_whole(method, status, heuristics_file):
    heuristics_file.write_text("def mine(tree, prefix):\n    raise KeyboardInterrupt\n")
    shutil.copytree(STORED, folder := heuristics_file.with_name("study"))
    options = ["--method", method, "--plugin", str(heuristics_file)]
    assert main(["study", "xor", *options, "--out", str(folder)]) == status
    for name in ("results.csv", "study.json"):
        assert (folder / name).read_bytes() == (STORED / name).read_bytes()


def test_a_cluster_without_workers_is_named_as_the_cause(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("core.study.cluster.WORKER_SECONDS", 0.2)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        assert main([*SMALL, "--scheduler", cluster.scheduler_address, "--out", str(tmp_path)]) == 2
    assert "has no workers" in capsys.readouterr().err


def test_a_printed_command_is_quoted_as_every_shell_reads_it(monkeypatch):
    words = ["my data.csv", "a,b", "astar:formula:0.9*h_nl(2)", "it's", r"C:\data\x.csv", "--out"]
    line = command_line(words)
    assert (
        line == r""""my data.csv" "a,b" "astar:formula:0.9*h_nl(2)" "it's" "C:\data\x.csv" --out"""
    )
    hard = ["$x", 'say "a"', "dir\\"]
    assert shlex.split(command_line([*words, *hard])) == [*words, *hard]
    monkeypatch.setattr("explorer.cli.shell.os", SimpleNamespace(name="nt"))
    assert command_line(hard) == r'"$x" "say \"a\"" "dir\\"'
