"""What is done without scikit-learn and pandas, which take seconds to load."""

import json
import subprocess
import sys

import pytest

from explorer.rows.stored_row import OPENING_FILE, opening_row
from explorer.searches import SingleSearch
from tests.opening import as_stored, fresh_opening

HEAVY = {"sklearn", "pandas", "scipy", "pyarrow"}
STALE = "Run `python -m tests.opening`."
COMMAND = "from explorer.cli.main import main; assert main({}.split()) == {}"
FROM_LINK = """
from core import audit, search
from explorer import tree_from_link
tree = tree_from_link("/?data=paper-tree")
assert search(tree, "astar:h_nl:2").proven_optimal and audit(tree, "h_nl(1)").admissible
"""
# The app, which stops where it would pause for the browser to draw its first tree.
FIRST_TREE = """
import streamlit as st
from streamlit.testing.v1 import AppTest
from explorer.app import main
from explorer.widgets import head_start, opening
head_start.sleep = lambda seconds: st.stop()
app = AppTest.from_file(main.__file__).run(timeout=300)
assert not app.exception, app.exception
assert app.get("bidi_component")[-1].proto.component_name == "player"
assert app.selectbox("row").options == list(map(str, opening.opening_row().held_out))
"""


def heavy_libraries_after(code):
    code += "\nimport sys; print(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return HEAVY.intersection(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize(
    "code",
    [
        COMMAND.format("'search paper-tree'", 0),
        COMMAND.format("'search paper-tree --rule count>=2'", 0),
        COMMAND.format("'audit paper-tree --heuristic formula:greedy'", 1),
        FROM_LINK,
    ],
    ids=["search", "search with a rule", "audit", "a link in Python"],
)
def test_a_worked_tree_needs_no_heavy_library(code):
    assert not heavy_libraries_after(code)


def test_the_apps_first_tree_needs_no_heavy_library():
    assert not heavy_libraries_after(FIRST_TREE)


def test_a_data_set_needs_them_all():
    assert heavy_libraries_after(COMMAND.format("'search xor'", 0)) == HEAVY


@pytest.fixture(scope="module")
def fresh():
    return fresh_opening()


def rounded(value):
    """A fit's last digits depend on the processor."""
    return json.loads(json.dumps(value), parse_float=lambda text: pytest.approx(float(text), 1e-6))


def test_the_stored_row_is_the_one_that_a_fit_gives(fresh):
    assert json.loads(OPENING_FILE.read_bytes()) == rounded(as_stored(fresh)), STALE
    assert opening_row().held_out == fresh.problem.held_out


def test_the_stored_row_gives_the_same_scene(fresh):
    stored = SingleSearch(fresh.view, opening_row())
    assert json.loads(json.dumps(stored.scene())) == rounded(fresh.scene()), STALE
