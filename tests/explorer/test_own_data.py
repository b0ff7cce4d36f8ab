"""A user's own file and chain, through the command and the pages."""

import csv
import json

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from core import ProbabilisticClassifierChain, load_dataset, search
from core.fitting.bases import BASES
from core.sources.kinds.data_set import DataSource
from explorer.cli.main import main
from explorer.cli.workspace import app_workspace
from explorer.widgets import cache
from explorer.widgets.library import HeldUploads
from tests.core.test_formats import SPARSE
from tests.explorer.test_lab import click
from tests.explorer.test_pages import all_warnings, open_page, session_of, view_of
from tests.sources import opened

NAMES = ["=1+1", "<b>$x$ 标签", "size"]


def frame(rows=60):
    chance = np.random.default_rng(0)
    x, kind = chance.normal(size=rows).round(2), chance.choice(["u", "v", "w"], rows)
    labels = (
        np.where(x > 0, "yes", "no"),
        (kind == "u") * 1,
        np.where(x > 0.8, "l", np.where(x > -0.5, "m", "s")),
    )
    return pd.DataFrame(
        {
            "id": [f"R{n}" for n in range(rows)],
            "x": x,
            "kind": kind,
            **dict(zip(NAMES, labels, strict=True)),
        }
    )


@pytest.fixture
def own(tmp_path):
    """A file of the user's."""
    frame().to_csv(path := tmp_path / "own.csv", index=False)
    return path


def launch(*words):
    """As in a new process, which remembers no other file of the same name."""
    cache._CACHES.clear()
    return app_workspace(tuple(map(str, words)))


def test_inspect(own, capsys):
    assert main(["inspect", str(own)]) == 2
    assert "--labels" in capsys.readouterr().err
    assert main(["inspect", str(own), "--labels", "last:3", "--json"]) == 0
    facts, table = json.loads(capsys.readouterr().out), frame()
    assert (facts["rows"], facts["features"], facts["label_names"]) == (60, 2, NAMES)
    assert facts["positives"] == (table["x"] > 0).sum() + (table["kind"] == "u").sum()


def test_predict_matches_columns_and_values_by_name_and_answers_in_the_files_words(own, capsys):
    new, out = own.with_name("new.csv"), own.with_name("out.csv")
    new.write_text("kind;extra;x;id\nw;1;2,5;007\nu;2;-2,5;8\nq;3;;9\n")
    command = ["predict", str(own), str(new), "--labels", "last:3", "--out"]
    assert main([*command, str(out)]) == 0
    assert "such as 'q'" in capsys.readouterr().err
    head, *rows = csv.reader(out.read_text(encoding="utf-8-sig").splitlines())
    own_columns = ["kind", "extra", "x", "id"]
    assert head == ["row", *own_columns, "'=1+1", *NAMES[1:], "probability", "proven_optimal"]
    assert [row[:8] for row in rows[:2]] == [
        ["0", "w", "1", "2,5", "007", "yes", "0", "l"],
        ["1", "u", "2", "-2,5", "8", "no", "1", "s"],
    ]
    assert [(0 < float(row[8]) <= 1, row[9]) for row in rows] == [(True, "True")] * 3

    before = out.read_bytes(), new.read_bytes()
    assert main([*command, str(new)]) == 2
    assert new.read_bytes() == before[1]
    new.write_text("kind,y\nw,1\n")
    assert main([*command, str(out)]) == 2
    assert "lacks the feature 'x'" in capsys.readouterr().err
    assert (out.read_bytes(), len(list(own.parent.iterdir()))) == (before[0], 3)


def test_new_rows_may_be_stored_otherwise_than_the_training_rows(own):
    new = own.with_name("new.arff")
    new.write_text("@relation r\n@attribute kind {w,u}\n@attribute x real\n@data\n{1 2.5}\n")
    assert main(["predict", str(own), str(new), "--labels", "last:3", "--out", f"{new}.csv"]) == 0
    assert (
        new.with_name("new.arff.csv").read_text(encoding="utf-8").splitlines()[1][:9] == "0,yes,0,l"
    )


