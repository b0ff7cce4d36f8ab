"""Lessons, costs, and probability as area."""

import math
import re
from pathlib import Path

import pytest

from core import TableTree
from core.searching.prefixes import unspell
from explorer.lessons.source import lesson_files
from explorer.scene.scale import COSTS
from tests.explorer.test_pages import open_page
from tests.oracle import APPROXIMATE, EXACT, PAPER, random_oracle
from tests.scenes import lesson_in, scene_of

EXAMPLE = re.search(
    "```markdown\n(.*?)```",
    (Path(__file__).parents[2] / "docs/reference/lessons.md").read_text(encoding="utf-8"),
    re.DOTALL,
)[1]


def built(tmp_path, text):
    (path := tmp_path / "mine.md").write_text(text, encoding="utf-8")
    return lesson_in(path)


@pytest.mark.parametrize("name", lesson_files(None))
def test_each_lesson_has_a_change_and_a_question_and_its_nodes_are_drawn(name):
    lesson = lesson_in(lesson_files(None)[name])
    assert sum(len(slide["variants"]) > 1 for slide in lesson["slides"]) >= 1
    options = [option for slide in lesson["slides"] for option in slide["variants"][0]["options"]]
    assert options
    assert all(option["reason"] for option in options)
    for slide in lesson["slides"]:
        texts = [variant["text"] for variant in slide["variants"]]
        assert len(set(texts)) == len(texts), "each choice must make a difference"
        assert not re.search(r"\{\w\w|\{\w ", "".join(texts))
        nodes = lesson["scenes"][slide["variants"][0]["scene"]]["tree"]["nodes"]
        assert slide["node"] in (None, *(node["prefix"] for node in nodes))
    assert not open_page("lessons", lesson=name).warning


def test_the_manuals_example_gets_the_slides_numbers(tmp_path):
    first, change, question = built(tmp_path, EXAMPLE)["slides"]
    assert first["variants"][0]["text"] == "It answers `101` with 0.252; the optimum is `010`."
    assert [(v["title"], v["text"][:20]) for v in change["variants"]] == [
        ("narrow", "This beam visits 4 n"),
        ("wide", "This beam visits 7 n"),
    ]
    assert (
        question["variants"][0]["options"][1]["reason"] == "Its best leaf has only 0.5 of its 0.18."
    )
    assert list(lesson_files(tmp_path))[-1] == "mine"


@pytest.mark.parametrize("link", ["/?", "/?costs=1", "/compare?costs=1", "/lab?costs=1"])
def test_a_probability_is_one_on_every_scale_and_a_nodes_numbers_are_those_drawn(link, tmp_path):
    facts = "{probability} {probability greedy} {best} {cost} {g 10} {edge 10} {h 1} {e 1}"
    text = f"# A\ngoal: B\n## C\nshow: {link}\n{facts} {{h_l 1}} {{h_nl 1}} {{h_star 1}}"
    [slide] = built(tmp_path, text)["slides"]
    of_nodes = [0.6 * 0.4, 0.4, 0.36, 0.216, 0.6 * 0.9, 0.36, 0.36]
    if link in ("/?costs=1", "/compare?costs=1"):
        of_nodes = [-math.log(number) for number in of_nodes]
    expected = [0.216, 0.18, 0.216, -math.log(0.216), *of_nodes]
    assert list(map(float, slide["variants"][0]["text"].split())) == pytest.approx(expected, 0.005)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{answer}", "{anser}", "line 4: There is no fact {anser}"),
        ("show: /", "show: //[", "line 4: show: is no link"),
        ("{g 0}", "{g 7}", "line 15: The tree has no node 7"),
        ("beam:2", "beem:2", "line 10: .*Did you mean"),
        ("show: /?", "show: /nowhere?", "line 4: A slide needs show"),
        ("&step=1", "&stp=1", "no parameter stp"),
        ("until: end", "until: later", "not 'later'"),
        ("[x]", "[ ]", "needs a right answer"),
        ("goal: ", "", "line 2: Text belongs to a slide"),
        ("until: end", "hide: x", "hide takes"),
    ],
)
def test_a_mistake_in_a_lesson_is_reported_with_its_line(old, new, cause, tmp_path):
    with pytest.raises(ValueError, match=rf"mine\.md.*{cause}".replace("{", r"\{")):
        built(tmp_path, EXAMPLE.replace(old, new))


def test_a_link_to_no_lesson_falls_back_with_a_notice():
    assert "no lesson" in open_page("lessons", lesson="../../README").warning[0].value


@pytest.mark.parametrize("method", ["astar:h_nl:2", "uniform-cost", "epsilon:0.25", "mc-best:4"])
def test_costs_are_minus_the_logarithms_and_nothing_speaks_of_products(method):
    plain, costs = (
        scene_of(TableTree(PAPER), method),
        scene_of(TableTree(PAPER), method, scale=COSTS),
    )
    for key, values in plain["panes"][0]["values"].items():
        expected = [-math.log(float(value)) for value in values]
        assert list(map(float, costs["panes"][0]["values"][key])) == pytest.approx(expected, 0.006)
    assert not re.search(r"highest|×|g · h|\be = |g > ε|g ≤ ε", str(costs))


@pytest.mark.parametrize("method", EXACT[:4] + APPROXIMATE)
@pytest.mark.parametrize("seed", range(4))
def test_the_areas_tile_the_whole_and_the_bound_never_undercuts_the_optimum(method, seed):
    oracle = random_oracle(seed, depth=4)
    scene = scene_of(oracle.table_tree(), method)
    area = scene["details"]["area"]
    for node, (left, width, _) in zip(scene["tree"]["nodes"], area["blocks"], strict=True):
        prefix = unspell(node["prefix"])
        before = sum(oracle.g[leaf] for leaf in oracle.leaves if leaf[: len(prefix)] < prefix)
        assert (left, width) == pytest.approx((before, oracle.g[prefix]), abs=1e-6)
    bounds = [float(bound[0]) for _, bound, _ in area["frames"]]
    assert bounds == sorted(bounds, reverse=True)
    assert bounds[-1] >= oracle.optimum * 0.995
    assert method not in EXACT or bounds[-1] == float(area["answer"][0])
    for frame in area["frames"]:
        shares = [float(share.split()[-1].rstrip("%")) for share in frame[0]]
        assert sum(shares) == pytest.approx(100, abs=0.3)


def test_a_queued_leaf_rules_out_what_ranks_below_it():
    frames = scene_of(TableTree(PAPER), "astar:h_nl:2")["details"]["area"]["frames"]
    assert [frame[0] for frame in frames[2:]] == [
        ["0%", "100%", "0%"],
        ["0%", "21.6%", "78.4%"],
        ["21.6%", "0%", "78.4%"],
    ]
