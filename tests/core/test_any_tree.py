"""Ragged, wide and unnormalised trees, against brute force in exact fractions."""

import math
import random
import tracemalloc
from fractions import Fraction

import pytest

from core import TableTree, audit, h_l, h_nl, h_star, record, search
from core.searching.prefixes import unspell
from tests.oracle import EXACT, PAPER, of_kind
from tests.scenes import scene_of

ALSO_EXACT = [f"{m}:{h}" for m in ("depth-first", "ida", "weighted:1") for h in ("h_nl:2", "h_l:1")]
INEXACT = ["greedy", "beam:2", "epsilon:0.2", "mc-best:9", "mc-mode:9", "discrepancy:1"]


class Odd:
    """Its paths end early and its edges sum to less than 1. With an odd seed, it has wide nodes."""

    normalised = False

    def __init__(self, seed):
        chance, self.depth = random.Random(seed), 3 if seed % 2 else 5
        self.edges, self.g, nodes = {}, {(): Fraction(1)}, [()]
        for node in nodes:
            if node and (
                len(node) == self.depth or chance.random() < (0.9 if node[-1] > 3 else 0.2)
            ):
                continue
            wide = seed % 2 and chance.random() < (0.05 if node else 0.8)
            most = 3 if seed % 3 == 0 else 60  # with few weights, ties are common
            weights = [
                chance.randint(0, most) for _ in range(130 if wide else chance.randint(1, 4))
            ]
            total = sum(weights) + chance.choice([0, most]) or 1
            self.edges[node] = [Fraction(weight, total) for weight in weights]
            for value, edge in enumerate(self.edges[node]):
                self.g[(*node, value)] = self.g[node] * edge
                nodes.append((*node, value))
        self.depth = max(map(len, nodes))
        self.optimum = self.best(())

    def probabilities(self, prefix):
        return list(map(float, self.edges[prefix]))

    def is_leaf(self, prefix):
        return prefix not in self.edges

    def best(self, node, d=9):
        below = enumerate(self.edges.get(node, ()) if d else ())
        return max((edge * self.best((*node, v), d - 1) for v, edge in below), default=1)

    def table(self):
        table = {p: self.probabilities(p) if p in self.edges else None for p in self.g}
        return TableTree(table, normalised=False)


@pytest.mark.parametrize("seed", range(40))
def test_every_exact_method_equals_brute_force(seed):
    odd = Odd(seed)
    for method in [*EXACT, *ALSO_EXACT, "discrepancy:5"]:
        result = search(odd if seed % 4 < 2 else odd.table(), method)
        assert odd.is_leaf(result.prefix), method
        assert odd.g[result.prefix] == odd.optimum, method
        assert result.probability == pytest.approx(float(odd.optimum))
        assert result.proven_optimal or method.startswith("discrepancy") or not odd.optimum, method


@pytest.mark.parametrize("seed", range(40))
def test_the_others_give_a_leaf_and_a_true_bound_and_weighted_astar_keeps_its_promise(seed):
    odd = Odd(seed)
    cut_short = [search(odd, m, max_nodes=3) for m in ("uniform-cost", *ALSO_EXACT[:3])]
    for result in [*(search(odd, method) for method in INEXACT), *cut_short]:
        assert odd.is_leaf(result.prefix)
        assert result.probability == pytest.approx(float(odd.g[result.prefix]))
        assert result.upper_bound >= odd.optimum * (1 - 1e-9)
        assert not result.proven_optimal or odd.g[result.prefix] == odd.optimum
    for weight in (1.2, 2, 5):
        found = search(odd, f"weighted:{weight}:h_nl:1").probability
        assert found >= float(odd.optimum) ** weight * (1 - 1e-9)


@pytest.mark.parametrize("seed", range(16))
def test_the_bounds_and_the_audit(seed):
    odd = Odd(seed)
    for node in list(odd.edges)[:25]:
        assert h_star(odd, node) == pytest.approx(float(odd.best(node)))
        for d in (1, 2, 3):
            assert h_nl(odd, node, d) == pytest.approx(float(odd.best(node, d)))
            assert h_l(odd, node, d) >= h_nl(odd, node, d) * (1 - 1e-9)
    assert audit(odd, "h_l(2)").admissible
    for mistake in ("greedy", "h_mean(2)"):
        checks = audit(odd, mistake).checks
        assert {c.prefix: c.h_star for c in checks} == pytest.approx(
            {p: odd.best(p) for p in odd.edges}
        )
    report = audit(odd, "0.3")
    assert {v.prefix for v in report.violations} == {
        p for p in odd.edges if odd.best(p) > Fraction(3, 10)
    }


