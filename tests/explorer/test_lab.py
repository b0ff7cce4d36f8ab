"""The lab's scene, page and command."""

import json
import re
import runpy
from dataclasses import replace

import pytest

from core.auditing.audit import Audit
from core.heuristics.formula import Formula
from core.plugins import Plugins
from core.searching.prefixes import unspell
from core.sources.kinds.data_set import DataSource
from core.sources.problem import SingleTree
from explorer.charts import audit as audit_charts
from explorer.cli.main import main
from explorer.host.workspace import Workspace
from explorer.scene.notation import Labels
from explorer.searches import AuditedSearch
from explorer.view import View
from tests.conftest import MENDED
from tests.explorer.test_pages import (
    HUNT,
    RIVALS,
    all_warnings,
    open_page,
    players,
    session_of,
    view_of,
)
from tests.oracle import Oracle, random_oracle
from tests.scenes import row_scene
from tests.sources import opened

# A shrunk tree has the usual names, so this heuristic never fails on one.
ONLY_ON_DATA = "def mine(tree, prefix):\n    return 1 if tree.names[0] == 'label 1' else 0.001\n"


def scene_of(problem, row, formula, focus=None):
    audit = Audit(tree := problem.tree(row), Formula(formula), tree.budget)
    options = {"kind": AuditedSearch, "audit": lambda _: audit, "focus": focus}
    return row_scene(problem, row, f"astar:formula:{formula}", **options), audit


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


@pytest.mark.parametrize("seed", range(12))
def test_the_nodes_show_brute_forces_numbers(seed):
    oracle = random_oracle(seed, depth=4)
    scene, _ = scene_of(SingleTree(oracle.table_tree()), 0, "0.9 * h_nl(1)")
    [pane] = scene["panes"]
    for index, node in enumerate(scene["tree"]["nodes"]):
        if len(prefix := unspell(node["prefix"])) < 4:
            h, best = 0.9 * oracle.h_nl(prefix, 1), oracle.h_nl(prefix, 4)
            shown = [float(pane["values"][key][index]) for key in ("h", "h_star")]
            assert shown == pytest.approx([h, float(best)], rel=0.006)
            assert (pane["tints"][str(index)] == "violation") == (h < best - 1e-12)


def test_a_node_that_the_search_never_met_is_drawn_with_its_path_on_request():
    problem = opened(DataSource("yeast"))
    scene, _ = scene_of(problem, 12, "greedy")
    stop = next(stop for stop in scene["details"]["audit"]["stops"] if stop["node"] is None)
    prefix = unspell(stop["prefix"])
    scene, _ = scene_of(problem, 12, "greedy", prefix)
    names = [node["prefix"] for node in scene["tree"]["nodes"]]
    about = scene["details"]["audit"]["nodes"][names.index(stop["prefix"])]
    assert (len(about["path"]), about["ask"]) == (14 - len(prefix), None)


def test_a_partial_audit_is_never_shown_as_admissible():
    scene, audit = scene_of(opened(DataSource("digit-pixels")), 2, "h_nl(2)")
    text = f"No violation in {audit.report.nodes_checked:,} nodes checked"
    assert scene["badge"] == (None, text)


def test_thinned_charts_keep_the_worst_violation():
    oracle = Oracle(12, lambda prefix: [p := (hash(prefix) % 89 + 5) / 100, 1 - p])
    _, audit = scene_of(SingleTree(oracle.table_tree()), 0, "0.95 * greedy")
    labels = Labels(["label"] * 12, [[0, 1]] * 12)
    _, violations, _ = audit_charts.slack_by_level(audit_charts.thinned(audit.report), labels).data
    assert len(violations.y) < len(audit.report.violations) / 2
    assert min(violations.y) == pytest.approx(min(v.slack for v in audit.report.violations))


