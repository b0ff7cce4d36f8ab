"""The Code tab's part of a scene, and who gets to see a plug-in's source."""

import html
import json
import pickle
import re

import pytest

import explorer
from core import LinearTree, TableTree, audit, h_nl
from core.errors import InputError, Quoting
from core.plugins import Plugins
from core.searching.prefixes import spell
from explorer.app import main
from explorer.host import internals
from explorer.host.limits import Limits
from explorer.host.workspace import Workspace
from explorer.lessons.slides import slides
from explorer.lessons.source import read_lesson
from explorer.scene.stepping import MOST_RUNS
from explorer.searches import AuditedSearch
from explorer.view import View
from explorer.widgets import player
from tests.core.test_stepping import TREE, greedy_way
from tests.explorer.test_pages import new_app, open_page, players
from tests.explorer.test_playground import press
from tests.explorer.test_public import PATIENT, warned
from tests.scenes import checked

DEEP = LinearTree([0.3] * 20, [[(-1) ** level * 0.4] * level for level in range(20)])
PLUGIN = """
from core import Method

def mine(tree, prefix):
    secret_name = 4242.5
    return max(tree.probabilities(prefix)) / 2

def broken(tree, prefix):
    return "secret_name" / 2

def wordy(tree, prefix):
    return None if "secret_name" else 1

class Stuck(Method):
    name = "stuck"
    def solve(self, run):
        return "secret_name" / 2
"""
SECRETS = ("secret_name", "4242")
MINE = "astar:function:mine"


def saved_scene(shown):
    page = html.unescape(explorer.show(shown)._repr_html_())
    content = re.search(r'<script[^>]* id="content"[^>]*>(.*?)</script>', page, re.DOTALL)
    return checked(json.loads(content[1])["scenes"][0])


def runs_of(scene):
    nodes = scene["tree"]["nodes"]
    return {nodes[int(at)]["prefix"]: run for at, run in scene["details"]["code"]["runs"].items()}


def edges_lit(scene, prefix):
    nodes = scene["tree"]["nodes"]
    lit = (step["edges"] for step in runs_of(scene)[prefix]["steps"] if step["edges"])
    return [sorted(nodes[at]["prefix"] for at in edges) for edges in lit]


def test_a_small_report_is_saved_with_every_run():
    scene = saved_scene(audit(TREE, greedy_way))
    code = scene["details"]["code"]
    assert sorted(runs_of(scene)) == ["", "0", "00", "01", "1", "10", "11"]
    assert edges_lit(scene, "1") == [["10", "11"], ["110", "111"]]
    [listing] = code["listings"]
    lines = dict(listing["lines"])
    reading = [step["line"][1] for step in runs_of(scene)["1"]["steps"] if step["edges"]]
    assert [lines[line].strip() for line in reading] == ["edges = tree.probabilities(prefix)"] * 2
    assert (scene["tree"]["nodes"][code["first"]]["prefix"], code["opens"]) == ("1", False)


def narrow_beam(tree, prefix):
    ways = [(1.0, prefix)]
    for _ in range(len(prefix), tree.depth):
        longer = []
        for product, end in ways:
            for value, edge in enumerate(tree.probabilities(end)):
                longer.append((product * edge, (*end, value)))
        longer.sort(reverse=True)
        ways = longer[:1]
    return ways[0][0]


def stops_early(tree, prefix):
    edges = tree.probabilities(prefix)
    best = 0.0
    for value in (1, 0):
        if edges[value] < 2 * best:
            break
        best = max(best, edges[value] * h_nl(tree, (*prefix, value), 1))
    return best


def one_child(tree, prefix):
    edges = tree.probabilities(prefix)
    child = (*prefix, edges.index(max(edges)))
    return max(edges) * h_nl(tree, child, 1)


@pytest.mark.parametrize(
    ("heuristic", "next_line", "red"),
    [
        (narrow_beam, "ways = longer[:1]", {"longer"}),
        (stops_early, "if edges[value] < 2 * best:", {"value"}),
        (one_child, "child = (*prefix, edges.index(max(edges)))", set()),
    ],
)
def test_a_run_parts_from_the_red_path_just_before_the_faulty_line(heuristic, next_line, red):
    scene = saved_scene(audit(TREE, heuristic))
    run = runs_of(scene)["1"]
    [listing] = scene["details"]["code"]["listings"]
    after = run["steps"][run["parting"][0] + 1]
    assert dict(listing["lines"])[after["line"][1]].strip() == next_line
    assert {name for name, *_, is_red in after["variables"] if is_red} == red


def long_run(tree, prefix):
    for _ in range(400):
        bound = h_nl(tree, (*prefix, 1), 1)
    return tree.probabilities(prefix)[1] * bound


