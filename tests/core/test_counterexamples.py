"""The gallery, hunting, shrinking, and the heuristics file."""

import math
import runpy

import pytest

from core import LinearTree, TableTree, audit, h_l, search
from core.auditing.counterexamples import Trial, shrink, try_random_trees
from core.auditing.hunt import hunt
from core.auditing.regression import pytest_file
from core.catalogue import Catalogue
from core.heuristics.formula import Formula
from core.heuristics.gallery import GALLERY
from core.plugins import Plugins
from core.searching.heuristic import UserHeuristic
from core.searching.tree_text import parse_tree, spell_tree
from core.sources.kinds.data_set import DataSource
from explorer.view import View
from tests.conftest import MENDED
from tests.oracle import PAPER, random_oracle
from tests.sources import opened


@pytest.fixture(scope="module")
def segments():
    return opened(DataSource("digit-segments", noise=0.2))


def run_test_file(path):
    runpy.run_path(str(path))["test_the_heuristic_is_admissible"]()


@pytest.mark.parametrize("mistake", GALLERY, ids=lambda mistake: mistake.formula)
def test_each_mistake_fails_in_its_case_and_shrinks_to_three_labels(mistake, tmp_path):
    view, formula = View.of(**mistake.case), Formula(mistake.formula)
    tree = opened(view.source).tree(view.row or 0)
    report = audit(tree, formula)
    assert report.admissible is False
    assert report.changed_answer == (mistake.formula in ("greedy", "h_mean(2)"))
    small = shrink(tree, formula, report)
    assert small.depth <= 3
    assert audit(small, formula).changed_answer or not report.changed_answer

    path = tmp_path / "test_it.py"
    path.write_text(pytest_file(small, formula, {}))
    with pytest.raises(AssertionError, match="but leaf"):
        run_test_file(path)
    path.write_text(path.read_text().replace(mistake.formula, "h_nl(2)"))
    run_test_file(path)


@pytest.mark.parametrize("mistake", GALLERY[:3], ids=lambda mistake: mistake.formula)
def test_a_hunt_puts_the_worst_first_and_each_failure_shrinks(mistake, segments):
    formula, rows = Formula(mistake.formula), segments.held_out[:12]
    found = hunt(segments.tree, rows, formula)
    shares = [
        search(segments.tree(f.row), f"astar:{formula.name}").probability
        / search(segments.tree(f.row), "exhaustive").probability
        for f in found
    ]
    assert sorted(f.row for f in found) == list(rows)
    assert shares == pytest.approx(sorted(shares))
    for finding in filter(lambda finding: finding.violations, found):
        small = shrink(segments.tree(finding.row), formula, finding.report)
        assert (small.depth <= 3, audit(small, formula).admissible) == (True, False)


def test_a_failure_that_needs_depth_keeps_the_other_labels_with_one_value(segments):
    formula, tree = Formula("h_nl(1) if level < 6 else 0.1"), segments.tree(2)
    small = shrink(tree, formula, audit(tree, formula))
    assert sorted(small.arities) == [1] * 6 + [2]
    assert audit(parse_tree(spell_tree(small)), formula).admissible is False


def test_a_failure_of_one_tree_alone_says_that_it_does_not_shrink(segments):
    tree = segments.tree(2)
    fussy = UserHeuristic(lambda tree, prefix: 0 if sum(tree.arities) == 14 else 1)
    with pytest.raises(ValueError, match="No tree with up to 5"):
        shrink(tree, fussy, audit(tree, fussy))


def test_random_trees_catch_what_linear_data_cannot(segments):
    signs = Formula("h_signs(3)")
    assert not hunt(segments.tree, segments.held_out[:5], signs)[0].violations
    tree = try_random_trees(signs, 200, seed=0).failing
    assert audit(tree, signs).admissible is False
    assert tree.table == try_random_trees(signs, 200, seed=0).failing.table
    assert try_random_trees(UserHeuristic(lambda t, at: h_l(t, at, 2)), 200, seed=0) == Trial(
        None, 200
    )


def test_random_trees_on_which_the_heuristic_has_no_value_are_not_counted():
    trial = try_random_trees(Formula("1 / level"), 50, seed=0)
    assert (trial.checked, trial.skipped, "at the root" in trial.error) == (0, 50, True)


