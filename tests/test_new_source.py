"""A new kind of source is one file: `fixtures/kinds/coins.py` is all that there is of this one."""

import json
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from core.sources import finding, kinds
from explorer.view import View
from tests.explorer.test_pages import open_page, players

FOLDER = str(Path(__file__).parent / "fixtures" / "kinds")
# The command's flags are settled when it is first imported, so it needs a process of its own.
COMMAND = f"""import sys, core.sources.kinds
core.sources.kinds.__path__.append({FOLDER!r})
from explorer.cli.main import main
sys.exit(main())"""


@pytest.fixture
def _with_coins(monkeypatch):
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, FOLDER])
    finding.all_kinds.cache_clear()
    yield
    finding.all_kinds.cache_clear()


def command(words):
    line = [sys.executable, "-c", COMMAND, *words.split()]
    return subprocess.run(line, capture_output=True, text=True, cwd=Path(__file__).parents[1])


def answer(app):
    scene = json.loads(json.loads(players(app)[0].proto.json)["scene"])
    return scene["tree"]["nodes"][scene["panes"][0]["answer"]]["prefix"]


@pytest.mark.usefixtures("_with_coins")
def test_it_is_in_the_picker_and_its_controls_write_the_link():
    app = open_page("explore", data="paper-tree")
    app.selectbox("data").select("coins").run()
    assert answer(app) == "11"
    app.number_input("tosses").set_value(3).run()
    app.number_input("heads").decrement().run()
    assert app.query_params["heads"].startswith("0.5")
    app.number_input("heads").set_value(0.25).run()
    assert answer(app) == "000"
    assert app.query_params == {"data": "coins", "tosses": "3", "heads": "0.25"}


@pytest.mark.usefixtures("_with_coins")
@pytest.mark.parametrize("page", ["explore", "compare", "lab"])
def test_a_link_sets_its_parameters(page):
    app = open_page(page, data="coins", tosses="4", heads="0.9")
    assert (answer(app), list(app.warning)) == ("1111", [])


@pytest.mark.usefixtures("_with_coins")
def test_a_link_with_a_value_out_of_range_says_so():
    app = open_page("explore", data="coins", tosses="40")
    assert "tosses is from 1 to 6" in app.warning[0].value
    assert answer(app) == "11"


def test_no_parameter_has_the_name_of_a_views_own_field():
    own = {"data", *(field.name for field in fields(View))}
    assert [name for kind in finding.all_kinds() for name in kind.parameters() if name in own] == []


def test_search_takes_its_parameters_as_flags():
    found = json.loads(command("search coins --tosses 3 --heads 0.9 --json").stdout)
    assert (found["labels"], found["probability"]) == ([1, 1, 1], pytest.approx(0.9**3))
    assert "how often the coin is tossed (default: 2)" in command("search --help").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("coins --noise 0.1", "--noise does not apply to coins"),
        ("paper-tree --tosses 3", "--tosses does not apply to paper-tree"),
        ("coins --tosses many", "'many' is not a whole number"),
    ],
)
def test_search_refuses_what_a_source_does_not_declare(words, cause):
    done = command(f"search {words}")
    assert (done.returncode, cause in done.stderr) == (2, True)
