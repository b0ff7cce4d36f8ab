"""What a scene says, against brute force and against the search's own result."""

import math
import random
from itertools import combinations, pairwise

import pytest

from core import TableTree, record, search
from core.catalogue import LINEUP
from core.searching.budget import Budget
from core.sources.kinds.data_set import DataSource
from core.study.measure import within_budget
from explorer.scene.layout import tidy
from explorer.scene.notation import Labels
from explorer.scene.numbers import probability, told_apart
from tests.oracle import APPROXIMATE, EXACT, PAPER, TRAP, of_kind, random_oracle
from tests.scenes import as_method, compared, row_scene, scene_of, sentence
from tests.sources import opened


def number(text):
    return float(text.replace("−", "-"))


def prefixes(scene):
    return [tuple(map(int, node["prefix"])) for node in scene["tree"]["nodes"]]


def states_at(scene, step):
    stories = zip(prefixes(scene), scene["panes"][0]["states"], strict=True)
    return {p: state for p, story in stories for at, state in story if at <= step}


def three_digits(value):
    return pytest.approx(float(value), rel=5.1e-3)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (1, "1"),
        (0.6 * 0.6, "0.36"),
        (0.1, "0.1"),
        (0.001, "0.001"),
        (0.21649, "0.216"),
        (0.50004, "0.500"),
        (0.99996, "1.00"),
        (0.099996, "0.100"),
        (0.000123456, "1.23e−4"),
        (1e-100, "1e−100"),
        (250, "250"),
        (12345, "1.23e4"),
    ],
)
def test_probabilities_are_written_with_three_honest_digits(value, text):
    assert probability(math.log(value) if value else -math.inf) == text


def test_probabilities_beyond_a_float_and_close_together():
    assert probability(-1000 * math.log(10) + math.log(2.345678)) == "2.35e−1000"
    assert told_apart(math.log(0.123441), math.log(0.123412)) == ("0.12344", "0.12341")
    assert told_apart(math.log(0.4 * 0.9), math.log(0.6 * 0.6)) == ("0.36", "0.36")


def test_nodes_are_named_by_the_labels_own_values():
    labels = Labels("abc", [[1], [0, 5, 8], ["no", "yes"]])
    assert labels.text((0, 2, 1)) == "18y"


def test_long_names_are_cut_unless_two_would_read_the_same():
    labels, tail = Labels("x" * 20, [[0, 1]] * 20), (0,) * 15 + (1,)
    assert labels.telling_apart([(0, *tail), (0,)]).node((0, *tail)) == "`…0000000000001`"
    assert labels.telling_apart([(0, *tail), (1, *tail)]).node((1, *tail)) == "`10000000000000001`"


@pytest.mark.parametrize("seed", range(20))
def test_tidy_keeps_order_and_distance_and_centres_parents(seed):
    chance, nodes = random.Random(seed), {()}
    for _ in range(60):
        parent = chance.choice(sorted(nodes))
        nodes |= {(*parent, value) for value in range(chance.randint(1, 3))}
    x = tidy(
        {p: p[:-1] for p in nodes},
        {n: n for n in range(62)},
        lambda prefix: 10 + len(prefix),
        gap=5,
    )
    for a, b in pairwise(sorted(nodes, key=lambda p: (len(p), p))):
        assert len(a) < len(b) or x[b] - x[a] >= 10 + len(a) + 5 - 1e-9
    for parent in nodes:
        if below := [x[p] for p in nodes if p and p[:-1] == parent]:
            assert x[parent] == pytest.approx((min(below) + max(below)) / 2)


@pytest.mark.parametrize("seed", range(12))
def test_every_number_and_verdict_under_every_method(seed):
    oracle = random_oracle(seed, depth=3 + seed % 3)
    tree = oracle.table_tree()
    for name in EXACT + APPROXIMATE:
        d = int(name[-1]) if name.startswith("astar:h") and name[-1].isdigit() else 2
        scene, result = scene_of(tree, name, d), search(tree, name)
        [pane] = scene["panes"]
        values = pane["values"]
        [used] = [key for key, _, in_use in pane["cells"] if in_use]
        for index, (prefix, node) in enumerate(
            zip(prefixes(scene), scene["tree"]["nodes"], strict=True)
        ):
            exact = {
                "g": oracle.g[prefix],
                "h_nl": oracle.h_nl(prefix, d),
                "h_l": oracle.h_l(prefix, 9 if name.endswith("all") else d),
            }
            if used != "h":
                exact["e"] = exact["g"] * (1 if used == "g" else exact[used])
            for key, value in exact.items():
                assert number(values[key][index]) == three_digits(value), (name, prefix, key)
            if prefix:
                edge = oracle.edges[prefix[:-1]][prefix[-1]]
                assert number(node["edge"]["label"]) == three_digits(edge)
        last = pane["frames"][-1]
        assert (last["nodes"], last["evaluations"]) == (result.nodes, result.evaluations)
        assert prefixes(scene)[pane["answer"]] == result.prefix
        assert pane["verdict"]["optimal"] == (oracle.g[result.prefix] == oracle.optimum)
        moments = {moment for _, moment in pane["pseudocode"]}
        assert {frame["moment"] for frame in pane["frames"]} <= moments