@pytest.mark.parametrize("seed", range(10))
def test_a_tree_survives_its_link(seed):
    tree = random_oracle(seed, depth=3).table_tree()
    again = parse_tree(spell_tree(tree)).table
    assert again == {node: pytest.approx(edges) for node, edges in tree.table.items()}


ODD_TREES = {
    "0.5_0.25_1~": TableTree({"": 0.5, "0": 0.25, "1": [1]}),
    "0.6_end_0.3": TableTree({"": 0.6, "0": None, "1": 0.3}),
    "partial:0.2~0.3~": TableTree({"": [0.2, 0.3]}, normalised=False),
    "1e-20~1~": TableTree({"": [1e-20, 1]}),
    "linear:-0.5_-inf,0_1e20,-3,0": LinearTree([-0.5, -math.inf, 1e20], [[], [0], [-3, 0]]),
}


@pytest.mark.parametrize("text", ODD_TREES)
def test_any_small_tree_has_a_link_and_a_test_file(text, tmp_path):
    def facts(tree):
        return tree.linear or tree.table, tree.outline

    tree = ODD_TREES[text]
    assert spell_tree(tree) == text
    assert facts(opened(View.of(data="own-tree", tree=text).source).tree(0)) == facts(tree)
    path = tmp_path / "test_it.py"
    path.write_text(pytest_file(tree, Formula("1"), {}))
    assert facts(runpy.run_path(str(path))["TREE"]) == facts(tree)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.5_0.5", "only 1"),
        ("x", "not a probability"),
        ("nan", "not from 0 to 1"),
        ("0.5~0.6~", "sum to 1"),
        ("0.2~0.3~", "sum to 1"),
        ("0.5_end_end_0.5", "all its paths have ended"),
        ("end", "no probabilities for the root"),
        ("linear:", "Label 1 of the tree is its score"),
        ("linear:1_2", "Label 2 of the tree is its score"),
        ("linear:1_2,nan", "is a number between"),
        ("1~_" * 2000, "at most"),
    ],
)
def test_a_bad_tree_is_explained(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_tree(text)


def test_the_file_is_read_again_when_saved_and_its_test_then_passes(heuristics_file):
    plugins, tree = Plugins([heuristics_file]), TableTree(PAPER)
    catalogue, version, test = (
        Catalogue(plugins),
        plugins.refresh(),
        heuristics_file.with_name("test_it.py"),
    )
    assert list(plugins.functions) == ["mine"]  # not the h_nl that it imports
    mine = catalogue.heuristic("function:mine")
    assert audit(tree, mine).admissible is False
    test.write_text(pytest_file(tree, mine, plugins.function_files))
    with pytest.raises(AssertionError):
        run_test_file(test)
    assert plugins.refresh() == version

    heuristics_file.write_text("def mine(tree, prefix:\n")
    assert "mine.py, line 1, is not Python" in plugins.refresh()[1]

    heuristics_file.write_text(MENDED)
    digest, error = plugins.refresh()
    assert (digest != version[0], error) == (True, None)
    assert audit(tree, catalogue.heuristic("function:mine")).admissible
    assert not search(tree, catalogue.method("astar:function:mine")).proven_optimal
    run_test_file(test)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\ny = x / 0\n", r"ZeroDivisionError, in line 2 of mine.py \(y = x / 0\)"),
        ("raise SystemExit(3)", "raised SystemExit"),
        ("def _hidden(a, b): ...\ndef one(a): ...\n", "defines no function"),
    ],
)
def test_a_file_that_does_not_work_is_explained(source, cause, heuristics_file):
    heuristics_file.write_text(source)
    with pytest.raises(ValueError, match=cause):
        Plugins([heuristics_file])


@pytest.mark.parametrize(
    ("name", "cause"), [("mine", "--plugin"), ("/tmp/x.py:f", "have no heuristic")]
)
def test_a_methods_name_cannot_bring_code(name, cause):
    with pytest.raises(ValueError, match=cause):
        search(TableTree(PAPER), f"astar:function:{name}")
