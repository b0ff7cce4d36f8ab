"""The heuristics' values in the drawn nodes, and how each came about."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace

from core.annotation.replay import Replay
from core.annotation.selection import MOST_SIBLINGS
from core.errors import UnaffordableError
from core.heuristics.bounds import BestPath, Bound, LevelMaxima, all_monotone, children
from core.searching.budget import OutOfBudget
from core.searching.cache import CachedTree
from core.searching.edges import likeliest
from core.searching.events import Edge, Estimated, Reason
from core.searching.excerpt import NotRecordedError
from core.searching.prefixes import Prefix
from core.searching.shortcuts import WeightSigns
from core.searching.tree import BaseTree

MOST_READS_DRAWN = 16


@dataclass(frozen=True)
class Look:
    """A heuristic's value at one node, and what it looked at.

    `asked` has the nodes whose edges it read: True if new, and False if read for the parent
    already. `spent` counts the search's evaluations for it, or is None if the search did without
    it. A long search keeps no record of its late estimates, which are then `forgotten`.
    """

    log_h: float
    edges: tuple[Edge, ...] = ()
    asked: dict[Prefix, bool] = field(default_factory=dict)
    reasons: tuple[Reason, ...] = ()
    spent: int | None = None
    forgotten: bool = False

    @classmethod
    def of(cls, event: Estimated) -> "Look":
        asked = dict.fromkeys(event.reused, False)
        asked.update(dict.fromkeys(event.evaluated, True))
        spent = None if event.deferred else len(event.evaluated) + event.unlisted
        return cls(event.log_h, event.edges, asked, event.reasons, spent)


@dataclass(frozen=True)
class Column:
    """One heuristic's values in the drawn nodes. A node that would cost too much has none."""

    key: str
    symbol: str
    in_use: bool
    looks: dict[Prefix, Look]
    bound: Bound | None = None


def columns(
    tree: CachedTree, inner: list[Prefix], replay: Replay, d: int | None, most: int, *, live: bool
) -> list[Column]:
    """The columns of h_l^d and h_nl^d, unless `d` is None, and of the search's own heuristic.

    Each may spend `most` evaluations, on the `inner` nodes in their order. A tree that is not
    `live` is only a trace's excerpt, and has no model to ask.
    """
    recorded = {p: Look.of(replay.estimates[p]) for p in inner if p in replay.estimates}
    usual: list[Bound] = [] if d is None else [LevelMaxima(d), BestPath(d)]
    if tree.wide and tree.foreseeable:  # a column of dashes would only take room
        usual = [bound for bound in usual if live and bound.cost(tree, 0) <= most]
    found = {bound.symbol: bound for bound in (*usual, replay.bound) if bound}
    found = dict(list(found.items())[-2:])  # a newer bound stands beside the paper's tighter one
    # An estimate that the budget interrupted has no edges, and is not the bound's value.
    whole = {prefix: look for prefix, look in recorded.items() if look.edges or look.reasons}
    made = []
    for key, bound in found.items():
        looks = whole if bound is replay.bound else {}
        if live or bound.from_edges:
            looks = _looks(tree, inner, bound, looks, most)
        if bound is replay.bound:
            late = _forgotten(replay, inner).keys() & looks.keys()
            looks |= {prefix: replace(looks[prefix], forgotten=True) for prefix in late}
        made.append(Column(key, bound.title, bound is replay.bound, looks, bound))
    if replay.method.heuristic and not replay.bound:
        made.append(Column("h", "h", True, _forgotten(replay, inner) | recorded))
    return made


def read_at(
    tree: CachedTree, node: Prefix, replay: Replay, d: int | None, most: int, *, live: bool
) -> list[Prefix]:
    """The ends of the edges that the columns read at an inner node. Of many, only the first."""
    ends: list[Prefix] = []
    for column in columns(tree, [node], replay, d, most, live=live):
        look = column.looks.get(node, Look(0))
        ends += [edge.prefix for edge in look.edges]
        for read in list(look.asked)[:MOST_READS_DRAWN]:
            with suppress(NotRecordedError):
                ends += drawn_children(tree, read)
    return ends


def drawn_children(tree: BaseTree, node: Prefix) -> list[Prefix]:
    """All of a node's children, or of a wide one's the likeliest."""
    [edges] = tree.log_edges([node])
    values = range(len(edges)) if len(edges) <= MOST_SIBLINGS else likeliest(edges, 1)
    return [(*node, value) for value in values]


def _forgotten(replay: Replay, inner: list[Prefix]) -> dict[Prefix, Look]:
    """The h that the search gave a node, where the trace does not say how it came about."""
    ledger = replay.ledger
    unexplained = (p for p in inner if p in ledger.numbers and p not in replay.estimates)
    nodes = (ledger.numbers[prefix] for prefix in unexplained)
    events = (ledger.created[node] for node in nodes if replay.is_estimated(node))
    return {event.prefix: Look(event.log_h, forgotten=True) for event in events}


def _looks(
    tree: CachedTree, inner: list[Prefix], bound: Bound, looks: dict[Prefix, Look], left: int
) -> dict[Prefix, Look]:
    """Adds to `looks` the bound's value at as many nodes as `left` evaluations pay for."""
    limit = tree.max_evaluations
    allowed = tree.evaluations + left
    costs = [bound.cost(tree, level) for level in range(tree.depth)]
    wanted = []
    for prefix in inner:
        # The forecast is too high where paths end early, and a costly tree counts for itself.
        if prefix not in looks and (costs[len(prefix)] <= left or not tree.foreseeable):
            wanted.append(prefix)
            if not tree.costly:
                left -= costs[len(prefix)]
    if tree.capability(WeightSigns) and not all_monotone(tree):
        fetch(tree, {prefix: len(bound.levels(tree, len(prefix))) for prefix in wanted})
    tree.max_evaluations = min(limit, allowed)  # h_flip's forecast is only the least it takes
    for prefix in wanted:
        asked = tree.asked = dict[Prefix, bool]()
        with suppress(NotRecordedError, UnaffordableError, OutOfBudget):
            log_h = bound.log_h(tree, prefix)
            parent = looks.get(prefix[:-1]) if prefix else None
            fresh = {node: parent is None or node not in parent.asked for node in asked}
            tree.asked = None
            looks[prefix] = Look(
                log_h, bound.edges(tree, prefix), fresh, bound.reasons(tree, prefix)
            )
    tree.asked = None
    tree.max_evaluations = limit
    return looks


def fetch(tree: BaseTree, levels_below: dict[Prefix, int]) -> None:
    """Evaluate so many levels below each node, with one call to each link."""
    by_level = defaultdict[int, dict[Prefix, int]](dict)
    for prefix, levels in levels_below.items():
        if levels:
            by_level[len(prefix)][prefix] = levels
    for level in range(tree.depth):
        wanted, deeper = by_level[level], by_level[level + 1]
        for (prefix, levels), edges in zip(
            wanted.items(), tree.log_edges(list(wanted)), strict=True
        ):
            for child in children([prefix], [edges]) if levels > 1 else ():
                deeper[child] = max(deeper.get(child, 0), levels - 1)
