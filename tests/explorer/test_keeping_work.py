"""A visitor's work outlasts the controls, and a link's good parts outlast its bad ones."""

import json

import pytest

from core import TableTree, load_dataset, search
from core.sources.kinds.data_set import DataSource
from explorer.cli.main import main
from explorer.host.workspace import Workspace
from explorer.rows.row import Row
from explorer.searches import SingleSearch
from explorer.view import View
from explorer.widgets import work
from tests.explorer.test_asking import texts
from tests.explorer.test_lab import click
from tests.explorer.test_pages import open_page, players, view_of
from tests.sources import opened

WORK = {"edit": "0:0.5", "given": "1:1", "rules": "count <= 2", "why": "011"}


def asked_labels(view):
    shown = SingleSearch(view, opened(view.source))
    return shown.tree.labels(shown.asked_about)


def control(app, label):
    boxes = [*app.selectbox, *app.number_input, *app.segmented_control]
    return next(box for box in boxes if box.label == label)


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ({"given": "0:1"}, {"given": "9:1,0:1"}, "there is no 9"),
        ({}, {"given": "0:2"}, "no value 2"),
        ({}, {"given": "dog"}, "given was ignored"),
        ({"rules": "not y0"}, {"given": "0:1"}, "contradicts the rule “not y0”"),
        ({"rules": "y1"}, {"rules": "dog; y1"}, "no label 'dog'"),
        ({"rules": "y1"}, {"rules": "y1; not y1"}, "contradict each other"),
        ({}, {"rules": "<b>dog</b>"}, "cannot be used"),
        ({}, {"rules": "a;b;c;d;e;f"}, "So were 3 more"),
        ({"data": "next-words", "method": "greedy", "versus": "greedy"}, {"rules": "a"}, "“a”"),
        ({}, {"why": "<b>"}, "why was ignored"),
        ({}, {"why": "0110"}, "why=0110 was left out"),
        ({}, {"edit": "0:1"}, "no features to change"),
        ({"data": "xor", "given": "0:1"}, {"edit": "99:1"}, "and no 99"),
        ({"data": "xor"}, {"order": "0,7"}, "order was ignored"),
        ({"data": "xor"}, {"structure": "0-7"}, "structure was ignored"),
        ({"data": "xor", "base": "bayes"}, {"protocol": "paper"}, "protocol was ignored"),
    ],
)
def test_a_bad_part_of_a_link_is_named_and_the_rest_plays(good, bad, cause):
    app = open_page(**good | bad, step="1", d="many")
    assert cause in texts(app.warning)
    assert "d was ignored" in texts(app.warning)
    assert view_of(app) == View.of(**good)
    [player] = players(app)
    assert json.loads(player.proto.json)["step"] == 1


@pytest.mark.parametrize("page", ["compare", "lab"])
def test_the_other_pages_play_without_a_bad_rule(page):
    app = open_page(page, rules="dog")
    assert ("no label 'dog'" in texts(app.warning), len(players(app))) == (True, 1)


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("Seed", 5),
        ("Held out", "1"),
        ("Protocol", "paper"),
        ("Noise %", 5.0),
        ("Base model", "bayes"),
        ("Order", "random"),
        ("Structure", "none"),
        ("Method", "greedy"),
        ("Fold runs of forced steps", "Always"),
    ],
)
def test_a_control_keeps_the_row_and_the_work_on_it(label, value):
    app = open_page(data="xor", **WORK)
    before = view_of(app)
    control(app, label).set_value(value).run()
    view = view_of(app)
    assert (view != before, list(app.warning), len(players(app))) == (True, [], 1)
    assert (view.edit, view.given, view.rules) == (before.edit, before.given, before.rules)
    assert app.selectbox("row").value == before.source.held_out_rows(load_dataset("xor"))[0]
    assert asked_labels(view) == (0, 1, 1)


def test_another_order_spells_the_same_label_set_anew_and_gives_up_a_node_that_it_lacks():
    old, new = (opened(DataSource("xor", order=order)).tree(0) for order in ("given", "1,2,0"))
    assert work.for_new_tree(View.of(why="011"), "why", old, new) == (View.of(why="110"), [])
    view, [notice] = work.for_new_tree(View.of(why="01"), "why", old, new)
    assert (view.why, "decides other labels first" in notice) == ("", True)


def test_a_known_label_keeps_its_value_when_training_has_other_values():
    old = TableTree({"": [0.2, 0.3, 0.5]}, values=[["s", "m", "l"]])
    new = TableTree({"": 0.5}, values=[["m", "l"]])
    assert work.for_new_tree(View.of(given="0:1"), "given", old, new) == (View.of(given="0:0"), [])
    view, [notice] = work.for_new_tree(View.of(given="0:0"), "given", old, new)
    assert (view.given, "with the value s" in notice) == ("", True)


def test_another_row_or_data_set_says_what_stays_behind():
    app = open_page(data="xor", order="2,0,1", **WORK | {"why": "truth"})
    app.selectbox("row").select_index(1).run()
    view = view_of(app)
    assert (view.edit, view.given, view.rules, view.why) == ("", "", "count <= 2", "truth")
    assert "Left behind: the changes to the row and the known labels." in texts(app.warning)
    app.selectbox("data").set_value("paper-tree").run()
    assert view_of(app) == View()
    assert "the rules “count <= 2”" in texts(app.warning)
    app.selectbox("data").set_value("rain").run()
    assert "The order “2,0,1” was for xor" in texts(app.warning)


def test_each_kind_of_source_keeps_its_parameters_while_another_is_on_screen():
    app = open_page(data="own-tree", tree="0.3")
    app.selectbox("data").set_value("xor").run()
    control(app, "Base model").set_value("bayes").run()
    app.selectbox("data").set_value("own-tree").run()
    assert view_of(app) == View.of(data="own-tree", tree="0.3")
    app.selectbox("data").set_value("xor").run()
    assert view_of(app) == View.of(data="xor", base="bayes")


def test_an_edited_tree_keeps_the_work_on_the_labels_that_it_has():
    asked = {"rules": "label 1 or label 2; not label 3", "given": "0:1", "why": "110"}
    app = open_page(**asked)
    click(app, "Edit")
    app.number_input("edge:()").set_value(0.25).run()
    view = view_of(app)
    assert (view.changed(tree=""), list(app.warning)) == (View.of(data="own-tree", **asked), [])
    app.selectbox("labels").set_value(2).run()
    view = view_of(app)
    assert (view.rules, view.given, view.why) == ("label 1 or label 2", "0:1", "")
    assert "“not label 3” was left out" in texts(app.warning)
    assert "why=110 was left out" in texts(app.warning)


@pytest.mark.parametrize("order", ["given", "6,5,4,3,2,1,0"])
def test_a_rule_on_the_weather_reads_the_same_in_any_order(order):
    problem = opened(DataSource("rain", order=order), Workspace())
    wanted = problem.chain.predict(problem.X[[1429]], given={4: 0})[0].tolist()
    for rule in ("not day 5", "not Saturday", "Saturday = dry", "not wet Sat", "wet Sat = dry"):
        asked, row = Row(problem, 1429, rules=rule).recipe
        assert list(search(asked.tree(row)).labels) == wanted


def test_the_audit_takes_the_names_on_screen_too():
    assert main(["audit", "rain", "--row", "1429", "--heuristic", "1", "--rule", "Saturday"]) == 0
