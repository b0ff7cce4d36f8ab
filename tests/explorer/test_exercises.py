"""The two exercises, through the one function that their page calls."""

import json
import math
import random
import re

import pytest

from core import Method, audit, search
from core.catalogue import KINDS, Catalogue
from core.errors import InputError
from core.searching.tree_text import parse_tree
from core.sources.fair_trees import random_tree
from explorer.course.algorithm import Exercise
from explorer.course.breaking import PUZZLES, START
from explorer.course.exercises import BREAKING, METHODS, reply
from explorer.course.instructions import instructions
from explorer.scene.numbers import probability

CATALOGUE = Catalogue()
# Seed 3 is 0.4 at the root; 0.55 and 0.1 below that; then 0.4, 0.6, 0.9 and 0.4. Worked by hand:
A_STAR = {
    **{"g 0": "0.6", "h 0": "0.33", "e 0": "0.198", "g 1": "0.4", "h 1": "0.81", "e 1": "0.324"},
    "visit 2": "1",
    **{"g 10": "0.36", "h 10": "0.9", "e 10": "0.324", "g 11": "0.04", "h 11": "0.6"},
    **{"e 11": "0.024", "visit 3": "10", "g 100": "0.036", "g 101": "0.324", "visit 4": "101"},
    **{"visit 5": "stop", "answer": "101"},
}


def exercise(method, seed=3):
    return Exercise(CATALOGUE.method(method), seed)


def ask(**request):
    return json.loads(json.dumps(reply(request, CATALOGUE)))


def test_the_questions_are_those_of_the_search_worked_by_hand():
    questions = exercise("astar:h_nl:2").questions
    assert [(question.key, question.right) for question in questions] == list(A_STAR.items())


@pytest.mark.parametrize(
    ("method", "seed", "key", "typed", "cause"),
    [
        ("astar:h_nl:2", 3, "visit 2", "0", "went by g instead of e"),
        ("astar:h_nl:2", 3, "visit 4", "stop", "stopped on creating a leaf"),
        ("uniform-cost", 3, "visit 5", "101", "stopped on creating a leaf"),
        ("uniform-cost", 3, "visit 3", "01", "only at the new nodes"),
        ("uniform-cost", 3, "visit 2", "1", "lowest g"),
        ("uniform-cost", 3, "visit 3", "0", "visited already"),
        ("uniform-cost", 3, "visit 2", "101", "its parent comes first"),
        ("uniform-cost", 3, "visit 7", "00", "stops as soon as"),
        ("uniform-cost", 3, "visit 2", "12", "no such node"),
        ("greedy", 3, "visit 3", "1", "`1` was pruned."),
        ("ida:h_nl:1", 3, "visit 2", "1", "was pruned as e < the threshold"),
        ("weighted:2:h_nl:1", 3, "e 1", "0.13", "raised g to the power too"),
        ("beam:2", 3, "visit 3", "01", "a level too soon"),
        ("beam:2", 3, "visit 7", "stop", "goes on after a leaf"),
        ("beam:2", 3, "answer", "011", "highest g"),
        ("discrepancy:1", 3, "visit 3", "1", "newest nodes first"),
        ("astar:h_nl:2", 3, "g 10", "1.3", "added instead of multiplying"),
        ("astar:h_nl:2", 3, "h 1", "1.8", "added instead of multiplying"),
        ("astar:h_nl:2", 3, "e 1", "1.21", "added instead of multiplying"),
        ("astar:h_nl:2", 3, "h 1", "0.9", "one level ahead instead of two"),
        ("astar:h_nl:1", 3, "h 1", "0.81", "two levels ahead instead of one"),
        ("astar:h_nl:2", 0, "h 0", "0.54", "as h_l does"),
        ("astar:h_l:2", 0, "h 0", "0.42", "likelier edge each time"),
        ("astar:h_nl:2", 3, "g 10", "0.9", "last edge alone"),
        ("astar:h_nl:2", 3, "g 10", "0.04", "other child"),
        ("astar:h_nl:2", 3, "e 1", "0.32", "rounded too far"),
        ("weighted:2:h_nl:1", 3, "e 1", "0.36", "left out the weight"),
        ("astar:h_nl:2", 3, "e 1", "much", "not a number"),
    ],
)
def test_a_mistake_gets_its_cause_and_spoils_no_other_answer(method, seed, key, typed, cause):
    set_work = exercise(method, seed)
    answers = {question.key: question.right for question in set_work.questions} | {key: typed}
    [wrong] = [one for one in set_work.judge(answers) if not one.right]
    assert wrong.question.key == key
    assert cause in wrong.text


