"""A search that is too large to lay out: its record, its map's numbers, and its figures."""

import math
import re
from collections import Counter

import pytest

import explorer
from benchmarks.bare_search import CheapTree, bare_loop
from core import record
from core.annotation.replay import Replay
from core.errors import InputError
from core.heuristics.bounds import BestPath, LevelMaxima
from core.rules.mask import MaskedTree
from core.searching.budget import Budget
from core.searching.cache import CachedTree
from core.searching.own_trees import adapt
from core.searching.prefixes import spell, unspell
from core.sources.finding import source_named
from explorer.host.limits import PUBLIC
from explorer.host.workspace import Workspace
from explorer.scene.scenes import compare_scene, explore_scene, stored_scene
from explorer.searches import SingleSearch
from explorer.view import View
from tests.oracle import of_kind, random_oracle
from tests.scenes import annotated, as_if_large, checked, scene_of, sentence, unpacked
from tests.sources import opened

METHODS = ["uniform-cost", "exhaustive", "ida:h_nl:1", "beam:30", "mc-mode:40", "discrepancy:3"]


def tree_of():
    return random_oracle(5, depth=9, arities=[2, 3, 3]).table_tree()


def visits_in(trace):
    """How often each node is visited, from the events alone. A draw visits all below the root."""
    drawn = (event.prefix for event in of_kind(trace, "sampled"))
    on_draws = (leaf[:level] for leaf in drawn for level in range(1, len(leaf) + 1))
    return Counter([*(event.prefix for event in of_kind(trace, "visited")), *on_draws])


def wasted_in(trace):
    answer = trace.result.prefix
    return visits_in(trace) - Counter(answer[:level] for level in range(len(answer) + 1))


def prefixes_in(ledger):
    prefixes = [()]
    for parent, value in zip(
        *(unpacked(ledger[key])[1:] for key in ("parents", "values")), strict=True
    ):
        prefixes.append((*prefixes[parent], value))
    return prefixes


@pytest.mark.parametrize("method", METHODS)
def test_the_waste_is_that_of_the_events(method):
    search = annotated(tree_of(), method)
    overview = checked(explore_scene(search))["record"]["overview"]
    wasted = wasted_in(search.traces[0])
    levels = Counter(map(len, wasted.elements()))
    assert overview["wasted"] == [[levels[level] for level in range(10)]]
    assert overview["sentence"].startswith(
        f"Of {search.traces[0].result.nodes:,} visits, {wasted.total():,} were wasted"
    )
    held = []
    for letter, top in overview["subtrees"]:
        held.append(sum(spell(node).startswith(top) for node in wasted.elements()))
        share = round(100 * held[-1] / wasted.total())
        assert f"below `{top}` ({letter}: {share}%)" in overview["sentence"]
    assert held == sorted(held, reverse=True)
    answer = spell(search.traces[0].result.prefix)
    on_path = sum(answer.startswith(spell(node)) for node in wasted.elements())
    if "returns to the answer’s path" in overview["sentence"]:
        held.append(on_path)
    assert min(held) >= on_path or on_path in held
    assert ("most of them" in overview["sentence"]) == (2 * sum(held) > wasted.total())
    assert 2 * (sum(held) - min(held)) <= wasted.total(), "fewer places would do"


class Sure:
    def __init__(self, depth):
        self.depth = depth

    def probabilities(self, prefix):
        return [0.99999, 0.00001]


def test_draws_of_the_same_leaf_are_wasted_on_its_own_path():
    overview = scene_of(Sure(8), "mc-mode:100")["record"]["overview"]
    assert overview["sentence"] == (
        "Of 800 visits, 792 were wasted, most of them in returns to the answer’s path (100%)."
    )


@pytest.mark.parametrize("method", ["astar:h_flip:2", "astar:formula:h_nl(1)"])
def test_the_node_tab_makes_up_no_cost_for_an_estimate_that_was_not_kept(method, monkeypatch):
    monkeypatch.setattr("explorer.searches.EXPLAINED", 3)
    view = View.of(data="rain", row=1429, method=method)

    def costs(**options):
        scene = SingleSearch(view, opened(view.source), **options).scene()
        visited = [frame["current"] for frame in scene["panes"][0]["frames"][1:-1]]
        return [scene["details"]["lookahead"]["nodes"][n]["looks"][-1]["cost"] for n in visited]

    kept, in_full = costs(), costs(focus=(1, 1))
    assert kept[0] == in_full[0]
    assert "no record is kept" in kept[-1]
    assert all("new evaluation" in cost for cost in in_full)


