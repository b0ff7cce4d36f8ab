"""Graphs as people type and save them."""

import math
import re
from contextlib import suppress

import pytest

from core import search
from core.errors import InputError
from core.searching.graph_text import parse_graph
from core.sources.graph_files import graph_text, graphs_in, sample_graphs
from tests.graphs import distances, random_graph, worked_graph

CLEAN = """start: Old Town
goal: Zürich
Old Town -- Baden-Baden: 2.5
Baden-Baden -> Zürich: 1250
Old Town -> Zürich: 3000
h(Baden-Baden) = 1000
"""


def graph_of(text):
    return parse_graph(text).tree.graph


@pytest.mark.parametrize(
    "changes",
    [
        {"\n": "\r\n"},
        {"\n": "\r"},
        {"\n": "  # a remark\n\n"},
        {"\n": ";\n"},
        {"\nOld": "\n- Old", "\nBaden": "\n2. Baden"},
        {" ": "\t"},
        {" ": "\u00a0"},
        {" -- ": "--", " -> ": "->"},
        {"--": "–", "->": "→"},
        {"--": "—", "->": "\uf0e0"},
        {"--": "<->", "->": "-->"},
        {"--": "-", "->": "=>"},
        {": 2.5": " 2.5", ": 1250": ", 1250", ": 3000": " (3000)"},
        {": 2.5": " = 2,5", ") = ": "): "},
        {"2.5": "5/2", "1250": "1.25e3"},
        {"start:": "Start =", "goal:": "GOALS:", "h(": "H ("},
        {"Old Town": "“Old Town”"},
        {"Zürich: 3000": "Zu\u0308rich: 3000"},
        {"h(": "Baden-Baden -> Old Town: 2.5\nh("},
    ],
)
def test_a_file_as_people_type_it_is_the_clean_one(changes):
    text = re.sub("|".join(map(re.escape, changes)), lambda found: changes[found[0]], CLEAN)
    assert text != CLEAN
    assert graph_of(text) == graph_of(CLEAN)