def test_no_cause_is_made_up():
    [wrong] = [j for j in exercise("astar:h_nl:2").judge(A_STAR | {"e 1": "0.777"}) if not j.right]
    assert wrong.text == "e at `1` is 0.4 × 0.81 = 0.324, not 0.777."


def test_the_second_best_of_a_beam_is_not_called_the_lowest():
    judged = exercise("beam:2", 1001).judge({"visit 4": "10"})
    assert [one.text for one in judged if one.typed] == ["Step 4 visits `00`, not `10`."]


def test_a_number_is_written_one_way_throughout():
    set_work = exercise("ida:h_nl:2", 1001)
    answers = {question.key: question.right for question in set_work.questions}
    [pane] = ask(method="ida:h_nl:2", seed=1001, answers=answers)["scene"]["panes"]
    frames = json.dumps([pane["frames"], pane["values"]])
    assert set(re.findall(r"0\.28\d*", frames)) == {"0.2835"}
    assert {probability(math.log(0.2835) + error) for error in (-1e-15, 0, 1e-15)} == {"0.284"}


def test_the_legend_has_the_weight():
    assert ask(method="weighted:2:h_nl:1")["scene"]["formula"] == "g × h^2"


@pytest.mark.parametrize("typed", ["0.324", ".324", "0,324", " 0.3240 ", "32.4%", "32,4 %"])
def test_a_number_may_be_typed_in_any_usual_way(typed):
    assert all(one.right for one in exercise("astar:h_nl:2").judge(A_STAR | {"e 1": typed}))


@pytest.mark.parametrize("method", sorted({*METHODS, *(kind.default for kind in KINDS)}))
def test_every_deterministic_method_can_be_worked_with_nothing_given_away(method):
    if method.startswith("mc"):
        with pytest.raises(InputError, match="goes by chance"):
            ask(method=method)
        return
    set_work, answers = exercise(method, 11), {}
    right = {question.key: question.right for question in set_work.questions}
    for question in (q for q in set_work.questions if q.factors):
        assert math.prod(question.factors) == pytest.approx(question.value)
    while turn := (shown := ask(method=method, seed=11, answers=answers))["working"]["turn"]:
        [pane], nodes = shown["scene"]["panes"], shown["scene"]["tree"]["nodes"]
        for symbol, texts in pane["values"].items():
            for node, text in zip(nodes[1:], texts[1:], strict=True):
                assert text in ("", "?") or answers[f"{symbol} {node['prefix']}"] == text
        assert all(at <= shown["step"] for states in pane["states"] for at, _ in states)
        assert [shown["step"], "pruned"] not in sum(pane["states"], [])  # noqa: RUF017
        keys = [key for _, fields in turn["rows"] for _, key in fields] or [turn["key"]]
        assert turn["rows"] or right[turn["key"]] in dict(turn["choices"])
        assert turn["rows"] or right[turn["key"]] in [*turn["clickable"].values(), "stop"]
        answers |= {key: right[key] for key in keys}
    assert (shown["working"]["points"], shown["working"]["feedback"]) == (len(right), [])
    assert json.loads(shown["working"]["file"])["answers"] == right
    assert right["answer"] == "".join(map(str, search(set_work.tree, method).prefix))


