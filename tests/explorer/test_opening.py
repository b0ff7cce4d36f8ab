"""The tree gets to the browser before the rest of its page."""

from itertools import count
from threading import Event

import pytest
from streamlit.testing.v1 import AppTest

from explorer.app import main
from explorer.widgets import head_start, loading
from tests.explorer.test_pages import open_page


@pytest.fixture
def pauses(monkeypatch):
    """For each pause, whether the libraries had been loaded by then."""
    made = []
    monkeypatch.setattr(head_start, "sleep", lambda _: made.append(loading.libraries_are_loaded()))
    return made


def test_the_first_page_pauses_once_and_goes_on_to_its_end(pauses, monkeypatch):
    monkeypatch.setattr(loading, "_LOADED", Event())
    app = AppTest.from_file(main.__file__).run(timeout=300)
    assert pauses == [False]
    assert not app.exception
    assert app.get("plotly_chart")


def test_only_a_new_tree_gets_a_pause(pauses):
    app = open_page("explore", data="rain")
    app.run()
    assert len(pauses) == 1
    row = app.selectbox("row")
    row.set_value(int(row.options[3])).run()
    assert len(pauses) == 2


@pytest.mark.parametrize(("taken", "pause"), [(0.05, 0.2), (30, 1)])
def test_later_pauses_grow_with_the_pages_time_up_to_a_limit(taken, pause, monkeypatch):
    made = []
    monkeypatch.setattr(head_start, "monotonic", count(100, taken).__next__)
    monkeypatch.setattr(head_start, "sleep", made.append)
    monkeypatch.setattr(head_start, "MOST_SECONDS", 1)
    app = AppTest.from_file(main.__file__)
    app.query_params["data"] = "paper-tree"
    app.run(timeout=300)
    app.selectbox("method").set_value("greedy").run(timeout=300)
    assert made == [1, pytest.approx(pause)]
