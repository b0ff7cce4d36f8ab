"""A trace describes itself, and its published schema describes the trace."""

import json
from dataclasses import fields
from pathlib import Path
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from core import Trace, record
from core.catalogue import KINDS
from core.searching.events import Event
from explorer.exports.exportable import Exportable
from explorer.exports.formats import FORMATS
from explorer.scene.scenes import stored_scene
from tests.core.test_any_tree import Odd
from tests.explorer.test_exports import svg_texts
from tests.scenes import annotated, checked, scene_of, sentence

FIXTURES = Path(__file__).parents[1] / "fixtures"
SCHEMA = json.loads((Path(__file__).parents[2] / "docs" / "trace.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)


def test_the_schema_has_every_field():
    VALIDATOR.check_schema(SCHEMA)
    written = json.loads(record(Odd(0)).dumps())
    described = [
        (SCHEMA, written),
        *((SCHEMA["properties"][k], written[k]) for k in ("info", "tree")),
    ]
    described.append(
        (SCHEMA["$defs"]["finished"]["properties"]["result"], written["events"][-1]["result"])
    )
    described += [
        (SCHEMA["$defs"][e.kind], ["kind", *(f.name for f in fields(e))]) for e in get_args(Event)
    ]
    for part, names in described:
        assert set(part["properties"]) == set(names)
    del written["events"][1]["log_g"]
    assert not VALIDATOR.is_valid(written)


@pytest.mark.parametrize("seed", [2, 5, 7])
@pytest.mark.parametrize("method", [kind.default for kind in KINDS if kind.key != "exhaustive"])
def test_a_trace_fits_the_schema_and_draws_the_same_under_a_name_that_nobody_knows(method, seed):
    document = json.loads(annotated(Odd(seed), method).trace.dumps())
    VALIDATOR.validate(document)
    trace = Trace.loads(json.dumps(document | {"method": "unheard-of"}).encode(), "t")
    live, stored = scene_of(Odd(seed), method), stored_scene(trace)
    ranked_by = "e" if "e" in live["panes"][0]["values"] else "g"
    assert stored["panes"][0]["values"][ranked_by] == live["panes"][0]["values"][ranked_by]
    for part in ("title", "noted", "pseudocode", "frames", "states", "verdict"):
        assert stored["panes"][0][part] == live["panes"][0][part]


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("trace-*.json")), ids=lambda path: path.name)
def test_a_stored_trace_fits_the_schema_and_can_be_exported(path):
    VALIDATOR.validate(json.loads(path.read_text()))
    trace = Trace.load(path)
    subject = Exportable(lambda _: lambda *look: checked(stored_scene(trace, *look)), lambda: trace)
    assert ("S" if trace.tree.outline.graph else "root") in svg_texts(
        FORMATS[".svg"].write(subject)
    )
    assert len(FORMATS[".csv"].write(subject).splitlines()) == 1 + trace.result.nodes


def test_a_trace_written_by_hand_plays():
    scene = stored_scene(Trace.load(FIXTURES / "trace-by-hand.json"))
    [pane], names = scene["panes"], [node["name"] for node in scene["tree"]["nodes"]]
    assert dict(zip(names, pane["values"]["g"], strict=True)) == {
        **{"root": "1", "stay": "0.300", "go": "0.600", "go·bus": "0", "go·bike": "0.600"},
        "ruled out": "0.100",
    }
    assert list(map(sentence, pane["frames"][2:])) == [
        "Visited `go` (g = 0.600), as it feels right; created `go·bike` (g = 0.600) and `go·bus` "
        "(g = 0); pruned `go·bus` (on strike).",
        "Visited `go·bike` (g = 0.600): the sun is out; this leaf is the answer.",
    ]
    assert (pane["title"], pane["frames"][-1]["notes"]) == ("A hunch", [("Mood", "restless")])


def test_format_2_still_opens():
    scene = stored_scene(Trace.load(FIXTURES / "trace-v2.json"))
    [pane], kinds = scene["panes"], {node["kind"] for node in scene["tree"]["nodes"]}
    assert (pane["title"], kinds) == ("Depth-first with h_nl^1", {"inner", "leaf", "group"})
    assert pane["verdict"]["answer"].endswith(f"{float(Odd(7).optimum):.3g}")
