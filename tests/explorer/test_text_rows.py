"""A row of text on screen: its marks, and typing another."""

import json
import re

import pandas as pd
import pytest

from core.errors import InputError
from core.sources.edits import LONGEST_TEXT, edited_cells, parse_edits
from core.sources.kinds.data_set import DataSource
from explorer.cli.main import main
from explorer.host.workspace import Workspace
from explorer.pages.chains import PARTS
from explorer.rows.card import row_card
from explorer.rows.row import Row
from tests.core.test_text import loaded, posts
from tests.explorer.test_pages import all_warnings, open_page, players
from tests.sources import opened


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    frame = posts()[["title", "tags"]]
    frame.loc[1, "title"] = "chess " + "and so on " * 300
    return opened(DataSource("posts"), data=loaded(tmp_path_factory.mktemp("text"), frame))


def stretches(card):
    return card["reading"]["passages"][0]["stretches"]


def marks(card):
    return [(each["text"], each["side"]) for each in stretches(card) if "side" in each]


def test_a_typed_texts_marks_are_for_its_own_answer(problem):
    text = "Chess, 100% <b>chess</b> unheard"
    card = Row(problem, 0, '0:"Chess%2C 100%25 <b>chess</b> unheard"').facts.card
    assert "".join(each["text"] for each in stretches(card)) == text
    assert marks(card) == [("Chess", "for"), ("chess", "for")]
    assert card["reading"]["answer"] == "the likeliest answer (only game)"
    expected = problem.chain.label_set_proba([text, "100 b b unheard"], [[0, 0, 1]] * 2)
    said = re.findall(r"0\.\d+", card["reading"]["effect"])
    assert list(map(float, said)) == pytest.approx(expected, rel=0.005)


def test_a_word_may_speak_against_a_given_answer(problem):
    card = row_card(problem, 0, {0: "chess music"}, (0, 0, 0), answer=(0, 0, 1))
    assert marks(card) == [("chess", "for"), ("music", "against")]


def test_a_word_that_only_dilutes_the_others_is_not_marked(tmp_path):
    lines = [("chess" + "!" * n, "game") for n in range(30)] + [("music", "audio")] * 30
    lines += [("chess alex", "game")] * 2
    data = loaded(tmp_path, pd.DataFrame(lines, columns=["title", "tags"]))
    problem = opened(DataSource("posts"), data=data)
    diluted, pure = problem.chain.label_set_proba(["chess alex", "chess"], [[0, 1]] * 2)
    assert pure > 1.05 * diluted
    assert ("alex", "against") not in marks(Row(problem, 60).facts.card)


def test_every_page_takes_text(tmp_path):
    posts(40).to_csv(path := tmp_path / "posts.csv", index=False)
    options = {"labels": "tags:tags", "text": ["title"]}
    workspace = Workspace(data={"posts": path}, label_options=options)
    for page in ("explore", "compare", "lab"):
        app = open_page(page, workspace, data="posts", edit='1:"chess"')
        assert (len(players(app)), all_warnings(app)) == (1, [])
    assert "The words in title" in open_page("data", workspace, data="posts").info[0].value
    app = open_page("chains", workspace, data="posts")
    for part in PARTS:
        app.segmented_control[0].set_value(part).run()
        assert (list(app.exception), list(app.warning)) == ([], [])


def test_a_long_text_is_cut_and_an_empty_one_has_no_marks(problem):
    card = Row(problem, 1).facts.card
    assert sum(len(each["text"]) for each in stretches(card)) == LONGEST_TEXT
    assert card["reading"]["passages"][0]["cut"]
    assert stretches(Row(problem, 1, '0:""').facts.card) == [{"text": ""}]


def test_other_features_stand_beside_the_text_and_can_be_changed_with_it(tmp_path):
    frame = posts().assign(p=[1, 2] * 45, q=[1, 2, 3] * 30, r=[None, 2, 5] * 30)
    problem = opened(DataSource("posts"), data=loaded(tmp_path, frame))
    row = Row(problem, 0, '0:2.5,1:"music",2:1')
    card = row.facts.card
    assert [field["name"] for field in card["fields"]] == ["size", "kind", "p", "q", "r"]
    assert (len(card["shown"]), 1 in card["shown"]) == (4, False)
    expected = problem.chain.tree([2.5, "music", 0, 1, 0, 1, 1, None]).probabilities(())
    assert row.tree.probabilities(()) == pytest.approx(expected)
    for edit, cause in [("1:3", "is a text in double"), ('0:"x"', "is a number")]:
        with pytest.raises(InputError, match=cause):
            edited_cells(problem.data, 0, parse_edits(edit))


@pytest.mark.parametrize(
    "edit", [f'0:"{"x" * (LONGEST_TEXT + 1)}"', '0:"a,b"', '0:"\ud800"'], ids=len
)
def test_a_text_that_no_link_can_hold_is_refused(edit):
    with pytest.raises(InputError):
        parse_edits(edit)


def test_the_commands_take_text(tmp_path, capsys):
    posts().to_csv(path := tmp_path / "posts.csv", index=False)
    (new := tmp_path / "new.csv").write_text("size,kind,title\n0,a,chess\n0,b,music\n")
    options, out = ["--labels", "tags:tags", "--text", "title"], tmp_path / "out.csv"
    assert main(["inspect", str(path), *options, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["text"] == ["title"]
    assert main(["predict", str(path), str(new), *options, "--out", str(out)]) == 0
    assert re.search(r"0,0,1,0\..*\n.*1,0,0,0\.", out.read_text())
