"""What `show` takes, and what a figure can leave out, by the text of the files that it writes."""

import copy
import dataclasses
import pickle
import re
import xml.etree.ElementTree as ET

import pygraphviz
import pytest
from PIL import Image

from core import TableTree, Trace, audit, h_nl, record
from explorer import show
from explorer.cli.main import main
from tests.explorer.test_exports import saved, svg_texts
from tests.oracle import PAPER, random_oracle

TREE = TableTree(PAPER)
SUBJECTS = {
    "tree": lambda **options: show(TREE, **options),
    "trace": lambda **options: show(record(TREE), **options),
    "report": lambda **options: show(audit(TREE, "0.5 * h_nl(1)"), **options),
    "methods": lambda **options: show(TREE, versus="greedy", **options),
    "traces": lambda **options: show(record(TREE), versus=record(TREE, "greedy"), **options),
}


@pytest.fixture
def svg(tmp_path):
    return lambda player, **options: saved(player, tmp_path, ".svg", **options).read_text("utf-8")


def numbers(texts):
    return [text for text in texts if re.fullmatch(r"0\.\d+", text.strip())]


def root_area(figure):
    box = ET.fromstring(figure).find(".//{*}rect[@class='box']")
    return float(box.get("width")) * float(box.get("height"))


@pytest.mark.parametrize("subject", SUBJECTS)
def test_each_subject_can_be_saved_without_its_numbers(subject, svg, tmp_path):
    player = SUBJECTS[subject](hide="numbers")
    assert numbers(svg_texts(svg(player))) == []
    assert "0.216" in svg_texts(svg(player, hide=[]))
    graph = pygraphviz.AGraph(str(saved(player, tmp_path, ".dot")))
    assert numbers(svg_texts(graph.draw(format="svg", prog="dot"))) == []
    assert re.search(
        r'"hide":\["e","edges","g"', saved(player, tmp_path, ".html").read_text("utf-8")
    )
    if subject in ("methods", "traces"):
        with pytest.raises(ValueError, match="holds one search"):
            saved(player, tmp_path, ".json")
    else:
        assert Trace.load(saved(player, tmp_path, ".json")).method.startswith("astar")


def test_one_number_goes_and_the_others_stay(svg):
    # At node 0 of the paper's tree, h_l is 0.72 and h_nl is 0.48.
    whole, less = svg(show(TREE)), svg(show(TREE), hide=["h_l"])
    assert ("0.72" in svg_texts(whole), "0.72" in svg_texts(less)) == (True, False)
    assert set(re.findall(r'data-key="(\w+)"', less)) == {"g", "e", "h_nl"}
    assert root_area(less) < root_area(whole)


def test_a_hidden_title_or_legend_leaves_no_band(svg, tmp_path):
    player = show(TableTree({"": 0.6}), "greedy")
    heights = {}
    for hide in ("", "title", "title,legend"):
        texts = " ".join(svg_texts(svg(player, hide=hide)))
        assert ("Greedy" in texts, "answer" in texts) == (not hide, "legend" not in hide)
        with Image.open(saved(player, tmp_path, ".png", hide=hide)) as image:
            _, top, _, bottom = image.convert("L").point(lambda v: v < 250).getbbox()
            assert max(top, image.height - bottom) < 3 * 18
        with Image.open(saved(player, tmp_path, ".gif", hide=hide)) as image:
            heights[hide] = image.height
    assert heights[""] > heights["title"] > heights["title,legend"]
    assert "Greedy" not in saved(player, tmp_path, ".dot", hide="title").read_text("utf-8")


def test_the_command_hides_as_python_does(tmp_path, capsys):
    words = ["search", "paper-tree", "--out", str(out := tmp_path / "a.svg"), "--hide"]
    assert main([*words, "numbers,title", "--hide", "legend"]) == 0
    texts = svg_texts(out.read_text("utf-8"))
    assert [text for text in texts if not re.fullmatch(r"root|[01]+|label \d", text)] == []
    assert main([*words, "h_star"]) == 2
    assert "g, e, h_l, h_nl, edges, numbers, title, legend" in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(4))
def test_two_traces_give_the_picture_of_their_two_methods(seed, svg):
    tree = random_oracle(seed, depth=5, arities=[2, 3]).table_tree()
    for left, right in (("greedy", "astar:h_nl:1"), ("uniform-cost", "beam:1")):
        stored = show(record(tree, right), versus=record(tree, left))
        assert svg_texts(svg(stored)) == svg_texts(svg(show(tree, right, versus=left)))


def test_a_report_is_drawn_with_its_violations_and_is_otherwise_plain_data(svg):
    factor = 0.5
    report = audit(TREE, lambda tree, prefix: factor * h_nl(tree, prefix, 1), versus="h_l(2)")
    nodes = ET.fromstring(svg(show(report), hide="legend")).findall(".//*[@data-tint='violation']")
    names = {next(node.iterfind("{*}text")).text for node in nodes}
    assert names == {"".join(map(str, c.prefix)) or "root" for c in report.violations} != set()
    assert pickle.dumps(report) == pickle.dumps(dataclasses.replace(report))
    assert pickle.loads(pickle.dumps(report)) == report
    with pytest.raises(ValueError, match="lost its tree"):
        show(copy.deepcopy(report))
    factor = 1
    with pytest.raises(ValueError, match="no longer gives"):
        show(report)


@pytest.mark.parametrize(("heuristic", "tint"), [("h_nl(1)", "exact"), ("1", "loose")])
def test_a_report_is_drawn_where_all_below_a_node_is_ruled_out(heuristic, tint, svg):
    tree = TableTree({"": 0.6, "0": [0, 0], "1": 0.5}, normalised=False)
    nodes = ET.fromstring(svg(show(audit(tree, heuristic)))).findall(f".//*[@data-tint='{tint}']")
    assert "0" in [node.findtext("{*}text") for node in nodes]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: show(record(TREE), "astar:h_nl:2"), "method does not apply to a trace"),
        (lambda: show(record(TREE), seed=0), "seed does not apply"),
        (lambda: show(record(TREE), versus="greedy"), "second trace"),
        (lambda: show(TREE, versus=record(TREE)), "versus is a method"),
        (lambda: show(record(TREE), versus=record(TableTree({"": 0.6}))), "labels differ"),
        (lambda: show(record(TREE), versus=record(TableTree(PAPER | {"": 0.3}))), "differ at"),
        (lambda: SUBJECTS["report"](costs=True), "costs does not apply"),
        (lambda: SUBJECTS["report"](versus="greedy"), "versus does not apply"),
        (lambda: SUBJECTS["report"](hide=["h_l"]), "can hide g, e, h, h_star, edges"),
        (lambda: show(TREE, hide=True), "list of names"),
        (lambda: show(TREE).save("x.csv", hide=["g"]), "does not draw the tree"),
    ],
)
def test_what_does_not_apply_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