def test_a_file_without_any_label_is_predicted_for_but_not_trained_on(own, capsys):
    blank, out = own.with_name("blank.csv"), str(own.with_name("out.csv"))
    frame().assign(**dict.fromkeys(NAMES, "?")).to_csv(blank, index=False)
    assert main(["predict", str(own), str(blank), "--labels", "last:3", "--out", out]) == 0
    assert main(["search", str(blank), "--labels", "last:3"]) == 2
    assert "0 of its 60 rows have all their labels" in capsys.readouterr().err


def test_imputing_and_scaling_are_learnt_from_training_rows_alone(own):
    data = load_dataset(own, labels="last:3")
    first = opened(DataSource("own"), data=data)
    row, other = first.held_out[:2]
    data.X[other, 0], data.X[row, 0] = 1e6, np.nan
    second = opened(DataSource("own"), data=data)
    filled = data.X[row].copy()
    filled[0] = np.delete(data.X[:, 0], first.held_out).mean()
    assert second.tree(row).probabilities(()) == pytest.approx(
        first.chain.tree(filled).probabilities(())
    )


@pytest.mark.parametrize("base", BASES)
def test_every_base_takes_sparse_rows_with_gaps(base, tmp_path):
    head, rows = SPARSE.split("@data\n")
    (path := tmp_path / "s.arff").write_text(f"{head}@data\n{rows * 6}?,1,2,c\n")
    assert main(["search", str(path), "--base", base, "--noise", "0.1"]) == 0


def test_a_folder_fills_the_picker_and_no_link_names_a_path(own, monkeypatch):
    own.with_name("yeast.arff").write_text(SPARSE + SPARSE.split("@data\n")[1] * 3)
    monkeypatch.setenv("PCC_DATA_DIR", str(own.parent))
    launch()
    app = open_page(data="yeast.arff")
    assert (app.selectbox("data").options[:3], list(app.warning)) == (
        ["own", "yeast.arff", "rain"],
        [],
    )
    app.selectbox("data").set_value("own").run()
    assert "which are labels" in app.warning[0].value
    for name in (str(own), "openml:40589"):
        assert "no data set" in open_page(data=name).warning[0].value


@pytest.mark.parametrize("page", ["explore", "compare", "lab", "data"])
def test_each_page_opens_on_the_file_named_at_launch(own, page):
    app = open_page(page, launch("--data", own, "--labels", "last:3"))
    assert (view_of(app).data, all_warnings(app)) == ("own", [])


def test_a_saved_pipeline_gets_its_own_columns_and_words(own):
    table, path = frame(), own.with_name("chain.pkl")
    coder = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    chain = ProbabilisticClassifierChain(LogisticRegression(), order=[2, 0, 1])
    joblib.dump(
        saved := make_pipeline(coder, chain).fit(table[["kind", "x"]], table[NAMES[::-1]]), path
    )
    workspace = launch("--data", own, "--labels", "last:3", "--chain", path)
    app = open_page(workspace=workspace)
    assert (view_of(app).source.base, all_warnings(app)) == ("chain", [])
    problem = opened(view_of(app).source, workspace, data=workspace.load("own"))
    assert [list(search(problem.tree(row)).labels) for row in range(9)] == saved.predict(
        table[["kind", "x"]][:9]
    ).tolist()
    assert list(problem.truth(4)) == table[NAMES[::-1]].iloc[4].tolist()


def test_a_chain_of_scikit_learns_finds_its_sample_or_says_what_differs(own, capsys):
    data, path = load_dataset("xor"), own.with_name("chain.pkl")
    joblib.dump(ClassifierChain(LogisticRegression(), order=[1, 0, 2]).fit(data.X, data.Y), path)
    assert main(["search", "xor", "--chain", str(path), "--row", "1"]) == 0
    assert "answer       1 0 1" in capsys.readouterr().out
    assert launch("--chain", path).start == {"data": "xor", "base": "chain"}
    assert main(["search", "yeast", "--chain", str(path)]) == 2
    assert "has 3 labels, and yeast has 14" in capsys.readouterr().err
    assert main(["search", "xor", "--chain", str(own)]) == 2


