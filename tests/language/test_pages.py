"""A language model on the pages, in the command and in exports. Most of it needs no extra."""

import json
import sys

import pytest

from core import LanguageTree, Trace, audit, search
from core.catalogue import KINDS
from core.errors import InputError
from core.language.recording import shipped
from core.language.tree import load_model
from explorer.cli.main import main
from explorer.exports.formats import FORMATS
from explorer.exports.still import Still
from explorer.host.workspace import Workspace
from explorer.scene.notation import joined, visible
from explorer.scene.scenes import stored_scene
from tests.explorer.test_pages import RIVALS, TIMES, open_page, players, show_part
from tests.language.conftest import save_tiny

SHOP = "I went to the shop and bought"


def scene_on(app):
    [player] = players(app)
    return json.loads(json.loads(player.proto.json or player.proto.mixed.json)["scene"])


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def test_a_beams_miss_is_shown_against_the_proven_best():
    scene = scene_on(open_page(data="next-words"))
    verdict, names = scene["panes"][0]["verdict"], {n["name"] for n in scene["tree"]["nodes"]}
    assert verdict["answer"] == "Answer `·a·pair·of·jeans` with probability 6.11e−4"
    assert verdict["text"].startswith("The optimum is `·a·copy·of·the`, with 0.00174.")
    assert {"·copy", "·jeans", "50,254 others"} <= names
    assert SHOP in scene["question"]


@pytest.mark.parametrize("page", ["explore", "compare"])
def test_at_every_step_the_children_on_screen_are_the_whole_vocabulary(page):
    scene = scene_on(open_page(page, data="next-words", method="uniform-cost", versus="beam:2"))
    nodes, checked = scene["tree"]["nodes"], 0
    for step in scene["steps"]:
        for still in Still.at(scene, step):
            shown = list(still.states)
            for group in (node for node in shown if nodes[node]["kind"] == "group"):
                parent = nodes[group]["edge"]["parent"]
                below = [node for node in shown[1:] if nodes[node]["edge"]["parent"] == parent]
                others = int(still.value(group, "name").split()[0].replace(",", ""))
                edges = [float(still.value(node, "edge").replace("−", "-")) for node in below]
                assert (others + len(below) - 1, sum(edges)) == (50_257, pytest.approx(1, abs=3e-3))
                checked += 1
    assert checked > 1_000


def test_a_beam_does_not_fill_up_with_what_top_k_has_cut():
    [pane] = scene_on(open_page(data="next-words", method="beam:3", top_k="2"))["panes"]
    assert "50,255 others below `root` are ruled out" in pane["frames"][1]["clauses"]
    assert search(LanguageTree(shipped(), SHOP, top_k=1), "beam:3").nodes == 5


def test_a_prompt_that_is_too_long_stays_in_its_box(tmp_path):
    save_tiny(tmp_path, 120)
    workspace = Workspace(language_model=load_model(tmp_path))
    app = open_page(workspace=workspace, data="language-model", prompt="b", tokens="1")
    app.text_input("prompt").set_value("b" * 4_001).run()
    assert "characters" in app.warning[0].value
    assert app.text_input("prompt").value == "b" * 4_001


def test_what_cannot_be_seen_is_spelt():
    assert visible(" a\n\t\u200b\xa0·é") == "·a\\n\\t\\u200b\\xa0\\xb7é"
    assert joined([" it", "\\xe2\\x80", "\\x99", "s", "\\xe2\\x80"]) == " it’s\\xe2\\x80"


def test_where_h_nl_is_unaffordable_the_page_offers_what_is_not():
    app = open_page(data="next-words", method="astar:h_nl:2")
    assert "50\\,258 evaluations" in app.warning[0].value
    press(app, "Use Uniform")
    assert scene_on(app)["panes"][0]["verdict"]["headline"] == "proven optimum"


