"""The objects that older releases pickled still open. Never write these fixtures anew."""

import gzip
import json
import pickle
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest
from sklearn.base import clone

import explorer
from core import TableTree, Trace, audit, h_box, load_dataset, record, search
from core.stored.old_names import CONVERTED, MOVED, PLACEHOLDERS
from explorer.cli.main import main
from tests.needs import need_scikit_learn
from tests.stored_objects import as_json, said
from tests.test_releases import assert_kept

FIXTURES = Path(__file__).parent / "fixtures"
RELEASES = sorted(FIXTURES.glob("objects-*.*.*"))
TREE = TableTree({"": 0.6, "0": 0.95, "1": 0.6})


@pytest.fixture(scope="module")
def old():
    return pickle.loads((FIXTURES / "objects-v1.pkl").read_bytes())


def test_a_result_a_report_and_a_table_equal_todays(old):
    assert old["result"] == search(old["table"]) == search(TREE)
    assert old["report"] == audit(TREE, "h_mean(1)")


def test_a_trace_has_todays_events_and_can_be_exported(old, tmp_path):
    assert old["trace"].events == record(TREE).events
    for name, trace in (("old", old["trace"]), ("new", record(TREE))):
        explorer.show(trace).save(tmp_path / f"{name}.csv")
    assert (tmp_path / "old.csv").read_bytes() == (tmp_path / "new.csv").read_bytes()


def test_a_rows_tree_gives_the_answer_that_was_inferred_for_it(old):
    found, result = old["inference"], search(old["row"], "astar:auto")
    assert (found.labels.tolist(), found.unanswered) == ([list(result.labels)], {})
    assert result.probability == pytest.approx(found.probability[0])
    assert result.probability <= h_box(old["row"], ()) < 1


def test_a_data_set(old):
    then, now = old["data"], load_dataset("xor")
    assert (then.feature_names, then.on_values) == (now.feature_names, now.on_values)
    assert (then.X.tolist(), then.Y.tolist()) == (now.X.tolist(), now.Y.tolist())


@cache
def pinned(release):
    return json.loads((release / "said.json").read_text(encoding="utf-8"))


def opened(release, name):
    pickles = pickle.loads(gzip.decompress((release / "pickles.gz").read_bytes()))
    if b"sklearn" in pickles[name]:
        need_scikit_learn(pinned(release)["scikit-learn"])
    return pickle.loads(pickles[name])


OBJECTS = [
    pytest.param(release, name, id=f"{release.name}/{name}")
    for release in RELEASES
    for name in pinned(release)["said"]
]


@pytest.mark.parametrize(("release", "name"), OBJECTS)
def test_an_object_says_what_it_did_also_when_it_is_pickled_again(release, name):
    thing, then = opened(release, name), pinned(release)["said"][name]
    assert_kept(as_json(said(thing)), then)
    assert_kept(as_json(said(pickle.loads(pickle.dumps(thing)))), then)


@pytest.mark.parametrize(("release", "name"), [case for case in OBJECTS if "trace" in case.id])
def test_a_trace_can_be_saved_and_shown(release, name, tmp_path):
    trace = opened(release, name)
    trace.save(tmp_path / "trace.json")
    assert Trace.load(tmp_path / "trace.json").events == trace.events
    explorer.show(trace).save(tmp_path / "trace.csv")


@pytest.mark.parametrize("name", ["text", "dense-text", "svm", "sparse"])
def test_a_file_of_the_command_fit_predicts_as_it_did(name, tmp_path):
    release = FIXTURES / "objects-1.1.0"
    need_scikit_learn(pinned(release)["scikit-learn"])
    saved, out = release / f"fit-{name}.pkl", tmp_path / "predicted.csv"
    rows = release / ("sparse.svm" if name == "sparse" else "sheet.csv")
    main(["predict", "--chain", str(saved), str(rows), "--out", str(out)])
    then = pd.read_csv(saved.with_suffix(".csv"))
    pd.testing.assert_frame_equal(pd.read_csv(out)[then.columns], then, rtol=1e-9)


def test_a_chain_that_was_tuned_by_the_papers_protocol_can_be_fitted_again():
    release, data = FIXTURES / "objects-1.1.0", load_dataset("xor")
    need_scikit_learn(pinned(release)["scikit-learn"])
    chain = pickle.loads((release / "tuned.pkl").read_bytes())
    for each in (chain, clone(chain).fit(data.X, data.Y[:, :1])):
        assert each.predict_proba(data.X[:1]).item() == pytest.approx(0.005548668674200577)


def test_every_old_name_leads_somewhere():
    old_names = [old.split(":") for old in (*MOVED, *CONVERTED)]
    old_names += [(module, name) for module, names in PLACEHOLDERS.items() for name in names]
    for module, name in old_names:
        assert callable(getattr(import_module(module), name))


def test_the_old_packages_do_not_replace_the_functions_of_their_names():
    code = (
        "import sys, core, core.search.events, core.audit.report\n"
        "assert callable(core.search) and callable(core.audit)\n"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=FIXTURES.parents[1])
