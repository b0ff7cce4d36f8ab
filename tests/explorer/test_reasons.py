"""What the Node tab says of h_flip and h_box."""

import itertools
import math
import re

import pytest
from sklearn.neighbors import KNeighborsClassifier

from core import ProbabilisticClassifierChain, Trace, load_dataset, record
from core.annotation.annotate import annotate
from core.searching.own_trees import adapt
from core.sources.finding import source_named
from core.sources.kinds.data_set import DataSource
from explorer.scene.scale import COSTS, PROBABILITIES
from explorer.scene.scenes import explore_scene, stored_scene
from tests.sources import opened

PAPER = opened(source_named("paper-tree")).tree(0)


def scene_of(tree, method, scale=PROBABILITIES):
    return explore_scene(annotate([record(tree, method)], tree), scale)


def looks(scene):
    """Of the heuristic in use, by node."""
    pairs = zip(scene["tree"]["nodes"], scene["details"]["lookahead"]["nodes"], strict=True)
    return {node["prefix"]: opened["looks"][-1] for node, opened in pairs if opened["looks"][-1]}


@pytest.fixture(scope="module")
def rain():
    return opened(DataSource("rain", base="svm", noise=0.26)).tree(1100)


def test_h_flip_lists_greedys_path_and_marks_the_departure_that_decides():
    scene = scene_of(PAPER, "astar:h_flip:2")
    root = looks(scene)[""]
    assert [(words, numbers, decides) for words, numbers, _, decides in root["reasons"]] == [
        ("Greedy’s path, to `110`", "0.18", False),
        ("Departs to `0`", "0.4 × 0.48 = 0.192", False),
        ("Departs to `10`", "0.6 × 0.4 × 0.9 = 0.216", True),
    ]
    assert root["product"] == "h_flip^2 = the highest below = 0.216"
    assert [scene["tree"]["nodes"][int(at)]["prefix"] for at in root["inTree"]] == ["1", "10"]
    costs = looks(scene_of(PAPER, "astar:h_flip:2", COSTS))[""]
    assert costs["reasons"][2][1] == "0.511 + 0.916 + 0.105 = 1.53"
    assert [bar for _, _, bar, _ in costs["reasons"]] == [(0, 1), (0, 0.96), (0, 0.89)]
    assert "the lowest" in costs["product"]


def test_h_box_lists_a_range_for_each_level_that_holds_its_edges(rain):
    root = looks(scene_of(rain, "astar:h_box"))[""]
    tops = []
    for level, (words, numbers, _, _) in enumerate(root["reasons"]):
        ends, value = list(map(float, numbers.split(" to "))), int("`not " not in words)
        below = itertools.product((0, 1), repeat=level)
        edges = [rain.probabilities(prefix)[value] for prefix in below]
        assert ends[0] - 1e-3 <= min(edges) <= max(edges) <= ends[-1] + 1e-3
        tops.append(ends[-1])
    assert len(tops) == 7
    assert float(root["product"].split(" = ")[-1]) == pytest.approx(math.prod(tops), rel=0.01)


@pytest.mark.parametrize("method", ["astar:h_flip:2", "astar:h_box", "astar:auto"])
def test_a_saved_trace_gives_the_same_reasons_and_invents_none(rain, method):
    annotated = annotate([record(rain, method)], rain)
    live = looks(explore_scene(annotated))
    saved = looks(stored_scene(Trace.loads(annotated.trace.dumps().encode(), "it")))
    assert len(saved) >= 8
    assert saved == {prefix: live[prefix] for prefix in saved}
    spent = [re.search(r"took (\d+)", look["cost"]) for look in live.values()]
    assert 0 < sum(int(found[1]) for found in spent if found) <= annotated.trace.result.evaluations


def test_h_auto_says_which_bound_it_took(rain):
    assert looks(scene_of(rain, "astar:auto"))[""]["about"].startswith("Here it is h_box. Whatever")
    assert looks(scene_of(PAPER, "astar:auto"))[""]["about"].startswith("Here it is h_flip. Every")


def test_a_long_search_that_wastes_no_node_still_draws_its_first_step():
    class Sure:
        depth = 40

        def probabilities(self, prefix):
            return [0.999, 0.001]

    scene = scene_of(adapt(Sure()), "astar:h_flip:1")
    assert [node["prefix"] for node in scene["tree"]["nodes"] if node["level"] == 1] == ["0", "1"]


def test_the_page_says_where_h_box_is_only_1(rain):
    data = load_dataset("xor")
    unknown = ProbabilisticClassifierChain(KNeighborsClassifier()).fit(data.X, data.Y).tree([0, 1])
    assert "cannot read this kind of model" in scene_of(unknown, "astar:h_box")["notice"]
    assert "no model to read" in scene_of(PAPER, "astar:formula:min(h_box, h_l(2))")["notice"]
    assert "h_box" not in scene_of(rain, "astar:h_box")["notice"]