def test_shrinking_opens_a_tree_that_the_editor_changes():
    app = open_page(
        "lab", part=HUNT, data="digit-segments", noise="0.2", method="astar:formula:h_mean(2)"
    )
    click(app, "Shrink")
    click(app, "Open it")
    assert view_of(app).data == "own-tree"
    click(app, "Edit")
    app.number_input("edge:()").set_value(0.25).run()
    app.selectbox("labels").set_value(5).run()
    tree = view_of(app).source.table()
    assert (tree.depth, tree.probabilities(()), list(app.exception)) == (5, (0.75, 0.25), [])


def test_a_hunt_that_finds_nothing_goes_on_to_random_trees():
    app = open_page("lab", part=HUNT, data="xor", method="astar:formula:h_signs(3)")
    click(app, "Hunt")
    assert any("fails on a random tree" in text.value for text in app.markdown)


@pytest.mark.parametrize("field", ["method", "versus"])
def test_a_mistyped_formula_outlasts_other_changes_until_it_is_mended(field):
    app = open_page("lab", part=RIVALS, data="xor", **{field: "astar:formula:greedy"})
    app.text_input(f"{field}:formula").set_value("h_nl(2").run()
    app.number_input("noise").set_value(10.0).run()
    assert app.text_input(f"{field}:formula").value == "h_nl(2"
    assert re.search("character 5.*greedy is used", app.warning[0].value)
    app.text_input(f"{field}:formula").set_value("h_nl(2)").run()
    assert list(app.warning) == []
    assert getattr(view_of(app), field) == "astar:formula:h_nl(2)"


def test_a_hunt_names_its_heuristic():
    app = open_page("lab", part=HUNT, data="xor", method="astar:formula:0.5 * greedy")
    app.text_input("method:formula").set_value("h_nl(2").run()
    click(app, "Hunt")
    assert any(text.value.startswith("Audit ` h = 0.5 * greedy `") for text in app.markdown)
    assert re.search("a hunt uses h .* greedy", app.warning[-1].value)
    assert any(text.value.startswith("Violations in 4 of 4 rows") for text in app.markdown)


def test_a_shrunk_failure_is_not_shown_for_a_changed_row():
    app = open_page("lab", part=HUNT, data="xor", method="astar:formula:0.5 * greedy")
    click(app, "Shrink")
    assert "Open it" in [button.label for button in app.button]
    session_of(app).view = replace(view_of(app), edit="0:0.5")
    assert "Open it" not in [button.label for button in app.run().button]
    assert list(app.warning) == []


@pytest.mark.parametrize("formula", ["0", "1e308 * 10", "g", "h_star", "h_l(0)"])
def test_odd_heuristics_draw(formula):
    app = open_page("lab", method=f"astar:formula:{formula}")
    assert (len(app.get("plotly_chart")), all_warnings(app)) == (2, [])


def test_the_command_exits_1_and_names_the_culprit(capsys):
    assert main(["audit", "paper-tree", "--heuristic", "greedy", "--versus", "0.2"]) == 1
    printed = capsys.readouterr().out
    assert "culprit 1 (h = 0.3, h* = 0.36)" in printed
    assert "does not dominate" in printed
    assert main(["audit", "paper-tree", "--heuristic", "greedy", "--json"]) == 1
    [row] = json.loads(capsys.readouterr().out)["rows"]
    assert (row["culprit"]["prefix"], row["violation_count"]) == ([1], 2)


def test_the_command_tries_random_trees_only_if_asked(capsys):
    command = ["audit", "xor", "--heuristic", "h_signs(3)"]
    assert (main(command), main([*command, "--random-trees", "300"])) == (0, 1)
    tree = capsys.readouterr().out.split()[-1]
    assert main(["audit", "own-tree", "--tree", tree, "--heuristic", "h_signs(3)"]) == 1