def test_an_upload_is_proposed_confirmed_and_this_visitors_alone(own):
    app = open_page("data")
    app.file_uploader[0].set_value([("own.csv", own.read_bytes(), "text/csv")]).run()
    assert "check this proposal" in app.segmented_control[0].label
    assert view_of(app).data == "paper-tree"
    app.number_input[0].set_value(3).run()
    click(app, "Use this data set")
    name = view_of(app).data
    assert (app.selectbox("data").options[0], len(app.get("plotly_chart"))) == ("own", 2)
    stranger = open_page(data=name)
    assert "needs an upload" in stranger.warning[0].value
    assert "own" not in stranger.selectbox("data").options


def test_an_uploaded_pickle_is_only_refused():
    app = open_page("data")
    app.file_uploader[0].set_value([("c.pkl", b"\x80\x04\x95\x01\x02\x03\x04\x05N.", "x/y")]).run()
    assert "neither text" in app.warning[0].value


def test_an_upload_named_like_another_data_set_stays_apart_from_it(own):
    app = open_page("data", data="xor", order="2,0,1")
    app.file_uploader[0].set_value([("yeast.csv", own.read_bytes(), "text/csv")]).run()
    click(app, "Use this data set")
    options = app.selectbox("data").options
    assert (options[0], len(set(options))) == ("yeast (upload)", len(options))
    view = view_of(app.run())
    assert (view.data.startswith("upload:"), view.source.order) == (True, "given")


TICKS = "x,p,q\n" + "".join(
    f"{n / 4 - 3},{'x' * (n > 12)},{['cat', 'dog'][n < 6]}\n" for n in range(25)
)


def test_every_command_takes_what_blanks_mean_and_what_is_on(own, capsys):
    own.write_text(TICKS)
    out, options = own.with_name("out.csv"), ["--labels", "p,q", "--blank-means-no", "--on", "cat"]
    assert main(["predict", str(own), str(own), *options[:2], "--out", str(out)]) == 2
    assert "--blank-means-no" in capsys.readouterr().err
    assert main(["predict", str(own), str(own), *options, "--out", str(out)]) == 0
    lines = [line.split(",")[-4:-2] for line in out.read_text().splitlines()]
    assert (lines[1], lines[-1]) == (["", "dog"], ["x", "cat"])
    capsys.readouterr()
    assert main(["inspect", str(own), *options, "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["on_values"], facts["positives"]) == ({"p": "x", "q": "cat"}, 12 + 19)
    study = [
        "study",
        str(own),
        "xor",
        *options,
        "--method",
        "greedy",
        "--out",
        str(own.parent / "s"),
    ]
    assert main(study) == 0
    assert '--labels "p,q" --blank-means-no --on cat' in capsys.readouterr().out
    assert main(["search", "xor", "--blank-means-no"]) == 2
    assert launch("--data", own, *options).load("own").on_values == {"p": "x", "q": "cat"}


def test_the_page_asks_about_blanks_and_swaps_what_is_on():
    app = open_page("data")
    app.file_uploader[0].set_value([("ticks.csv", TICKS.encode(), "text/csv")]).run()
    app.number_input[0].set_value(2).run()
    assert "Blank means no" in app.warning[0].value
    app.checkbox[0].check().run()
    assert (list(app.warning), app.segmented_control[1].value) == ([], "dog")
    app.segmented_control[1].set_value("cat").run()
    click(app, "Use this data set")
    [held] = session_of(app).own(HeldUploads).by_name.values()
    assert held.data.Y.tolist() == [[n > 12, n >= 6] for n in range(25)]