@pytest.mark.parametrize("name", ["astar:h_l:2", "uniform-cost", "beam:3", "exhaustive", "greedy"])
def test_the_head_of_the_queue_is_what_the_next_step_visits(name):
    scene = scene_of(random_oracle(7, depth=5, arities=[2, 3]).table_tree(), name)
    for before, after in pairwise(scene["panes"][0]["frames"]):
        assert before["frontier"][0] == after["current"]
        waiting = [p for p, state in states_at(scene, before["step"]).items() if state == "queued"]
        assert before["frontierSize"] == len(waiting)


def test_a_draw_is_a_step_and_owns_the_nodes_that_it_makes():
    scene = scene_of(PAPER, "mc-mode:5")
    draws = [event.prefix for event in of_kind(record(TableTree(PAPER), "mc-mode:5"), "sampled")]
    frames = scene["panes"][0]["frames"]
    assert [frame["nodes"] for frame in frames] == [0, 3, 6, 9, 12, 15]
    assert [prefixes(scene)[frame["current"]] for frame in frames[1:]] == draws
    assert [frames[0]["evaluations"], frames[1]["evaluations"]] == [0, 3]
    expanded = {p for p, state in states_at(scene, 1).items() if state == "expanded"}
    assert expanded == {draws[0][:level] for level in range(4)}


def test_a_sentence_gives_the_reason_with_its_numbers():
    frames = scene_of(PAPER, "astar:h_l:2")["panes"][0]["frames"]
    assert sentence(frames[3]) == (
        "Visited `0`, as it has the highest e in the queue (0.288, against 0.216 for `10`); "
        "created `01` (e = 0.192) and `00` (e = 0.072)."
    )
    greedy = scene_of(PAPER, "greedy")["panes"][0]["frames"]
    assert sentence(greedy[2]).endswith("pruned `10` as less likely.")
    assert sentence(greedy[3]).endswith("a tie goes to the smaller prefix.")
    tie = scene_of({"": 0.4, "0": 0.4, "1": 0.9}, "astar:h_nl:1")["panes"][0]["frames"]
    assert "level with `1`: the smaller prefix wins" in sentence(tie[2])
    assert "level with `1`: the deeper node wins" in sentence(tie[3])


@pytest.mark.parametrize(
    ("table", "name", "step", "words"),
    [
        (
            TRAP,
            "greedy",
            1,
            "The optimum is `010`, with 0.288. It was lost at step 1, which pruned `0`",
        ),
        (PAPER, "beam:2", 3, "pruned `10`"),
        (PAPER, "epsilon:0.25", 2, "pruned `10`"),
        (PAPER, "astar:formula:greedy", 4, "while `1` was still queued"),
        (TRAP, "mc-best:1", 1, "before it came up"),
    ],
)
def test_the_step_that_lost_the_optimum(table, name, step, words):
    verdict = scene_of(table, name)["panes"][0]["verdict"]
    assert (verdict["optimal"], verdict["lostAt"]) == (False, step)
    assert words in verdict["text"]


@pytest.mark.parametrize("name", ["uniform-cost", "astar:h_nl:2", "beam:9", "mc-best:99"])
@pytest.mark.parametrize("budget", [Budget(nodes=20), Budget(evaluations=20)])
def test_a_spent_budget_is_said_and_no_optimum_is_claimed(name, budget):
    fair = TableTree({f"{n:b}"[1:]: 0.5 + n / 1e4 for n in range(1, 256)})
    scene = scene_of(fair, name, budget=budget)
    [pane] = scene["panes"]
    result = search(fair, name, max_nodes=budget.nodes, max_evaluations=budget.evaluations)
    last = pane["frames"][-1]
    assert (last["nodes"], last["evaluations"]) == (result.nodes, result.evaluations)
    assert "left to spend" in sentence(last)
    assert pane["verdict"]["optimal"] is not True