def test_the_settings_reshape_the_tree_before_any_draw():
    own = {" a": 0.376, " the": 0.0819}
    scene = scene_on(open_page(data="next-words", method="beam:2", top_k="2", temperature="0.5"))
    edges = {n["name"]: n["edge"]["label"] for n in scene["tree"]["nodes"] if n["level"] == 1}
    assert scene["given"] == "Given: temperature 0.5; top-k 2."
    assert edges.pop("50,255 others") == "0"
    for token, share in own.items():
        expected = share**2 / sum(each**2 for each in own.values())
        assert float(edges[visible(token)]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("top_k", [None, 5])
def test_the_recording_answers_rightly_or_says_what_it_lacks(top_k):
    tree, answered = LanguageTree(shipped(), SHOP, top_k=top_k), set()
    best = search(tree, "uniform-cost")
    for method in [*(kind.default for kind in KINDS), "beam:10", "beam:40"]:
        try:
            result = search(tree, method, max_nodes=400, max_evaluations=400)
        except InputError as error:
            assert "recorded" in str(error) or "budget" in str(error)  # noqa: PT017
        else:
            answered.add(method)
            assert result.log_probability == pytest.approx(sum(tree.log_path(result.prefix)))
            assert result.prefix == best.prefix or not result.proven_optimal
    assert {"greedy", "beam:2", "uniform-cost", "mc-mode:20" if top_k else "beam:10"} <= answered
    assert ("beam:40" in answered) == bool(top_k)  # only what top-k leaves is recorded whole


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"data": "language-model"}, "language"),
        ({"data": "next-words", "prompt": "Mine"}, "recorded prompts"),
        ({"data": "next-words", "temperature": "0"}, "Greedy search"),
        ({"data": "next-words", "top_k": "0"}, "from 1 up"),
        ({"data": "next-words", "top_p": "nan"}, "is from 0 to 1"),
        ({"data": "next-words", "tokens": "5000"}, "tokens is from 1 to 100"),
    ],
)
def test_a_link_that_cannot_be_served_says_why(query, cause):
    app = open_page(method="greedy", model="distilbert/distilgpt2", **query)
    assert any(cause in warning.value for warning in app.warning)


@pytest.mark.parametrize("page", ["compare", "lab", "chains", "data", "experiments"])
def test_every_page_takes_a_visitor_who_comes_from_a_text(page):
    app = open_page(page, data="next-words", method="greedy", versus="beam:2")
    assert not app.warning
    assert len(players(app)) == (page in ("compare", "lab"))


def test_without_the_extra_the_command_says_what_to_install(monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "core.language.model", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert main(["--model"]) == main(["search", "language-model"]) == 2
    assert capsys.readouterr().err.count('pip install ".[language]"') == 2


def test_every_export_names_the_tokens(tmp_path, capsys):
    words = ["search", "next-words", "--prompt", "and they lived happily ever", "--tokens", "6"]
    for ending in FORMATS:
        assert main([*words, "--method", "beam:2", "--out", str(tmp_path / f"run{ending}")]) == 0
    for ending in (".svg", ".dot", ".csv", ".tex", ".tikz"):
        text = (tmp_path / f"run{ending}").read_text(encoding="utf-8")
        assert "·after" in text.replace(r"$\cdot$", "·")
    verdict = stored_scene(Trace.load(tmp_path / "run.json"))["panes"][0]["verdict"]
    assert "`·after.<|endoftext|>`, with 0.0115" in verdict["text"]
    assert main(["audit", "next-words", "--heuristic", "1"]) == 0
    assert "certified" in capsys.readouterr().out


def test_the_lab_certifies_the_recordings_answer_and_blames_a_guess():
    app = open_page("lab", data="next-words")
    scene = scene_on(app)
    assert (scene["badge"], list(app.warning)) == ([True, "The answer is certified"], [])
    assert "`·a·copy·of·the`" in scene["panes"][0]["verdict"]["answer"]
    standings = {node["standing"] for node in scene["details"]["audit"]["nodes"]}
    assert "Proven by its reads." in standings
    assert not show_part(app, RIVALS).warning
    guess = scene_on(open_page("lab", data="next-words", method="astar:formula:0.5"))
    assert (guess["badge"][1], guess["opening"]) == ("Right by luck", "")


@pytest.mark.parametrize(
    ("formula", "cause"), [("greedy", "than was recorded"), ("h_nl(2)", "evaluations for a single")]
)
def test_the_lab_says_why_a_heuristic_does_not_suit_the_recording(formula, cause):
    app = open_page("lab", data="next-words", method=f"astar:formula:{formula}")
    assert cause in app.warning[0].value


def test_a_typed_prompt_is_searched_ranked_and_timed(tmp_path):
    save_tiny(tmp_path, 120)
    workspace = Workspace(language_model=load_model(tmp_path))
    app = open_page(workspace=workspace, data="language-model", method="uniform-cost", tokens="2")
    app.text_input("prompt").set_value("b c ").run()
    best = search(LanguageTree(tmp_path, "b c ", 2), "uniform-cost")
    assert visible("".join(best.labels)) in scene_on(app)["panes"][0]["verdict"]["answer"]
    assert "ends in a space" in app.warning[0].value
    assert app.query_params["prompt"] == "b c "
    press(app, "Rank them")
    assert any(visible("".join(best.labels)) in part.proto.body for part in app.get("html"))
    charts = len(show_part(app, TIMES).get("plotly_chart"))
    press(app, "Time this search")
    assert len(app.get("plotly_chart")) == charts + 1


def test_an_audit_from_python_keeps_to_the_nodes_that_a_recording_has():
    tree = LanguageTree(shipped(), SHOP)
    report = audit(tree, "h_nl(1)")
    assert report.certified
    assert report.result.prefix == search(tree, "uniform-cost").prefix
