import math

import pytest

from core import TableTree, record, search
from tests.oracle import PAPER, of_kind

paper = TableTree(PAPER)


@pytest.mark.parametrize(
    ("text", "at_node_1"),
    [
        ("h_l(2)", 0.54),
        ("0.9*h_nl(2)", 0.324),
        ("h_l(all)", 0.54),
        ("h_star", 0.36),
        ("greedy", 0.3),
        ("g", 0.6),
        ("(level + 2) / (remaining - -4)", 0.5),
        ("0.5 ** remaining", 0.25),
        ("min(h_l(1), 0.7, 1) + max(0, 1e-2)", 0.61),
        ("0.1 if level < 1 else 0.2", 0.2),
        (" 0.1 if level == 1\nelse 1/(level - 1) ** 2", 0.1),
    ],
)
def test_values(text, at_node_1):
    created = {e.prefix: e for e in of_kind(record(paper, f"astar:formula:{text}"), "created")}
    assert math.exp(created[(1,)].log_h) == pytest.approx(at_node_1)


def test_a_formula_proves_nothing():
    assert not search(paper, "astar:formula:h_nl(2)").proven_optimal


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("1+" * 200 + "1", "longer than"),
        ("-" * 50 + "1", "nested"),
        ("0.9 * hstar", "character 7: hstar is not understood"),
        ("g ^ 2", r"character 3: .* written \*\*"),
        ("h_nl(2", "character 5"),
        ("h_nl(level)", "not understood"),
        ("g.real", "not understood"),
        ("print(1)", "not understood"),
        ("__import__('os')", "not allowed"),
        ("9 ** 9 ** 9 ** 9", "no value at the root"),
        ("1 / level", "no value at the root"),
        ("(-1) ** 0.5", "no value at the root"),
        ("0.5 - level", "gave -0.5 at node 0"),
    ],
)
def test_errors(text, cause):
    with pytest.raises(ValueError, match=cause):
        search(paper, f"astar:formula:{text}")