@pytest.mark.parametrize(
    "heuristic",
    [
        lambda tree, prefix: max(tree.probabilities(prefix)),
        lambda tree, prefix: max(tree.probabilities(prefix)) / 2,
        lambda tree, prefix: h_nl(tree, prefix, 2) / 2,
        long_run,
        "greedy",
    ],
)
def test_no_parting_is_marked_unless_a_whole_run_passes_a_branch_by(heuristic):
    runs = runs_of(saved_scene(audit(TREE, heuristic)))
    assert runs["1"]["parting"] is None


def test_a_large_report_has_its_chief_flaw_and_any_node_that_is_explained():
    report = audit(DEEP, lambda tree, prefix: min(tree.probabilities(prefix)), max_nodes=300)
    scene = saved_scene(report)
    assert (scene["opening"] in runs_of(scene), len(runs_of(scene)) <= MOST_RUNS) == (True, True)
    node = (1, 1, 0) * 5
    assert node not in [check.prefix for check in (*report.checks, *report.unsolved)]
    scene = saved_scene(report.explain(node))
    assert (scene["opening"], scene["details"]["code"]["opens"]) == (spell(node), True)
    assert edges_lit(scene, spell(node)) == [[spell((*node, 0)), spell((*node, 1))]]


def test_a_pickled_explanation_prints_but_has_lost_its_tree():
    explanation = audit(TableTree({"": 0.6}), greedy_way).explain("")
    copy = pickle.loads(pickle.dumps(explanation))
    assert str(copy) == str(explanation)
    with pytest.raises(InputError, match="lost its tree"):
        explorer.show(copy)


def test_the_playground_shows_the_text_of_its_editor():
    code = "def heuristic(tree, prefix):\n    return min(tree.probabilities(prefix))"
    scene = press("audit", code)["scene"]
    [listing] = scene["details"]["code"]["listings"]
    assert [text for _, text in listing["lines"]] == code.splitlines()
    assert (len(runs_of(scene)), edges_lit(scene, "0")) == (7, [["00", "01"]])


@pytest.fixture
def owner(tmp_path, workspace_folder):
    (tmp_path / "mine.py").write_text(PLUGIN)
    return Workspace(Plugins([str(tmp_path / "mine.py")]), folder=workspace_folder)


@pytest.fixture(params=["local", "public"])
def guest(request, owner):
    if request.param == "local":
        return owner.for_guests()
    return Workspace(owner.plugins, limits=PATIENT)


def secrets_in(text):
    return tuple(secret for secret in SECRETS if secret in text)


def test_a_guest_gets_only_the_reads_on_screen_and_in_a_file(owner, guest, monkeypatch):
    files = []
    play_scene = player.play_scene

    def exporting(search, key, scene, exportable, *rest):
        files.append(exportable.html())
        play_scene(search, key, scene, exportable, *rest)

    monkeypatch.setattr(player, "play_scene", exporting)
    # The others come first, so that a shared cache would hand their scenes to the guest.
    visitors = [(owner, SECRETS), (Workspace(owner.plugins, limits=Limits()), SECRETS), (guest, ())]
    for workspace, expected in visitors:
        sent = players(open_page("lab", workspace, data="paper-tree", method=MINE))[0].proto.json
        assert (secrets_in(sent), secrets_in(files[-1])) == (expected, expected)
        assert edges_lit(json.loads(json.loads(sent)["scene"]), "1") == [["10", "11"]]


def test_nor_does_a_slide_or_a_scene_that_nobody_allowed(owner, guest, tmp_path):
    path = tmp_path / "lesson.md"
    path.write_text(f"# Mine\ngoal: See.\n\n## One\nshow: /lab?method={MINE}\ntab: Code\n\nLook.\n")
    view = View.of(data="paper-tree", method=MINE)
    problem = view.source.open(owner)
    for workspace, expected in ((owner, SECRETS), (guest, ())):
        lesson = slides(read_lesson(path, workspace), workspace, lambda *_: problem)
        assert secrets_in(json.dumps(lesson)) == expected
    assert secrets_in(json.dumps(AuditedSearch(view, problem, owner.catalogue).scene())) == ()


@pytest.mark.parametrize("method", ["astar:function:broken", "astar:function:wordy", "stuck"])
def test_an_error_quotes_its_line_only_to_the_owner(method, owner, guest):
    for workspace, is_quoted in ((owner, True), (guest, False)):
        app = new_app("from explorer.app.main import main\nmain('')", workspace)
        app.query_params.update(data="paper-tree", method=method)
        message = warned(app.run())
        assert ("of mine.py" in message, "secret_name" in message) == (True, is_quoted)


def test_on_a_server_work_for_no_known_visitor_quotes_nothing(owner, monkeypatch):
    monkeypatch.setattr(Quoting, "is_allowed", main._reader_sees_source)
    monkeypatch.setattr(internals, "is_serving", lambda: True)
    with pytest.raises(InputError, match=r"in line 9 of mine\.py: unsupported"):
        audit(TREE, owner.plugins.functions["broken"])