def test_after_a_mistake_it_goes_on_from_the_right_state():
    first = dict(list(A_STAR.items())[:7]) | {"visit 2": "0"}
    working = ask(seed=3, answers=first)["working"]
    assert [node for node, _ in working["turn"]["rows"]] == ["10", "11"]
    assert (working["points"], working["asked"]) == (6, 7)


def test_a_slip_of_the_finger_is_asked_again_and_a_blank_is_wrong():
    first = dict(list(A_STAR.items())[:6])
    with pytest.raises(InputError, match="For h at 1, give a number"):
        ask(seed=3, answers=first | {"h 1": "0..81"})
    [(right, text)] = ask(seed=3, answers=first | {"h 1": ""})["working"]["feedback"]
    assert (right, text) == (False, "h at `1` is 0.9 × 0.9 = 0.81; this was left blank.")


class Leftmost(Method):
    pseudocode = ("go left", "stop at a leaf")

    def pick(self, children, run):
        return children[0]

    def solve(self, run):
        run.visit(node := run.root)
        while not run.is_leaf(node):
            run.visit(node := self.pick(run.expand(node), run))
        return run.finish(node)


class Dice(Leftmost):
    def pick(self, children, run):
        return random.Random(run.seed + len(children[0].prefix)).choice(children)


def test_a_method_of_ones_own_can_be_set_unless_it_goes_by_chance():
    visits = [q.right for q in Exercise(Leftmost(), 3).questions if q.kind == "visit"]
    assert visits == ["0", "00", "000", "stop"]
    assert instructions(Leftmost(), random_tree(0))[0] == "The method: go left; stop at a leaf."
    with pytest.raises(InputError, match="goes by chance"):
        Exercise(Dice(), 3)


@pytest.mark.parametrize("method", PUZZLES)
def test_each_heuristic_starts_unbroken_and_its_solution_breaks_it(method):
    start = ask(lesson=BREAKING, method=method)["breaking"]
    solved = ask(lesson=BREAKING, method=method, tree=start["solution"])["breaking"]
    assert (start["tree"], start["broken"], solved["broken"]) == (START, False, True)
    tree = parse_tree(solved["tree"])
    assert search(tree, method).probability < search(tree, "exhaustive").probability - 0.005


def test_a_violation_alone_or_a_tie_does_not_count_as_broken():
    tree = "0.8_1_0.5_0.5_1_0.5_0.5"  # 011 and 100 both have 0.2
    assert audit(parse_tree(tree), "0.5 ** remaining").violations
    state = ask(lesson=BREAKING, method="astar:formula:0.5 ** remaining", tree=tree)["breaking"]
    assert not state["broken"]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"lesson": "other"}, "lesson is one of"),
        ({"method": "gredy"}, "Did you mean 'greedy'"),
        ({"seed": "-1"}, "seed is a whole number"),
        ({"seed": "9" * 20}, "seed is a whole number"),
        ({"answers": []}, "cannot be read"),
        ({"answers": {"g 0": None}}, "must be a text"),
        ({"student": "x" * 1000}, "at most 300"),
        ({"lesson": BREAKING, "method": "greedy"}, r"needs A\*"),
        ({"lesson": BREAKING, "tree": "0.5"}, "three labels"),
        ({"lesson": BREAKING, "tree": START.replace("0.8", "8")}, "not from 0 to 1"),
    ],
)
def test_a_bad_request_is_told_why(request_, message):
    with pytest.raises(InputError, match=message):
        ask(**request_)


def test_a_node_that_is_drawn_as_pruned_takes_no_click():
    questions = exercise("greedy").questions
    before = questions[: [question.key for question in questions].index("visit 3")]
    turn = ask(method="greedy", seed=3, answers={q.key: q.right for q in before})["working"]["turn"]
    assert "1" in dict(turn["choices"])  # greedy gave it up for 0, a step ago
    assert turn["clickable"] == {"00": "00", "01": "01"}
