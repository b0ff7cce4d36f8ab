"""The inconsistent edge that made graph search miss the optimum."""

import math
from collections.abc import Iterable, Mapping, Sequence

from core.auditing.report import Inconsistency
from core.auditing.shortfall import falls_short
from core.searching.events import Result
from core.searching.nodes import Node, exceeds
from core.searching.prefixes import Prefix


def too_late(created: Iterable[Node]) -> list[Node]:
    """The nodes that were dropped although they were better, as their state was closed."""
    return [node for node in created if node.meets and exceeds(node.log_g, node.meets.log_g)]


def culprit_edge(
    result: Result,
    dropped: Sequence[Node],
    best: Mapping[Prefix, tuple[float, Prefix]],
    inconsistencies: Iterable[Inconsistency],
    *,
    costs: bool,
) -> Inconsistency | None:
    """The worst inconsistent edge on the way to the dropped node that had the best leaf below it.

    Had that way been consistent, its nodes would have left the queue before the state was closed.
    There may be no such edge if h differs between two nodes of one state.
    """

    def log_best_leaf(node: Node) -> float:
        return node.log_g + best[node.prefix][0] if node.prefix in best else -math.inf

    by_child = {edge.child: edge for edge in inconsistencies}
    for node in sorted(dropped, key=log_best_leaf, reverse=True):
        if not falls_short(result.log_probability, log_best_leaf(node), costs=costs):
            break
        way = (node.prefix[: level + 1] for level in range(len(node.prefix)))
        edges = [by_child[child] for child in way if child in by_child]
        if edges:
            return max(edges, key=_excess if costs else _factor)
    return None


def _excess(edge: Inconsistency) -> float:
    return edge.h - edge.needed


def _factor(edge: Inconsistency) -> float:
    return edge.needed / edge.h if edge.h else math.inf
