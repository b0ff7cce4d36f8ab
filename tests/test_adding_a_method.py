"""The recipe of docs/architecture.md, followed in a copy of the source; and what it asks of all."""

import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from core import record, search
from core.annotation.replay import Replay
from core.catalogue import FAMILIES, as_method, lineup
from core.data.own_tree import parse_tree

ROOT = Path(__file__).parents[1]
TREES = [
    parse_tree("0.6_0.8_0.6_0.9_0.6_0.9_0.5"),
    parse_tree("0.6_0.8_0.3_0.5_0.1_0.6_0.5"),
    parse_tree("0.55_0.99_0.5_0.5_0.99_0.5_0.5"),
]

USE_IT = """
import pandas as pd
from streamlit.testing.v1 import AppTest
from explorer.cli.main import main

assert main(["search", "greedy-trap", "--method", "depth-first", "--out", "run.html"]) == 0
assert "as no better than the best leaf" in open("run.html", encoding="utf-8").read()

assert main(["study", "xor", "--noise", "0.3", "--out", "study"]) == 0
losses = pd.read_csv("study/results.csv").groupby("method")["subset_loss"].mean()
assert losses["depth-first"] == losses["uniform-cost"]

for page in ("explore", "compare"):
    script = f"from explorer.pages import {page}; {page}.show()"
    app = AppTest.from_string(script, default_timeout=120).run()
    assert any("Depth-first" in chart.proto.spec for chart in app.get("plotly_chart"))
    app.selectbox("method").set_value("depth-first").run()
    assert app.get("bidi_component") and not app.exception and not app.warning
"""


def test_one_file_and_one_registration_reach_the_command_the_studies_and_the_pages(tmp_path):
    for package in ("core", "explorer", "sample_data"):
        shutil.copytree(ROOT / package, tmp_path / package)
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    method, family = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "core/methods/depth_first.py").write_text(method, encoding="utf-8")
    registry = tmp_path / "core/registry.py"
    added = f"from core.methods.depth_first import DepthFirst\nFAMILIES = ({family},"
    text = registry.read_text(encoding="utf-8").replace("FAMILIES = (", added)
    registry.write_text(text, encoding="utf-8")
    done = subprocess.run([sys.executable, "-c", USE_IT], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_no_two_families_share_a_key():
    assert len({family.key for family in FAMILIES}) == len(FAMILIES)


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize("method", lineup(), ids=lambda method: method.name)
def test_a_method_keeps_its_word(method, tree):
    assert as_method(method.name).title == method.title
    trace = record(tree, method)
    if method.exact:
        assert trace.result.probability == pytest.approx(search(tree, "exhaustive").probability)
    for before, step in pairwise(Replay(trace, method).steps):
        if getattr(step.cause, "reason", "") == "chosen":
            assert step.cause.prefix == before.frontier[0]
