import dataclasses
import json
from pathlib import Path

import pytest

from core import TableTree, Trace, record
from tests.oracle import APPROXIMATE, EXACT, PAPER, random_oracle, visits

STORED = Path(__file__).parents[1] / "fixtures" / "trace-v1.json"


@pytest.mark.parametrize("method", EXACT + APPROXIMATE)
def test_a_trace_survives_its_file_which_is_strict_json(method, tmp_path):
    trace = record(random_oracle(4, depth=4, arities=[3]).table_tree(), method)
    trace.save(tmp_path / "t.json")
    assert Trace.load(tmp_path / "t.json") == trace
    json.loads((tmp_path / "t.json").read_text(), parse_constant=pytest.fail)
    assert [path.name for path in tmp_path.iterdir()] == ["t.json"]


def test_format_1_still_opens():
    trace = Trace.load(STORED)
    assert (trace.method, visits(trace)) == ("astar:h_nl:2", ["", "1", "10", "101"])
    assert trace.result.probability == pytest.approx(0.216)


def test_events_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        record(TableTree(PAPER)).events[0].prefix = (1,)


def test_unknown_kinds_are_skipped(tmp_path):
    document = json.loads(STORED.read_text())
    document["events"].insert(0, {"kind": "from-the-future"})
    (tmp_path / "t.json").write_text(json.dumps(document))
    assert Trace.load(tmp_path / "t.json") == Trace.load(STORED)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 4', "format 4"),
        ("pcc-explorer-trace", "other", "not a PCC Explorer trace"),
        ('"log_g"', '"g"', "'log_g' is missing"),
        ('"prefix": []', '"prefix": "x"', "damaged"),
        ('"finished"', '"over"', "must end with"),
        ("{", "", "not JSON"),
        ('"method"', '"d": 9999, "method"', "depth d must be from 0 to 30"),
    ],
)
def test_a_damaged_file_is_explained(old, new, cause, tmp_path):
    (tmp_path / "t.json").write_text(STORED.read_text().replace(old, new))
    with pytest.raises(ValueError, match=cause):
        Trace.load(tmp_path / "t.json")


def test_a_missing_place_is_explained(tmp_path):
    with pytest.raises(ValueError, match="Cannot read"):
        Trace.load(tmp_path / "none.json")
    with pytest.raises(ValueError, match="Cannot write"):
        Trace.load(STORED).save(tmp_path / "none" / "t.json")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "t.json").open("wb") as file:
        file.truncate(200 * 2**20 + 1)
    with pytest.raises(ValueError, match="the limit for a trace is 209,715,200"):
        Trace.load(tmp_path / "t.json")
    size = STORED.stat().st_size
    assert Trace.load(STORED, max_bytes=size) == Trace.load(STORED)
    with pytest.raises(ValueError, match="a larger max_bytes"):
        Trace.load(STORED, max_bytes=size - 1)
