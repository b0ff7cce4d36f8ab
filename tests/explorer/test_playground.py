"""The worker's Python, natively. `tests/browser/test_site.py` runs it in a browser."""

import json
import math

import pytest

import core
from core import audit, search
from core.searching.prefixes import spell
from core.searching.tree_text import parse_tree
from explorer.course.site import openings
from explorer.course.site.examples import examples
from explorer.course.site.worker.messages import MOST_PRINTED, answer

TREE = "0.6_0.8_0.6_0.9_0.6_0.9_0.5"
HEAD = "def heuristic(tree, prefix):\n"
METHOD = "class Mine(Method):\n    def solve(self, run):\n        run.visit(run.root)\n"


def press(action, code, kind="astar", values=None, tree=TREE):
    printed = []
    request = {"action": action, "tree": tree, "code": code, "kind": kind, "values": values or {}}
    answered = json.loads(answer("playground", json.dumps(request), printed.append))
    return answered.get("reply", answered) | {"printed": "".join(printed)}


def violations(reply):
    return [violation["prefix"] for violation in reply["violations"]]


@pytest.mark.parametrize(
    ("code", "same"),
    [
        *zip(
            [e["code"] for e in examples()],
            ["h_nl(1)", "greedy", "0.9*h_nl(2)", "h_nl(2)"],
            strict=True,
        ),
        ("  greedy  # indented\r\n", "greedy"),
        ("lambda tree, prefix: 0.5", "0.5"),
        ("def mine(t, p):\n\treturn 0.9 * h_nl(t, p, 2)", "0.9 * h_nl(2)"),
        ("def h(t, p): return helper(t, p) / 2\ndef helper(t, p): return 1", "0.5"),
    ],
)
def test_code_gives_what_the_same_formula_gives_natively(code, same):
    report = audit(parse_tree(TREE), same)
    assert violations(press("audit", code)) == [spell(c.prefix) for c in report.violations]
    result = report.result
    told = f"`{spell(result.prefix)}` with {result.probability:.3g}, after visiting {result.nodes} "
    assert told in press("search", code)["summary"]


def test_every_method_on_offer_searches():
    for kind in openings.playground()["methods"]:
        values = {p["label"]: p["default"] for p in kind["parameters"]}
        name = ":".join([kind["key"], *values.values(), *["h_l:2"] * kind["usesCode"]])
        result, reply = (
            search(parse_tree(TREE), name),
            press("search", "h_l(2)", kind["key"], values),
        )
        assert f"`{spell(result.prefix)}`" in reply["summary"], name
        assert f"visiting {result.nodes} " in reply["summary"], name
        assert bool(reply["notes"]) != kind["usesCode"]
    assert "Width B must be" in press("search", "", "beam", {"Width B": "0"})["error"]


def test_the_opening_is_what_the_first_press_gives():
    offers = openings.playground()
    assert offers["presets"][0]["tree"] == TREE
    pressed = press("search", offers["examples"][0]["code"])
    assert pressed["scene"] == json.loads(json.dumps(offers["opening"]["scene"]))


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        (HEAD + "    return (1\n", 2, "Line 2 is not Python"),
        (HEAD + "return 1\n", 2, "indented block"),
        ("x = 1\nreturn x\n", 2, "outside function"),
        (HEAD + "    x = 0\n    return 1 / x\n", 3, "Your heuristic raised ZeroDivisionError"),
        (HEAD + "    if prefix:\n        return 'a'\n    return 1\n", 3, "gave 'a' at node"),
        (HEAD + "    x = 1\n", 2, "gave None"),
        (HEAD + "    return heuristic(tree, prefix)\n", 2, "RecursionError"),
        (HEAD + "    return tree.probabilities((1, 1, 1))[0]\n", 2, "111"),
        (HEAD + "    raise KeyboardInterrupt\n", 2, "KeyboardInterrupt"),
        ("def inner():\n    return nothing\n" + HEAD + "    return inner()\n", 2, "NameError"),
        ("x = 1\nimport no_such_thing\n", 2, "There is no module no_such_thing"),
        ("x = 1\nraise SystemExit\n", 2, "SystemExit"),
        ("\ndef heuristic(prefix):\n    return 1\n", 2, "two arguments"),
        ("# a formula\nh_nl(2) ^ 2", 2, "a power is written **"),
        ("# a formula\n1 / level", 2, "no value at the root"),
        ("", None, "no heuristic"),
        ("print('hello')", None, "no heuristic"),
        (METHOD + "        return run.rot\n", 4, "A run has root, visit"),
        (HEAD + "    return tree.children(prefix)\n", 2, "A tree has depth, probabilities"),
        (METHOD + "        run.visit(run.queue().pop())\n", 4, "an empty queue"),
        (METHOD + "        return run.finish(run.root)\n", 4, "In line 4"),
        (METHOD, 2, "run.finish(leaf)"),
        ("\nclass Mine(Method):\n    pass\n" + HEAD + "    return 1\n", 2, "def solve"),
    ],
)
def test_an_error_points_at_its_line(code, line, words):
    failed = press("search", code)
    assert (failed["line"], words in failed["error"]) == (line, True), failed["error"]


def test_a_choice_between_functions_is_told():
    reply = press("audit", "def one(t, p): return 0\ndef two(t, p): return 1")
    assert (violations(reply), reply["notes"]) == (
        [],
        ["Of your 2 functions, the last was used: two."],
    )


def test_an_audit_asks_once_at_each_node_and_still_counts_evaluations():
    reply = press("audit", HEAD + "    print(prefix)\n    return h_nl(tree, prefix, 2)")
    assert len(set(lines := reply["printed"].splitlines())) == len(lines) == 7
    frames = [it["scene"]["panes"][0]["frames"] for it in (reply, press("audit", "h_nl(2)"))]
    assert frames[0] == frames[1]


def test_the_search_that_is_played_is_the_one_that_was_audited():
    code = "from random import SystemRandom\n" + HEAD + "    return SystemRandom().random()"
    for _ in range(10):
        scene = press("audit", code)["scene"]
        [pane] = scene["panes"]
        assert (pane["verdict"]["optimal"] is False) == ("changed the answer" in scene["badge"][1])


@pytest.mark.parametrize("memo", ["", "from functools import cache\n@cache\n"])
def test_a_lucky_heuristic_fails_on_its_counterexample(memo):
    code = memo + HEAD + "    return max(tree.probabilities(prefix)) ** (tree.depth - len(prefix))"
    reply = press("audit", code)
    assert (reply["summary"], set(reply["counterexamples"])) == ("Right by luck.", {"", "0", "1"})
    for node, tree in reply["counterexamples"].items():
        assert node in violations(press("audit", code, tree=tree))


def test_printing_is_bounded():
    printed = press("search", "for n in range(99_999):\n    print(n)")["printed"]
    assert printed.startswith("0\n1\n")
    assert printed[MOST_PRINTED:] == "\n… Only the first 10,000 characters are shown."


def test_a_run_leaves_nothing_behind():
    drawing = "import random\n" + HEAD + "    return random.random()"
    before, root = press("audit", drawing), math.sqrt
    meddling = (
        "import builtins, core, math\nleft = builtins.left = 1\nmath.sqrt = core.h_nl = None\n"
        "core.Run.visit = None\ncore.Method.extra = 1\n"
    )
    assert "error" in press("search", meddling + HEAD + "    return 1")
    assert (math.sqrt, callable(core.h_nl), hasattr(core.Method, "extra")) == (root, True, False)
    assert "NameError" in press("search", HEAD + "    return left")["error"]
    assert press("audit", drawing) == before