def test_a_search_that_wastes_nothing_says_so():
    overview = scene_of(Sure(120), "greedy")["record"]["overview"]
    assert (
        overview["sentence"] == "None of the 121 visits was wasted: all lie on the answer’s path."
    )
    assert not overview["first"]


@pytest.mark.parametrize("right", ["astar:h_nl:2", "beam:30", "mc-best:40"])
def test_what_two_searches_share_is_that_of_the_events(right):
    searches = annotated(tree_of(), "uniform-cost", right, both_bounds=False)
    overview = checked(compare_scene(searches))["record"]["overview"]
    a, b = ({(), *visits_in(trace)} for trace in searches.traces)
    assert overview["shared"] == (len(a & b), len(a - b), len(b - a))
    assert list(map(sum, overview["wasted"])) == [wasted_in(it).total() for it in searches.traces]


@pytest.mark.parametrize("method", [*METHODS, "weighted:2:h_nl:1", "epsilon:0.001"])
@pytest.mark.parametrize("seed", [2, 5])
def test_the_queue_at_a_far_step_is_the_one_that_going_there_gives(method, seed, monkeypatch):
    trace = record(random_oracle(seed, depth=6, arities=[2, 3]).table_tree(), method)
    steps = [(step.frontier, step.rival and step.rival.prefix) for step in Replay(trace).steps]
    monkeypatch.setattr("core.annotation.frontier.FAR", -math.inf)
    assert [(s.frontier, s.rival and s.rival.prefix) for s in Replay(trace).steps] == steps


def test_a_small_search_has_no_map():
    assert scene_of(tree_of(), "greedy")["record"]["overview"] is None


@pytest.mark.parametrize("d", [0, 1, 2, 3])
@pytest.mark.parametrize("seed", [1, 2, 4])
def test_every_visited_node_has_the_bounds_of_the_definitions(seed, d):
    oracle = random_oracle(seed, depth=6, arities=[2, 2, 3])
    with as_if_large():
        [ledger] = scene_of(oracle.table_tree(), "beam:4", d)["record"]["ledgers"]
    prefixes = prefixes_in(ledger)
    inner = [node for node in unpacked(ledger["current"])[1:] if len(prefixes[node]) < 6]
    assert len(inner) > 10
    for key, defined in (("h_l", oracle.h_l), ("h_nl", oracle.h_nl)):
        column = unpacked(ledger["estimates"][key])
        expected = [float(defined(prefixes[node], d)) for node in inner]
        assert [math.exp(column[node]) for node in inner] == pytest.approx(expected)


class Ragged:
    """A path ends early after two 1s in a row."""

    depth = 8

    def is_leaf(self, prefix):
        return len(prefix) == self.depth or prefix[-2:] == (1, 1)

    def probabilities(self, prefix):
        one = 0.1 + 0.07 * ((3 * len(prefix) + 5 * sum(prefix)) % 7)
        return [1 - one, one]


def masked():
    view = View.of(data="rain", row=1429, rules="count <= 3", given="2:1")
    tree = SingleSearch(view, opened(view.source)).tree
    assert isinstance(tree, MaskedTree)
    return tree


@pytest.mark.parametrize("make", [Ragged, masked])
@pytest.mark.parametrize("d", [1, 2, 3])
def test_they_are_the_bounds_own_where_paths_end_early_or_are_ruled_out(make, d):
    with as_if_large():
        search = annotated(make(), "exhaustive", d=d)
    tree = CachedTree(adapt(make()))
    ledger = search.replays[0].ledger
    visited = [prefix for prefix in visits_in(search.traces[0]) if not tree.is_leaf(prefix)]
    for key, bound in (("h_l", LevelMaxima(d)), ("h_nl", BestPath(d))):
        found = [search.estimates[0][key][ledger.numbers[prefix]] for prefix in visited]
        assert found == pytest.approx([bound.log_h(tree, prefix) for prefix in visited])