@pytest.mark.parametrize("seed", range(12))
def test_what_is_drawn_below_a_node_adds_up_to_it(seed):
    odd = Odd(seed)
    for method in ["astar:h_nl:1", "uniform-cost", *ALSO_EXACT[:3], *INEXACT]:
        scene = scene_of(odd, method, d=1)
        nodes, [pane] = scene["tree"]["nodes"], scene["panes"]
        g = [float(text.replace("−", "-")) for text in pane["values"]["g"]]
        below = {}
        for node, value in zip(nodes, g, strict=True):
            if node["kind"] != "group":
                assert value == pytest.approx(float(odd.g[unspell(node["prefix"])]), rel=0.006)
                assert (node["kind"] == "leaf") == odd.is_leaf(unspell(node["prefix"]))
            if node["edge"]:
                below.setdefault(node["edge"]["parent"], []).append(value)
        for parent, values in below.items():
            if any(state == "expanded" for _, state in pane["states"][parent]) and len(values) > 1:
                assert sum(values) == pytest.approx(g[parent], rel=0.01), (method, nodes[parent])
        assert pane["verdict"]["optimal"] in (
            None,
            odd.g[search(odd, method).prefix] == odd.optimum,
        )


class Zipf:
    def __init__(self, width, depth):
        weights = [1 / (rank + 1) ** 2 for rank in range(width)]
        total = sum(weights)
        self.depth, self.calls, self._edges = depth, 0, [weight / total for weight in weights]

    def probabilities(self, prefix):
        self.calls += 1
        turn = 7 * len(prefix) + 3
        return self._edges[-turn:] + self._edges[:-turn]


@pytest.mark.parametrize("method", ["greedy", "uniform-cost", "beam:3", "depth-first:h_nl:0"])
def test_a_wide_tree_makes_few_events_in_little_memory(method):
    tree = Zipf(50_000, 5)
    tracemalloc.start()
    trace = record(tree, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert trace.result.prefix == (3, 10, 17, 24, 31)
    assert (len(trace.events) < 300, peak < 30e6, len(trace.dumps()) < 50_000) == (True,) * 3
    others = [event for event in of_kind(trace, "others") if event.prefix == ()][-1]
    created = [event for event in of_kind(trace, "created") if len(event.prefix) == 1]
    assert others.count + len(created) == 50_000
    assert math.exp(others.log_mass) + sum(math.exp(e.log_g) for e in created) == pytest.approx(1)


def test_up_to_a_hundred_children_are_all_created_but_not_all_drawn():
    assert len(of_kind(record(Zipf(100, 2), "greedy"), "created")) == 201
    tree = scene_of(Zipf(50, 4), "beam:2")["tree"]
    assert (tree["width"] < 2_000, "48 others" in [n["name"] for n in tree["nodes"]]) == (
        True,
        True,
    )


def test_drawing_a_costly_tree_is_in_proportion_to_its_search():
    searched, drawn = Zipf(50, 5), Zipf(50, 5)
    search(searched, "greedy")
    scene = scene_of(drawn, "greedy")
    assert (searched.calls, drawn.calls <= 21 * searched.calls) == (5, True)
    assert "A dash" in scene["notice"]


def test_names_reach_the_answer_and_the_picture():
    values = [["dry", "wet"], ["walk", "bus"]]
    tree = TableTree({"": 0.6, "0": None, "1": 0.2}, names=["sky", "way"], values=values)
    assert search(tree).labels == ("wet", "walk")
    drawn = scene_of(tree, "greedy")["tree"]
    assert [name for name, _ in drawn["levels"]] == ["", "sky", "way"]
    assert {node["name"] for node in drawn["nodes"]} == {
        "root",
        "dry",
        "wet",
        "wet·walk",
        "wet·bus",
    }


def test_a_prefix_is_read_as_it_is_spelt():
    table = {"": [0] * 11 + [1], **{(value,): 0.5 for value in range(11)}, "11.": 0.9}
    assert search(TableTree(table)).prefix == (11, 1)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ({"": [0.5, 0.2]}, {}, "set normalised to False"),
        ({"": [0.9, 0.2]}, {"normalised": False}, "at most 1"),
        ({"": 0.5, "0": 0.5}, {}, "give it None"),
        ({"": 0.5, "0": None, "1": None, "00": 0.5}, {}, "No edge in the table leads to node 00"),
        ({"": None}, {}, "no probabilities for the root"),
        (PAPER, {"names": ["a"]}, "a list of 3"),
        (PAPER, {"values": ["a"]}, "values names 1"),
    ],
)
def test_a_wrong_table_is_explained(table, options, cause):
    with pytest.raises(ValueError, match=cause):
        TableTree(table, **options)
