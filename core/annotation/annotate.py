"""The numbers in the drawn nodes, and how each h came about.

What the search did not compute is worked out here in a memory of its own, so annotating never
counts towards a search and never warms one.
"""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from core.annotation.replay import Replay
from core.annotation.selection import Selection
from core.heuristics.bounds import BestPath, Bound, LevelMaxima
from core.search.cache import CachedTree
from core.search.excerpt import NotRecordedError
from core.search.trace import Edge
from core.search.tree import BaseTree, Prefix


@dataclass(frozen=True)
class Look:
    """One estimate. `asked` has the nodes whose edges it read: True if new, False if inherited."""

    log_h: float
    edges: tuple[Edge, ...]
    asked: dict[Prefix, bool]


@dataclass(frozen=True)
class Column:
    """A heuristic's values over the drawn nodes. A node that was not affordable has no look."""

    key: str
    symbol: str
    in_use: bool
    looks: dict[Prefix, Look]
    bound: Bound | None


class Annotations:
    def __init__(self, tree: BaseTree, selection: Selection, max_evaluations: int) -> None:
        """Where the budget does not reach, the selection's earlier nodes are served first."""
        prefixes, drawn = selection.covered, selection.parents
        self.tree = CachedTree(tree, math.inf)
        # What a node inherits is known only from its parent, even if that is folded away.
        wanted = {*drawn, *(prefix[:-1] for prefix in drawn)}
        self._inner = [p for p in prefixes if len(p) < tree.depth and p in wanted]
        self._max_evaluations = max_evaluations
        self._fetch({prefix[:-1]: 1 for prefix in prefixes if prefix})
        self.log_edge = {p: self.tree.log_edges([p[:-1]])[0][p[-1]] for p in prefixes if p}
        self.log_g: dict[Prefix, float] = {(): 0.0}
        for prefix in prefixes[1:]:
            self.log_g[prefix] = self.log_g[prefix[:-1]] + self.log_edge[prefix]
        self.drawn = list(drawn)
        self.log_drawn_edge = {
            p: sum(self.log_edge[p[:end]] for end in range(len(above) + 1, len(p) + 1))
            for p, above in drawn.items()
        }
        """Of the line that leads to each drawn node, which may stand for a folded run."""

    def edge(self, end: Prefix) -> float | None:
        """The edge that leads to a node; None where a ragged tree or a trace has none."""
        with suppress(NotRecordedError, LookupError):
            return self.tree.log_edges([end[:-1]])[0][end[-1]]
        return None

    def both_bounds(self, replay: Replay, d: int) -> list[Column]:
        """h_l and h_nl, then the heuristic in use if it is neither."""
        used = self.in_use(replay)
        columns = [
            used if used and used.key == bound.symbol else self._column(bound, {}, in_use=False)
            for bound in (LevelMaxima(d), BestPath(d))
        ]
        return [*columns, used] if used and used.bound is None else columns

    def in_use(self, replay: Replay) -> Column | None:
        """The search's own heuristic, with the values that the search itself found."""
        heuristic = replay.method.heuristic
        recorded = {
            prefix: Look(
                event.log_h,
                event.edges,
                dict.fromkeys(event.reused, False) | dict.fromkeys(event.evaluated, True),
            )
            for prefix in self._inner
            if (event := replay.estimates.get(prefix))
        }
        if not isinstance(heuristic, Bound):
            return Column("h", "h", True, recorded, None) if heuristic else None
        # An estimate that the budget interrupted has no edges, and is not the bound's value.
        whole = {prefix: look for prefix, look in recorded.items() if look.edges}
        return self._column(heuristic, whole, in_use=True)

    def _column(self, bound: Bound, looks: dict[Prefix, Look], *, in_use: bool) -> Column:
        source, left, wanted = self.tree, self._max_evaluations, []
        costs = [bound.cost(source, level) for level in range(source.depth)]
        for prefix in self._inner:
            if prefix not in looks and costs[len(prefix)] <= left:
                left -= costs[len(prefix)]
                wanted.append(prefix)
        if not all(source.monotone):
            with suppress(NotRecordedError):
                self._fetch({prefix: len(bound.levels(source, len(prefix))) for prefix in wanted})
        for prefix in wanted:
            asked = self.tree.asked = dict[Prefix, bool]()
            try:
                log_h = bound.log_h(self.tree, prefix)
            except NotRecordedError:
                continue
            finally:
                self.tree.asked = None
            parent = looks.get(prefix[:-1]) if prefix else None
            fresh = {node: parent is None or node not in parent.asked for node in asked}
            looks[prefix] = Look(log_h, bound.edges(self.tree, prefix), fresh)
        return Column(bound.symbol, bound.title, in_use, looks, bound)

    def _fetch(self, levels_below: dict[Prefix, int]) -> None:
        """Evaluate so many levels below each node, with one call to each link."""
        by_level = defaultdict[int, dict[Prefix, int]](dict)
        for prefix, levels in levels_below.items():
            if levels:
                by_level[len(prefix)][prefix] = levels
        for level in range(self.tree.depth):
            wanted, deeper = by_level[level], by_level[level + 1]
            for (prefix, levels), edges in zip(
                wanted.items(), self.tree.log_edges(list(wanted)), strict=True
            ):
                for value in range(len(edges) if levels > 1 else 0):
                    child = (*prefix, value)
                    deeper[child] = max(deeper.get(child, 0), levels - 1)