def test_an_h_that_the_budget_cut_off_is_not_given_as_1():
    with as_if_large():
        scene = scene_of(CheapTree(), "astar:formula:0.9 ** remaining", budget=Budget(50, 1000))
    [ledger] = scene["record"]["ledgers"]
    pairs = zip(prefixes_in(ledger), unpacked(ledger["estimates"]["h"]), strict=True)
    known = [(prefix, log_h) for prefix, log_h in pairs if not math.isnan(log_h)]
    assert 50 < len(known) < len(prefixes_in(ledger))
    assert [h for _, h in known] == pytest.approx([(24 - len(p)) * math.log(0.9) for p, _ in known])


@pytest.fixture(scope="module")
def long_search():
    return explorer.show(CheapTree(), "uniform-cost", max_nodes=5_000)


@pytest.mark.parametrize("step", [7, 4_321])
def test_a_figure_shows_any_step_of_a_large_search(long_search, step, tmp_path):
    long_search.save(tmp_path / "step.svg", step=step)  # a warning of another step would fail
    figure = (tmp_path / "step.svg").read_text()
    [current] = re.findall(
        r'<g[^>]*data-state="current"[^>]*data-prefix="(\d*)"', figure
    ) or re.findall(r'<g[^>]*data-prefix="(\d*)"[^>]*data-state="current"', figure)
    assert unspell(current) == bare_loop(CheapTree(), step)
    assert ("with only the paths" in figure) == (step > 7)


def test_the_file_holds_the_search_once_for_both_scales(long_search, tmp_path):
    long_search.save(tmp_path / "player.html")
    assert (tmp_path / "player.html").read_text().count('"changedNodes":') == 1


def test_a_stored_trace_of_a_large_search_has_every_step():
    trace = record(CheapTree(), "uniform-cost", max_nodes=5_000)
    scene = stored_scene(trace)
    [ledger] = checked(scene)["record"]["ledgers"]
    prefixes = prefixes_in(ledger)
    visited = [prefixes[node] for node in unpacked(ledger["current"])[1:]]
    assert visited == [event.prefix for event in of_kind(trace, "visited")]


def test_a_folded_tree_draws_the_rival_that_a_sentence_names():
    class Deep:
        """The best rival branches off in the middle of a run of forced steps."""

        depth = 40

        def probabilities(self, prefix):
            return [0.7, 0.3] if len(prefix) == 17 else [0.999, 0.001]

    scene = scene_of(Deep(), "uniform-cost")
    assert scene["folded"]
    assert "for `18[18]`" in sentence(scene["panes"][0]["frames"][-1])
    drawn = {node["mention"] for node in scene["tree"]["nodes"]}
    for frame in scene["panes"][0]["frames"]:
        assert set(re.findall(r"against \S+ for (`.*?`)", sentence(frame))) <= drawn


def test_more_nodes_bring_more_evaluations():
    assert Budget(40, 200).for_nodes(1000) == Budget(1000, 5000)
    assert Budget(40, 200).for_nodes(4) == Budget(4, 200)


def test_the_views_budget_is_that_of_its_search():
    view = View.of(data="yeast", row=31, method="beam:20")
    problem = opened(source_named("yeast"))
    assert SingleSearch(view.changed(max_nodes=60), problem).trace().result.exhausted_budget
    assert SingleSearch(view.changed(max_nodes=None), problem).tree.budget.nodes == 40_000
    assert SingleSearch(view.changed(max_nodes=10**6), problem).tree.budget.nodes == 10**6


@pytest.mark.parametrize("workspace", [Workspace().for_guests(), Workspace(limits=PUBLIC)])
def test_only_the_owners_link_sets_the_budget(workspace):
    query = {"data": "yeast", "max_nodes": "1000000"}
    assert View.from_query(query, Workspace()) == (View.of(data="yeast", max_nodes=10**6), [])
    view, [notice] = View.from_query(query, workspace)
    assert view.max_nodes is None
    assert "Only the owner" in notice


@pytest.mark.parametrize("nodes", [0, 10**6 + 1])
def test_a_budget_past_the_limit_is_refused(nodes):
    with pytest.raises(InputError, match="from 1 to 1,000,000"):
        View.of(max_nodes=nodes)


def test_before_the_first_step_the_tree_shows_in_outline():
    scene = scene_of(random_oracle(1, depth=5, arities=[2]).table_tree(), "greedy")
    (_, at_start), (_, after) = scene["panes"][0]["highlights"][:2]
    assert at_start == [(node, "unreached") for node in range(1, len(scene["tree"]["nodes"]))]
    assert after == [(0, "current")]
