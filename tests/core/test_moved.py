"""What release 1.0.0's functions returned still opens from its pickle."""

import pickle
from pathlib import Path

import pytest

import explorer
from core import TableTree, audit, h_box, load_dataset, record, search

TREE = TableTree({"": 0.6, "0": 0.95, "1": 0.6})


@pytest.fixture(scope="module")
def old():
    return pickle.loads((Path(__file__).parents[1] / "fixtures/objects-v1.pkl").read_bytes())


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
