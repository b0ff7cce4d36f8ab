"""From recorded searches to all the numbers that their picture shows.

A picture shows more than the search computed, such as the optimum and other heuristics' values.
Those are worked out here, in a separate cache, so they never change a search's counts or speed.
After that, drawing no longer needs the model.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import cast

from core.annotation.columns import Column, columns, fetch, read_at
from core.annotation.everywhere import Estimates, estimates_everywhere
from core.annotation.folding import FOLDS_FROM
from core.annotation.optimum import KnowsOptimum, Optimum, find_optimum
from core.annotation.packing import PackedLedger, pack
from core.annotation.replay import Replay
from core.annotation.selection import Selection, select
from core.annotation.wanted import PLAYER, Wanted, node_named
from core.annotation.waste import Waste, twins, waste_of
from core.catalogue import DEPTH
from core.heuristics.bounds import Bound, all_monotone
from core.heuristics.box import unbounded_levels
from core.progress import Progress, silent
from core.searching.budget import Budget, counter
from core.searching.cache import CachedTree
from core.searching.events import Created
from core.searching.excerpt import Excerpt
from core.searching.garbage import young_garbage_only
from core.searching.heuristic import Heuristic
from core.searching.methods.uniform_cost import UniformCost
from core.searching.prefixes import Prefix
from core.searching.shortcuts import WeightSigns
from core.searching.trace import Trace
from core.searching.tree import WIDE, BaseTree

COSTLY_ALLOWANCE = 20
"""How often the picture may evaluate a costly tree for each time that the search did."""


@dataclass(frozen=True)
class Annotated:
    """One or two searches of a tree, ready to be drawn. `columns` has a list for each search."""

    traces: Sequence[Trace]
    replays: list[Replay]
    tree: Excerpt
    optimum: Optimum
    selection: Selection
    columns: list[list[Column]]
    d: int
    h_l_looks: bool | None
    """Whether h_l must read whole levels, as a chain's links are not linear. None if no chain."""
    unbounded: int
    """On how many levels h_box takes 1, because it cannot read the model."""
    estimates: list[Estimates] | None
    """For each search, its columns' values at all its nodes. A figure needs none."""
    opened: Prefix | None = None
    """The node that was wanted."""

    @cached_property
    def twins(self) -> list[list[int]]:
        """For each search, its nodes' numbers in the other one, if there are two."""
        if len(self.replays) == 1:
            return [[]]
        left, right = (replay.ledger for replay in self.replays)
        return [twins(left, right), twins(right, left)]

    @cached_property
    def depth(self) -> int:
        """The levels that a map needs. A graph's paths are mostly far shorter than they may be."""
        if self.tree.outline.graph is None:
            return self.tree.depth
        return 1 + max(len(prefix) for it in self.replays for prefix in it.ledger.numbers)

    @cached_property
    def waste(self) -> list[Waste]:
        return [waste_of(it.ledger, it.result.prefix, self.depth) for it in self.replays]

    @cached_property
    def packed(self) -> list[PackedLedger]:
        found = []
        for side, estimates in enumerate(self.estimates or ()):
            own = next((column.key for column in self.columns[side] if column.in_use), None)
            replay = self.replays[side]
            found.append(pack(replay, self.tree, self.depth, estimates, own, self.twins[side]))
        return found

    @property
    def trace(self) -> Trace:
        """The last search, with all that is needed to draw it again like this."""
        return replace(self.traces[-1], tree=self.tree, d=self.d, info=self.replays[-1].method)


