"""Making a small tree's numbers as round as its failure allows."""

from collections.abc import Callable, Iterator

from core.auditing.cutting import table_of, table_tree
from core.searching.linear import CONSTANT
from core.searching.linear_tree import LinearTree
from core.searching.own_trees import SUM_TOLERANCE, TableTree
from core.searching.tree_text import SmallTree

Fails = Callable[[SmallTree], bool]

DECIMALS = (1, 2, 3, 4, 5, 6, 9, 12)


def rounded(tree: SmallTree, fails: Fails) -> SmallTree:
    if isinstance(tree, LinearTree):
        return _rounded_linear(tree, fails)
    return rounded_table(tree, fails)


def rounded_table(tree: TableTree, fails: Fails, fewest_decimals: int = 1) -> TableTree:
    for node, edges in list(tree.table.items()):
        for decimals in DECIMALS[fewest_decimals - 1 :]:
            rounder = _rounded_edges(edges, decimals)
            if rounder == edges:
                break
            if min(rounder) < 0:
                continue
            simpler = table_tree(table_of(tree) | {node: rounder})
            if fails(simpler):
                tree = simpler
                break
    return tree


def _rounded_edges(edges: tuple[float, ...], decimals: int) -> tuple[float, ...]:
    """None becomes 0, as a branch that is impossible explains little. A sum of 1 stays 1."""
    smallest = 10**-decimals
    rounder = [max(round(edge, decimals), smallest) if edge > 0 else edge for edge in edges]
    if sum(edges) > 1 - SUM_TOLERANCE or sum(rounder) > 1:
        largest = edges.index(max(edges))
        rounder[largest] = round(rounder[largest] + 1 - sum(rounder), decimals)
    return tuple(rounder)


def _rounded_linear(tree: LinearTree, fails: Fails) -> LinearTree:
    """The weights go first, as each that becomes 0 is one less to think about."""
    scores, weights = tree.linear
    lines = [[*weights[level][:level], score] for level, score in enumerate(scores)]
    weight_places = [(line, at) for line in lines for at in range(len(line) - 1)]
    score_places = [(line, -1) for line in lines if line[-1] != CONSTANT]
    for line, at in weight_places + score_places:
        number = line[at]
        for rounder in _rounder_numbers(number):
            line[at] = rounder
            simpler = LinearTree([each[-1] for each in lines], [each[:-1] for each in lines])
            if fails(simpler):
                tree = simpler
                break
        else:
            line[at] = number
    return tree


def _rounder_numbers(number: float) -> Iterator[float]:
    """The simplest first, and none that is no simpler than the number itself."""
    one = 1.0 if number > 0 else -1.0
    one_digit = float(f"{number:.1g}")
    in_decimals = (round(number, decimals) for decimals in DECIMALS)
    whole = [one_digit] if abs(number) > 1 else []
    for rounder in dict.fromkeys([0.0, one, *whole, round(number, 0), *in_decimals]):
        if rounder == number:
            return
        yield rounder
