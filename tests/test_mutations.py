"""Valid input with a few random changes gives a result or an `InputError`, and nothing else.

PCC_MUTATIONS=50 tries fifty times as many.
"""

import faulthandler
import json
import os
import random
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from core import TableTree, Trace, audit, record
from core.data.summary import Summary
from core.errors import InputError
from explorer.exports import figure, table
from explorer.exports.still import Still
from explorer.scene.scale import COSTS, PROBABILITIES
from explorer.scene.scenes import stored_scene
from tests.core.test_formats import DENSE, SPARSE, SVMLIGHT, read
from tests.oracle import PAPER
from tests.scenes import lesson_in

FIXTURES = Path(__file__).parent / "fixtures"
TIMES = int(os.environ.get("PCC_MUTATIONS", "1"))
HANG_SECONDS = 120
PIECES = [
    *"{}[](),;'\"%?:=&*/#\\ \t\r\n-.09e\x00\x1c\u2003é²",
    "nan",
    "1e999",
    "9" * 30,
    "9" * 5000,
    "",
    "",
    "",
]
ODD_VALUES = [None, -1, 0, 7, 1e308, -1e308, 10**30, 0.5, "x", [], [9] * 4, [-1], [[]], {}, True]


def mutated_text(text, chance, more=()):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(text) + 1)
        put = chance.choice([*PIECES, *more, text[chance.randrange(at + 1) : at]])
        text = text[:at] + put + text[at + chance.choice([0, 1, 1, 4, 30]) :]
    return text


def check_all(count, mutate, use):
    chance, outcomes = random.Random(0), set()
    for _ in range(count * TIMES):
        given = mutate(chance)
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=2)
        try:
            use(given)
            outcomes.add("result")
        except InputError:
            outcomes.add("refused")
        except Exception as error:
            error.add_note(f"Given: {given!r:.3000}")
            raise
        finally:
            faulthandler.cancel_dump_traceback_later()
    assert outcomes == {"result", "refused"}


CSV = """Trees, 2024
id;size;when;tags;p
a;1,5kg;1-Jan-24;"['oak', 'x;y']";ja
b;2kg;2-Jan-24;{"choices": ["elm"]};nein
c;3kg;;oak;
Source: us
"""


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        *((text, None) for text in (DENSE, SPARSE, SVMLIGHT, f"3 5 3\n{SVMLIGHT}")),
        (CSV, "tags:tags"),
        (CSV, "last:1"),
    ],
    ids=["dense", "sparse", "svmlight", "svmlight with counts", "tags", "csv"],
)
def test_a_data_file(text, labels):
    def use(given):
        data = read(given, labels)
        assert data.X.shape == (len(data.Y), len(data.feature_names))
        assert not np.isinf(sparse.csr_array(data.X).data).any()
        assert 0 <= Summary.of(data).cardinality <= len(data.label_names)

    more = "@data", "@attribute x ", "-C 9"
    check_all(400 if labels else 1_000, lambda chance: mutated_text(text, chance, more), use)


@pytest.mark.parametrize(
    "text",
    ["min(h_l(2), 0.9 * h_nl(all)) ** 2", "greedy / g if level < 2 else -h_star + h_mean(1)"],
)
def test_a_formula(text):
    more = "**", "h_signs(1)", "remaining", "True", "1j", "0x", " if ", "<", "9" * 99

    def use(formula):
        assert audit(TableTree(PAPER), formula).nodes_checked == 15

    check_all(1_000, lambda chance: mutated_text(text, chance, more), use)


def test_a_lesson(tmp_path):
    text = (FIXTURES / "release-1.0.0" / "lesson.md").read_text(encoding="utf-8")
    more = "## ", "//[", "&row=7", "&d=30", "&order=1,0", "{g 111}", "{h_nl 101}", "{h 7}", "|"

    def use(given):
        (path := tmp_path / "mine.md").write_text(given, encoding="utf-8")
        assert json.dumps(lesson_in(path), allow_nan=False)

    check_all(60, lambda chance: mutated_text(text, chance, more), use)


def places(part):
    for key in list(part) if isinstance(part, dict) else range(len(part)):
        yield part, key
        if isinstance(part[key], dict | list):
            yield from places(part[key])


@pytest.mark.parametrize("method", [None, "beam:2", "mc-mode:3", "epsilon:0.25"])
def test_a_trace(method):
    stored = Trace.load(FIXTURES / "trace-v1.json")
    text = (record(TableTree(PAPER), method) if method else stored).dumps()

    def mutate(chance):
        if chance.random() < 0.2:
            return mutated_text(text, chance)
        found = list(places(document := json.loads(text)))
        (part, key), (other, at) = chance.sample(found, 2)
        if chance.random() < 0.2:
            del part[key]
        else:
            part[key] = json.loads(json.dumps(chance.choice([*ODD_VALUES, other[at], other[at]])))
        return json.dumps(document)

    def use(given):
        trace = Trace.loads(given.encode(), "t.json")
        for scale in (PROBABILITIES, COSTS):
            assert json.dumps(scene := stored_scene(trace, scale), allow_nan=False)
            assert table.Table(trace, scale, None, None).csv()
        assert figure.svg(Still.at(scene, None))

    check_all(80, mutate, use)
