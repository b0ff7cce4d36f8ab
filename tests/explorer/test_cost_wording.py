"""On the scale of costs, the words round the tree agree with the numbers in it."""

import math
from pathlib import Path

import pytest

from core import TableTree, record, search
from core.annotation.annotate import annotate
from core.catalogue import Catalogue
from core.plugins import PluginFiles
from explorer.scene.row import RowFacts
from explorer.scene.scale import COSTS, PROBABILITIES
from explorer.scene.scenes import explore_scene
from tests.scenes import sentence

TREE = TableTree({"": 0.6, "0": 0.95, "1": 0.6})  # greedy ends at 0.36, and the best leaf is 0.38
BEST, GREEDY = (f"{p} (cost {-math.log(p):.3g})" for p in (0.38, 0.36))


def scene_of(method, scale=COSTS):
    row, trace = RowFacts(greedy=search(TREE, "greedy")), record(TREE, method)
    return explore_scene(annotate([trace], TREE), scale, row)


@pytest.mark.parametrize(("scale", "bound"), [(PROBABILITIES, "1"), (COSTS, "0")])
def test_the_notice_on_h_box_gives_the_value_in_the_nodes(scale, bound):
    scene = scene_of("astar:h_box", scale)
    assert scene["panes"][0]["values"]["h_box"][0] == bound
    assert f"takes the bound {bound} for every level" in scene["notice"]


def test_a_rival_leaf_has_its_cost():
    assert f"with probability {BEST}." in scene_of("greedy")["panes"][0]["verdict"]["text"]
    missed = sentence(scene_of("uniform-cost")["panes"][0]["frames"][-1])
    assert BEST in missed
    assert missed.endswith(f"with only {GREEDY}.")


def test_a_formula_is_said_to_give_a_probability():
    assert "−ln of that" in scene_of("astar:formula:0.9")["notice"]
    assert "−ln" not in scene_of("astar:h_nl:2")["notice"]


def test_a_plugins_method_speaks_in_costs():
    plugin = Path(__file__).parents[1] / "fixtures/site_plugin.py"
    [pane] = scene_of(Catalogue(PluginFiles([str(plugin)])).method("timid"))["panes"]
    assert pane["frames"][2]["clauses"][0] == f"Visited `0` (g = {-math.log(0.4):.3g})"


def test_a_sums_rounding_error_is_not_shown_as_a_cost():
    assert [COSTS.value(log) for log in (0, -1.11e-16, 2e-16, -1e-9)] == [
        "0",
        "0.00",
        "0.00",
        "1e−9",
    ]
