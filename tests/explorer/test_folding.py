"""Deep trees, with their forced steps folded."""

import math

import pytest

from core import record
from core.searching.prefixes import unspell
from explorer.exports.figure import svg
from explorer.exports.still import Still
from explorer.scene.notation import Labels
from tests.explorer.test_pages import open_page
from tests.oracle import of_kind
from tests.scenes import compared, scene_of


class Sparse:
    """Nearly every label is nearly sure to be 0; a few are open."""

    depth = 120

    def probabilities(self, prefix):
        one = 0.3 + 0.1 * sum(prefix) if len(prefix) % 40 == 15 else 0.002
        return [1 - one, one]


@pytest.mark.parametrize(
    "method", ["uniform-cost", "astar:h_nl:2", "greedy", "beam:2", "mc-best:9"]
)
def test_a_fold_stands_for_the_product_of_its_edges_and_keeps_every_fork(method):
    folded, whole = scene_of(Sparse(), method), scene_of(Sparse(), method, compact=False)
    nodes = folded["tree"]["nodes"]
    assert (len(nodes) < len(whole["tree"]["nodes"]) / 3, "Folded away" in folded["notice"]) == (
        True,
        True,
    )
    for node in nodes[1:]:
        prefix, above = unspell(node["prefix"]), unspell(nodes[node["edge"]["parent"]]["prefix"])
        levels = range(len(above), len(prefix))
        product = math.prod(Sparse().probabilities(prefix[:j])[prefix[j]] for j in levels)
        value, _, count = node["edge"]["label"].partition(" over ")
        assert (prefix[: len(above)], float(value)) == (above, pytest.approx(product, rel=0.006))
        assert count == (f"{len(levels)} edges" if len(levels) > 1 else "")
        assert folded["tree"]["levels"][node["level"]][0] == f"label {len(prefix)}"

    visited = {event.prefix for event in of_kind(record(Sparse(), method), "visited")}
    forks = {p[:-1] for p in visited if p and (*p[:-1], 1 - p[-1]) in visited}
    assert forks <= {unspell(node["prefix"]) for node in nodes}
    frames = {frame["step"]: frame for frame in whole["panes"][0]["frames"]}
    for frame in folded["panes"][0]["frames"]:
        same = ("clauses", "nodes", "evaluations", "frontierSize")
        assert [frame[key] for key in same] == [frames[frame["step"]][key] for key in same]
    assert "over" in svg(Still.at(folded, None))


def test_two_folded_searches_share_a_layout():
    scene = compared(Sparse(), "greedy", "uniform-cost")
    assert [len(Still.at(scene, step)) for step in scene["steps"]] == [2] * len(scene["steps"])


def test_a_deep_node_is_named_by_its_ones():
    labels = Labels(["x"] * 200, [[0, 1]] * 200)
    prefix = tuple(int(level in (1, 6, 99, 149)) for level in range(180))
    assert (labels.text(prefix), labels.text(prefix, 12)) == ("180[2,7,100,150]", "180[…150]")


@pytest.mark.parametrize("page", ["explore", "compare", "lab"])
def test_folding_can_be_asked_for_on_any_page(page):
    app = open_page(page, data="digit-segments", compact="1", method="astar:formula:0.9 * h_nl(1)")
    assert (app.segmented_control("compact").value, list(app.warning)) == ("Always", [])