def test_figures_2_3_and_5_behind_a_click():
    scene = scene_of(PAPER, "astar:h_nl:2")
    nodes = dict(zip(prefixes(scene), scene["details"]["lookahead"]["nodes"], strict=True))
    root_l, root_nl = nodes[()]["looks"]
    assert nodes[()]["edges"] == ["0.4", "0.6", "0.2", "0.8", "0.4", "0.6"]
    assert (root_l["product"], root_l["marks"]) == ("h_l^2 = 0.6 × 0.8 = 0.48", "nNnNnn")
    assert (root_nl["product"], root_nl["marks"]) == ("h_nl^2 = 0.6 × 0.6 = 0.36", "nNnnnN")
    child = nodes[(1,)]["looks"][1]
    assert (child["marks"], child["cost"]) == ("IinNnn", "2 new evaluations, 1 inherited.")
    assert "by looking" in scene["details"]["lookahead"]["heuristics"][0][2]


def test_figure_4():
    scene = compared(PAPER, "astar:h_l:2", "astar:h_nl:2")
    assert scene["jump"] == 3
    only = [pane["flags"].get("only", {}) for pane in scene["panes"]]
    assert [[prefixes(scene)[int(node)] for node in nodes] for nodes in only] == [[(0,)], []]
    assert compared(PAPER, "greedy", "beam:1")["jump"] is None


@pytest.mark.parametrize("data", ["yeast", "solar-flare", "digit-pixels"])
def test_real_rows_draw_without_overlap_and_as_the_search_counted(data):
    problem = opened(DataSource(data))
    row = problem.held_out[1]
    for method in within_budget(map(as_method, LINEUP), problem.tree(row), Budget(10_000))[0]:
        scene, result = row_scene(problem, row, method.name), search(problem.tree(row), method)
        last = scene["panes"][0]["frames"][-1]
        assert (last["nodes"], last["evaluations"]) == (result.nodes, result.evaluations)
        table = {
            title: [v for v, _ in cells] for title, cells in scene["details"]["answer"]["columns"]
        }
        assert table["Answer"] == list(map(str, result.labels))
        assert table["Truth"] == list(map(str, problem.data.Y[row]))
        for a, b in combinations(scene["tree"]["nodes"][:150], 2):
            assert a["level"] != b["level"] or abs(a["x"] - b["x"]) > a["width"]


def test_h_l_reads_two_nodes_a_level_under_logistic_regression():
    problem = opened(DataSource("yeast"))
    lookahead = row_scene(problem, 2, "greedy", 3)["details"]["lookahead"]
    marks = lookahead["nodes"][0]["looks"][0]["marks"]
    assert [len(level.replace("-", "")) for level in (marks[:2], marks[2:6], marks[6:])] == [
        2,
        4,
        4,
    ]


def test_of_a_search_too_large_to_draw_only_the_ends_are_laid_out(monkeypatch):
    monkeypatch.setattr("core.annotation.selection.MOST_DRAWN", 100)
    tree = random_oracle(1, depth=8, arities=[2]).table_tree()
    scene = scene_of(tree, "exhaustive")
    assert len(scene["tree"]["nodes"]) <= 100
    assert scene["partial"]
    assert scene["steps"] == [0, 511]
    assert [frame["step"] for frame in scene["panes"][0]["frames"]] == scene["steps"]
    assert prefixes(scene)[scene["panes"][0]["answer"]] == search(tree).prefix


def test_a_depth_too_dear_to_annotate_shows_dashes():
    scene = row_scene(opened(DataSource("digit-pixels")), 2, "greedy", 30)
    assert scene["panes"][0]["values"]["h_nl"][0] == "–"
    assert "not computed" in scene["notice"]


def test_the_answer_is_drawn_beside_the_truth():
    problem = opened(DataSource("digit-segments"))
    scene = row_scene(problem, 1, "greedy")
    pictures, marks = (
        dict(scene["details"]["answer"]["pictures"]),
        scene["tree"]["picture"]["marks"],
    )
    lit = {
        title: tuple(int(marks[number]["attributes"]["class"] == "ink") for number in numbers)
        for title, numbers in pictures.items()
    }
    assert lit["Truth"] == (0, 1, 1, 0, 0, 0, 0)  # a one
    assert lit["Answer"] == search(problem.tree(1), "greedy").labels
    assert [field["value"] for field in scene["row"]["fields"]] == list(problem.data.X[1])
    assert scene["badge"][1] == "Training row"
