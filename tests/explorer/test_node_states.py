"""What a drawn node claims: that it was not reached, is ruled out, is cheap, or is tagged."""

import json
import math
from typing import get_args

import pytest

from core import Method, TableTree, Trace, record
from core.annotation.annotate import annotate
from core.annotation.story import State
from core.rules.mask import MaskedTree, RuleBook
from core.rules.vocabulary import Vocabulary
from core.searching.prefixes import spell
from explorer.exports.palette import SHEET
from explorer.exports.still import Still
from explorer.scene.scale import COSTS
from explorer.scene.scenes import explore_scene, stored_scene
from explorer.scene.states import EDGE_ROLES, FLAGS, STATES
from explorer.scene.types import Shown
from tests.oracle import PAPER, random_oracle
from tests.scenes import annotated, checked, compared, scene_of, sentence


class Restarting(Method):
    """Three dives from the root: by the first values, by the last, and by the first again."""

    def solve(self, run):
        leaves = []
        for way in (0, -1, 0):
            run.visit(node := run.root)
            while not run.is_leaf(node):
                run.visit(node := run.expand(node)[way])
            leaves.append(node)
        return run.finish(max(leaves, key=lambda leaf: leaf.log_g))


class RestartingStack(Restarting):
    frontier = "stack"


def states_at(scene, step):
    [still], nodes = Still.at(scene, step), scene["tree"]["nodes"]
    return {nodes[node]["prefix"]: state for node, state in still.states.items()}


@pytest.mark.parametrize("method", [Restarting(), RestartingStack(), "ida:h_nl:1"])
@pytest.mark.parametrize("seed", range(3))
def test_a_return_to_the_root_leaves_no_node_unreached_that_was_reached(method, seed):
    tree = random_oracle(seed, depth=4).table_tree()
    trace = record(tree, method)
    scene = checked(explore_scene(annotate([trace], tree)))
    created, visited, step = set(), set(), 0
    for event in trace.events:
        if event.kind in ("visited", "finished"):
            states = states_at(scene, step)
            assert "unreached" not in {states[prefix] for prefix in created}
            if type(method) is Restarting:  # it keeps no stack, on which one could wait again
                assert {states[prefix] for prefix in visited} <= {"expanded", "current", "answer"}
            step += 1
        if event.kind == "created":
            created.add(spell(event.prefix))
        elif event.kind == "visited":
            visited.add(spell(event.prefix))
    for shares, _, _ in scene["details"]["area"]["frames"]:
        total = sum(float(share.split()[-1].rstrip("%")) for share in shares)
        assert total == pytest.approx(100, abs=0.3)


def test_an_edge_of_0_is_ruled_out_only_if_a_rule_bars_it():
    tree = TableTree({"": 0.6, "0": 1.0, "1": 0.0})
    masked = MaskedTree(tree, RuleBook("y0 or y1", Vocabulary(tree.outline)).mask({}))
    drawn = annotated(masked, "exhaustive")
    stored = stored_scene(Trace.loads(drawn.trace.dumps().encode(), "a trace"))
    for scene in (explore_scene(drawn), stored):
        assert [p for p, state in states_at(scene, 0).items() if state == "ruled-out"] == ["00"]
        said = " ".join(map(sentence, scene["panes"][0]["frames"]))
        assert "`00` (ruled out)" in said
        assert "`11` (g = 0)" in said


def test_a_trace_that_does_not_tell_the_zeros_apart_calls_them_all_ruled_out():
    tree = TableTree({"": 0.6, "0": 0.5, "1": 0.5})
    masked = MaskedTree(tree, RuleBook("y0 or y1", Vocabulary(tree.outline)).mask({}))
    document = json.loads(annotated(masked, "greedy").trace.dumps())
    del document["tree"]["impossible"]
    scene = stored_scene(Trace.loads(json.dumps(document).encode(), "a trace"))
    assert states_at(scene, None)["00"] == "ruled-out"


@pytest.mark.parametrize("count", [30, 300])
@pytest.mark.parametrize("method", ["greedy", "beam:3", "uniform-cost"])
def test_a_group_costs_what_its_cheapest_member_does(count, method):
    weights = [0.99**value for value in range(count)]
    edges = [weight / sum(weights) for weight in weights]
    table = {(): edges} | {(value,): (0.01, 0.99) for value in range(count)}
    scene = scene_of(TableTree(table), method, scale=COSTS)
    group = [node["kind"] for node in scene["tree"]["nodes"]].index("group")
    for step in scene["steps"][1:]:
        [still] = Still.at(scene, step)
        members = int(still.value(group, "name").split()[0])
        for key in ("g", "edge"):
            sign, cost = still.value(group, key).split()
            assert (sign, float(cost)) == (
                "≥",
                pytest.approx(-math.log(edges[-members]), abs=0.006),
            )


def test_every_state_role_and_flag_has_a_look():
    assert set(get_args(State)) <= STATES.keys()
    selectors = [
        *(f'[data-state="{state}"]' for state in STATES),
        *(f'[data-role="{role}"]' for role in EDGE_ROLES if role != "plain"),
        *(f'[data-{flag}="true"]' for flag in FLAGS),
    ]
    assert [selector for selector in selectors if selector not in SHEET] == []


def tags_at(scene, step):
    nodes = scene["tree"]["nodes"]
    return [
        {nodes[node]["prefix"]: words for node, words in still.tags.items()}
        for still in Still.at(scene, step)
    ]


def test_each_pane_tags_the_others_choice_at_the_step_where_they_part():
    scene = compared(PAPER, "astar:h_l:2", "astar:h_nl:2")
    assert tags_at(scene, 3) == [{"10": "right’s choice"}, {"0": "left’s choice"}]
    assert tags_at(scene, 2) == tags_at(scene, 4) == [{}, {}]


def test_a_search_that_has_finished_tags_the_choice_of_one_that_goes_on():
    scene = compared({"": 0.6}, "uniform-cost", "beam:2")
    assert [tags_at(scene, step)[0] for step in (2, 3)] == [{}, {"0": "right’s choice"}]


def test_the_end_marks_the_answers_path_and_then_what_is_left_of_the_better_one():
    scene = scene_of(PAPER, "greedy")
    [still], nodes = Still.at(scene, None), scene["tree"]["nodes"]
    roles = {nodes[node]["prefix"]: still.role(node) for node in list(still.states)[1:]}
    marked = {prefix: role for prefix, role in roles.items() if role not in ("plain", "unreached")}
    assert marked == {
        "1": "answer",
        "11": "answer",
        "110": "answer",
        "10": "better",
        "101": "better",
    }


def test_what_a_step_shows_takes_no_more_room_in_a_larger_tree():
    def bytes_per_step(depth):
        tree = random_oracle(1, depth=depth, arities=[2]).table_tree()
        [pane] = scene_of(tree, "exhaustive")["panes"]
        shown = [pane[part] for part in Shown.__annotations__]
        return len(json.dumps(shown)) / len(pane["frames"])

    assert bytes_per_step(8) < 1.25 * bytes_per_step(5)
