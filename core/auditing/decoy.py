"""Turning a violation into a wrong answer.

Beside the node whose h is too low, put a decoy: a branch whose best leaf lies between what h
promises and what the node really holds. A* then takes the decoy's leaf, and never visits the node.
"""

from collections.abc import Iterator
from itertools import product

from core.auditing.cutting import table_of, table_tree
from core.auditing.failures import Failures
from core.auditing.report import TOLERANCE, Check
from core.auditing.rounding import DECIMALS
from core.searching.own_trees import TableTree
from core.searching.prefixes import Prefix

_VIOLATIONS_TRIED = 12
_LESS_THAN_HALF = (0.45, 0.49)


def misleading_trees(tree: TableTree, failures: Failures, most_labels: int) -> Iterator[TableTree]:
    """Trees of up to `most_labels` with a violation of this one, on which A* does go wrong."""
    for violation in failures.audit(tree).violations[:_VIOLATIONS_TRIED]:
        if tree.depth - len(violation.prefix) < most_labels:
            yield from filter(failures.misleads, _with_decoys(tree, violation))


def _with_decoys(tree: TableTree, violation: Check) -> Iterator[TableTree]:
    """Trees on which A* may go wrong. In each, the edges below the violation stay as they are."""
    top = violation.prefix
    table = table_of(tree)
    below = {node[len(top) :]: edges for node, edges in table.items() if node[: len(top)] == top}
    height = tree.depth - len(top)
    nodes = (node for level in range(height) for node in product((0, 1), repeat=level))
    certain = dict.fromkeys(nodes, (1.0, 0.0))
    # A heuristic may go by the prefix, so the node also gets a try where it stood.
    places: list[Prefix] = [(1,), (0,)]
    if len(top) > 1 and max(top) <= 1:
        places.append(top)
    for (share, decoys_best), place in product(_odds(violation), places):
        *parent, value = place
        decoy = certain | {(): (decoys_best, _rest(decoys_best))}
        new = _leading_to(tuple(parent), tree.depth)
        new[tuple(parent)] = (_rest(share), share) if value else (share, _rest(share))
        new |= {(*place, *node): edges for node, edges in below.items()}
        new |= {(*parent, 1 - value, *node): edges for node, edges in decoy.items()}
        yield table_tree(new)


def _odds(violation: Check) -> Iterator[tuple[float, float]]:
    """The edge to the node, and the decoy's h*: share × h < (1 − share) × decoy < share × h*."""
    h, h_star = violation.h, violation.h_star
    if share := _round_between(1 / (1 + h_star), 1 / (1 + h)):
        yield share, 1.0
    # If h thinks no more of the decoy than of the node, the decoy needs the likelier edge.
    for share in _LESS_THAN_HALF:
        odds = share / (1 - share)
        if decoys_best := _round_between(max(odds * h, 0.5), odds * h_star):
            yield share, decoys_best


def _round_between(low: float, high: float) -> float | None:
    for decimals in DECIMALS:
        middle = round((low + high) / 2, decimals)
        if low + TOLERANCE < middle < high - TOLERANCE:
            return middle
    return None


def _rest(edge: float) -> float:
    return round(1 - edge, max(DECIMALS))


def _leading_to(node: Prefix, depth: int) -> dict[Prefix, tuple[float, ...] | None]:
    """A certain path from the root to the node."""
    table: dict[Prefix, tuple[float, ...] | None] = {}
    for level, value in enumerate(node):
        table[node[:level]] = (0.0, 1.0) if value else (1.0,)
        if value:
            impossible = (*node[:level], 0)
            table |= {impossible + (0,) * more: (1.0,) for more in range(depth - level - 1)}
    return table