def test_the_command_guards_a_file(heuristics_file):
    test = heuristics_file.with_name("test_mine.py")
    command = ["audit", "xor", "--heuristic", f"{heuristics_file}:mine", "--out", str(test)]
    assert main(command) == 1
    with pytest.raises(AssertionError):
        runpy.run_path(str(test))["test_the_heuristic_is_admissible"]()
    heuristics_file.write_text(MENDED)
    assert main(command) == 0
    search = ["search", "xor", "--method", "astar:function:mine"]
    assert main([*search, "--plugin", str(heuristics_file)]) == 0


@pytest.mark.parametrize(
    ("heuristic", "cause"),
    [
        ("h_nl(2", "h_nl▸(2"),
        ("none.py:f", "Cannot read none.py"),
        ("{}", "function:NAME"),
        ("{}:other", "They have mine"),
        ("0 - g", "In row"),
    ],
)
def test_wrong_input_to_the_command_exits_2(heuristic, cause, heuristics_file, capsys):
    assert main(["audit", "xor", "--heuristic", heuristic.format(heuristics_file)]) == 2
    assert cause in capsys.readouterr().err


def test_the_command_never_overwrites_the_heuristic_and_keeps_its_prints_out(
    heuristics_file, capsys
):
    heuristics_file.write_text(source := MENDED + "print('loaded')")
    command = ["audit", "paper-tree", "--heuristic", f"{heuristics_file}:mine"]
    assert main([*command, "--out", str(heuristics_file)]) == 2
    assert heuristics_file.read_text() == source
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["admissible"]


def test_an_error_on_a_random_tree_does_not_pass(capsys):
    assert main(["audit", "paper-tree", "--heuristic", "1 / g", "--random-trees", "200"]) == 2
    printed = capsys.readouterr()
    assert "has no value on" in printed.err
    assert "Admissible on this tree" in printed.out


def test_violations_outlast_a_shrinking_that_fails(heuristics_file, capsys):
    heuristics_file.write_text(ONLY_ON_DATA)
    test = heuristics_file.with_name("test_mine.py")
    command = ["audit", "xor", "--heuristic", f"{heuristics_file}:mine", "--json"]
    assert main(command) == 1
    alone = capsys.readouterr().out
    assert main([*command, "--out", str(test)]) == 1
    printed = capsys.readouterr()
    assert (printed.out, test.exists()) == (alone, False)
    assert re.search("test_mine.py was not saved. No tree", printed.err)


def test_violations_outlast_a_file_that_cannot_be_written(tmp_path, capsys):
    too_long = tmp_path / ("a" * 300 + ".py")
    assert main(["audit", "paper-tree", "--heuristic", "greedy", "--out", str(too_long)]) == 1
    printed = capsys.readouterr()
    assert "culprit 1" in printed.out
    assert "was not saved" in printed.err


@pytest.mark.parametrize(("heuristic", "status"), [("greedy", 1), ("h_nl(2)", 0)])
def test_the_verdict_outlasts_a_second_heuristic_that_fails(heuristic, status, capsys):
    command = ["audit", "paper-tree", "--heuristic", heuristic]
    assert main(command) == status
    alone = capsys.readouterr().out
    assert main([*command, "--versus", "0 - g"]) == status
    printed = capsys.readouterr()
    assert printed.out == alone
    assert "--versus was left out" in printed.err


def test_the_lab_keeps_its_audit_when_shrinking_fails(heuristics_file):
    heuristics_file.write_text(ONLY_ON_DATA)
    own = Workspace(plugins=Plugins([heuristics_file]))
    app = open_page("lab", own, HUNT, data="xor", method="astar:function:mine")
    click(app, "Shrink")
    assert "No tree with up to 5" in app.warning[0].value
    assert (len(players(app)), "Hunt" in [button.label for button in app.button]) == (1, True)


def test_a_slight_violation_shows_two_different_numbers():
    view = View.of(method="astar:formula:0.9999 * h_star")
    values = AuditedSearch(view, opened(view.source)).scene()["panes"][0]["values"]
    assert (values["h"][0], values["h_star"][0]) == ("0.21598", "0.216")