def test_the_clean_one():
    tree, question = parse_graph(CLEAN)
    result = search(tree, "astar:given")
    assert (tree.path(result.prefix), result.cost) == (
        ("Old Town", "Baden-Baden", "Zürich"),
        1252.5,
    )
    assert question == "What is the cheapest way from Old Town to Zürich?"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_notepad_saves_it(encoding, tmp_path):
    (tmp_path / "map.graph.txt").write_bytes(CLEAN.replace("\n", "\r\n").encode(encoding))
    assert graph_of(graph_text(graphs_in(tmp_path)["map.graph"])) == graph_of(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("--", "to", "Line 3: .* is not understood"),
        (": 2.5", "", "Line 3: An edge ends with its number"),
        ("2.5", "2.5 km", "Line 3: .* without a unit"),
        ("2.5", "nan", "Line 3: .* no number"),
        ("2.5", "−2", "Line 3: .* a cost from 0"),
        ("2.5", "1e999", "Line 3: .* a cost from 0"),
        ("2.5", "–2", "Line 3: .* a cost from 0"),
        ("2.5", "25%", "Line 3: .* add the line “numbers: probabilities”"),
        ("2.5", "1.200\nh(Old Town) = 400", "Line 3: The point in '1.200'"),
        ("-> Zürich: 3000", "-> Zurich: 3000", "Line 5: .* another spelling"),
        ("Baden-Baden -> Z", "Baden Baden -> Z", "Line 4: .* another spelling"),
        ("-> Zürich: 3000", "-> Züricch: 3000", "Line 5: Is 'Züricch' a slip for 'Zürich'"),
        ("1250", "1,250", "Line 4: The comma"),
        ("-> Zürich: 1250", "-> Basel -> Zürich: 1250", "Line 4: A line holds one edge"),
        ("-> Zürich: 3000", "-> zürich: 3000", "Line 5: .* spelling of 'Zürich' in line 4"),
        ("Old Town -> Zürich", "Baden-Baden -> Zürich", "Line 5: Line 4 gives the way"),
        ("Old Town -> Zürich: 3000", "Gate 1 -> Gate 2", "Line 5: .* needs a colon"),
        ("Old Town -> Zürich", " -> Zürich", "Line 5: A place’s name is missing"),
        ("Old Town -> Zürich", "Old Town -> Basel, Zürich", "Line 5: .* no name for a place"),
        ("h(Baden-Baden)", "h(Baden Baden)", "Line 6: .* Did you mean 'Baden-Baden'"),
        ("h(Baden-Baden)", "h(Zürich)", r"Line 6: h\(Zürich\) must be 0 at a goal"),
        ("1000", "1000\nh(Baden-Baden) = 9", "Line 7: Line 6 gives h"),
        ("1000", "1000\nstart: Zürich", "Line 7: Line 1 has said that"),
        ("1000", "1000\nnumbers: miles", "Line 7: The numbers are costs or"),
        ("1000", "1000\nnumbers: probabilities", "Line 3: .* a probability above 0"),
        (
            "1000",
            "1000\nOld Twon -> Zürich: 1",
            "Line 7: Is 'Old T",
        ),
        ("goal: Zürich", "goal: Zurich", "Line 2: No edge has the place 'Zurich'"),
        ("goal: Zürich", "goal: Bern\nBern -> Zürich: 1", "Line 1: No path leads from Old Town"),
        ("goal: Zürich", "", "It has no goal"),
        ("start: Old Town", "", "It has no start"),
        ("1000", "1" * 2_000, "Line 6: A line has up to"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, cause):
    with pytest.raises(InputError, match=cause):
        parse_graph(CLEAN.replace(old, new))


def test_names_that_are_only_alike_are_places_of_their_own():
    names = ["Room A", "Room B", "Room #2", "North Gate", "South Gate", "p10", "p11", "AB", "AC"]
    text = CLEAN + "".join(f"Old Town -> {name}: 1\n" for name in names)
    assert graph_of(text).names[3:] == tuple(names)


def test_an_encoding_in_doubt_is_refused_and_not_guessed(tmp_path):
    text = "start: Gate\ngoal: Café\nGate – Café: 4\n"
    (tmp_path / "map.graph").write_bytes(text.encode("cp1252"))
    with suppress(InputError):
        assert graph_text(tmp_path / "map.graph") == text
    (tmp_path / "map.graph").write_bytes("start: Москва\ngoal: Казань\n".encode("cp1251"))
    with pytest.raises(InputError, match="Save it as UTF-8"):
        graph_text(tmp_path / "map.graph")


def test_a_graph_past_a_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="Line 2,000: A graph has up to 2,000 places"):
        parse_graph("".join(f"p{n} -> p{n + 1}: 1\n" for n in range(5_000)))
    (tmp_path / "large.graph").write_text("#" * 1_000_001)
    with pytest.raises(InputError, match="up to 1,000,000 bytes"):
        graph_text(tmp_path / "large.graph")


@pytest.mark.parametrize("seed", range(20))
def test_a_typed_graph_gives_dijkstras_answer(seed):
    edges, goals = random_graph(seed)
    lines = [f"{a} -> {b}: {cost!r}" for a, to in edges.items() for b, cost in to.items()]
    named = {place for a, to in edges.items() for b in to for place in (a, b)}
    lines += ["start: p0", f"goals: {', '.join(named.intersection(goals))}"]
    found = search(parse_graph("\n".join(lines)).tree, "graph:given")
    assert found.cost == pytest.approx(distances(edges, goals)["p0"])


def test_probabilities_and_places_with_the_names_of_settings():
    text = "numbers: probabilities\nstart: Start\ngoal: Goal\nStart => g: 90%\ng -> Goal: 4/5\n"
    tree, _ = parse_graph(text + "Start -> G: 0.7\nG -> Goal: 1\nh(G) = 0")
    assert search(tree, "astar:given").probability == pytest.approx(0.72)
    assert tree.graph.log_h[tree.graph.names.index("G")] == -math.inf


def test_the_samples_are_the_worked_example_and_the_textbooks_map():
    trees = {name: parse_graph(graph_text(path)).tree for name, path in sample_graphs().items()}
    assert trees["detour.graph"].graph == worked_graph().graph
    found = search(trees["romania.graph"], "astar:given")
    assert (found.labels, found.cost) == (("Sibiu", "Rimnicu Vilcea", "Pitesti", "Bucharest"), 418)