@young_garbage_only()
def annotate(
    traces: Sequence[Trace],
    tree: BaseTree | None = None,
    *,
    both_bounds: bool = True,
    optimum: Optimum | None = None,
    landmarks: Sequence[Prefix] = (),
    extras: Sequence[Prefix] = (),
    compact: bool | None = None,
    wanted: Wanted = PLAYER,
    progress: Progress = silent,
) -> Annotated:
    """Work out all that the picture of these searches needs.

    Without the `tree`, it uses only the part of it that the last trace carries. `both_bounds` shows
    h_l and h_nl in the nodes, whichever heuristic the search used. `compact` folds runs of steps in
    which the search had no choice, and is by default on for deep trees in which no paths meet.

    The paths to `landmarks` are always drawn. The paths to `extras` are drawn only if nothing is
    folded, as they would change the folds.
    """
    progress(1, "Drawing the tree")
    replays = [Replay(trace) for trace in traces]
    stored = traces[-1].tree
    source = tree or stored
    read = CachedTree(source)
    most = source.budget.evaluations
    for trace in traces:
        read.learn(trace.tree.edges, trace.tree.early_leaves)
    if source.costly:
        most = min(most, COSTLY_ALLOWANCE * sum(trace.result.evaluations for trace in traces))
    if optimum is None:
        optimum = _optimum(read, traces, most, progress) if tree else stored_optimum(traces[-1])
    is_graph = source.outline.graph is not None
    both_bounds = both_bounds and not is_graph  # the textbook's nodes have only g, h and f
    if compact is None:
        merges = any(replay.ledger.meetings for replay in replays)
        compact = source.depth >= FOLDS_FROM and not (is_graph or merges)
    ends = [optimum.prefix, *landmarks, *(() if compact else extras)]
    d = depth_of(replays[-1].bound, traces[-1].d)
    usual_d = d if both_bounds else None
    opened = None if wanted.node is None else node_named(source, wanted.node)
    if opened is not None:
        ends.append(opened)
        if wanted.reads and not read.is_leaf(opened):
            ends += read_at(read, opened, replays[-1], usual_d, most, live=tree is not None)
    selection = select(read, replays, ends, wanted.steps, compact=compact)
    below_root = selection.covered[1:]
    created = [replay.ledger.numbers for replay in replays]
    unknown = [p for p in below_root if not any(p in each for each in created)] if tree else []
    fetch(read, {prefix[:-1]: 1 for prefix in unknown})
    single = {}  # of a wide node's edges, a trace keeps only those that are drawn
    for prefix in unknown:
        [edges] = read.log_edges([prefix[:-1]])
        if len(edges) > WIDE:
            single[prefix] = edges[prefix[-1]]

    # What a node inherits is known only from its parent, even if that is folded away.
    needed = {*selection.parents, *(prefix[:-1] for prefix in selection.parents)}
    inner = [p for p in selection.covered if p in needed and not read.is_leaf(p)]
    if source.costly or source.outline.ends_early:
        read.max_evaluations = max(read.evaluations, most)
    found = [columns(read, inner, it, usual_d, most, live=tree is not None) for it in replays]
    estimates = None
    if wanted.steps is None:
        estimates = [
            estimates_everywhere(replay, its, read, tree, selection, progress)
            for replay, its in zip(replays, found, strict=True)
        ]
    if tree is not None:
        stored = Excerpt.of(read, chain(*created, below_root))
        stored.single_edges = single
        stored.optimum = optimum.prefix if optimum.proven else None
    by_looking = not all_monotone(source) if source.capability(WeightSigns) else None
    unbounded = 0 if tree is None else unbounded_levels(tree)
    return Annotated(
        traces,
        replays,
        stored,
        optimum,
        selection,
        found,
        d,
        by_looking,
        unbounded,
        estimates,
        opened,
    )


def depth_of(heuristic: Heuristic | None, chosen: int | None) -> int:
    """The d of the heuristics in the nodes: the search's own if it has one, or the `chosen` one."""
    if isinstance(heuristic, Bound) and heuristic.d != "all":
        return heuristic.d
    return int(DEPTH.default) if chosen is None else chosen


def _optimum(read: CachedTree, traces: Sequence[Trace], most: int, progress: Progress) -> Optimum:
    result = max((each.result for each in traces[::-1]), key=lambda each: each.proven_optimal)
    own = Optimum.of(result)
    if (read.costly or read.wide) and own.proven:
        return own
    if read.costly or read.outline.running_text:
        most //= 2  # each evaluation is slow, and this search is only an extra
    budget = Budget(read.budget.nodes, max(1, most))
    tried = (each.result.nodes for each in traces if each.method == UniformCost.name)
    if max(tried, default=0) >= budget.nodes and not read.capability(KnowsOptimum):
        return own  # it would only be the same search again
    found = find_optimum(read, budget, counter(progress, "Looking for the optimum", budget))
    return found if found.proven or found.reached_by(result) is False else own


def stored_optimum(trace: Trace) -> Optimum:
    tree = trace.tree
    leaf = tree.optimum
    if leaf is None:
        return Optimum.of(trace.result)
    known = {e.prefix: e.log_g for e in trace.events if isinstance(e, Created)}
    ends = [leaf[:level] for level in range(len(leaf) + 1)]
    above = max(level for level, end in enumerate(ends) if end in known)
    edges = [cast(float, tree.log_edge(end)) for end in ends[above + 1 :]]
    return Optimum(leaf, sum(edges, known[ends[above]]), proven=True)
