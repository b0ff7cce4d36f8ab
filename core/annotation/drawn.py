"""The drawn nodes' edges, g and states, with the groups that stand for what is not drawn."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import cast

from core.annotation.annotate import Annotated
from core.annotation.replay import Replay
from core.annotation.selection import MOST_SIBLINGS
from core.annotation.story import State
from core.searching.own_trees import SUM_TOLERANCE
from core.searching.prefixes import Prefix
from core.searching.tree import log

# A group is named as its parent's last child. No label has so many values.
OTHERS, RULED_OUT = 10**9, 10**9 + 1
_GROUP_STATES: tuple[State, ...] = ("queued", "pruned", "merged", "ruled-out")
"""A group has the first of these that any of its members has."""


def is_group(prefix: Prefix) -> bool:
    return bool(prefix) and prefix[-1] >= OTHERS


class DrawnNodes:
    """Each drawn node's edge, g and states. It never asks the model, so an edge may be None.

    Two kinds of group are drawn like nodes: a node's `OTHERS`, the children that are not drawn one
    by one, and `RULED_OUT`, the probability that its edges leave over.
    """

    def __init__(self, annotated: Annotated) -> None:
        selection = annotated.selection
        self._replays = annotated.replays
        self._whole = selection.whole
        self.tree = annotated.tree
        self.parents = dict(selection.parents)
        self.log_g: dict[Prefix, float] = {(): 0.0}
        self.log_edge: dict[Prefix, float | None] = {}
        self.counts: dict[Prefix, int] = {}
        """How many nodes each group of others stands for."""
        self.log_best: dict[Prefix, float] = {}
        """For each group, an edge that none of its members exceeds."""
        self.barred: dict[Prefix, float] = {}
        """The nodes that are ruled out themselves, each with all that its parent loses so.

        A trace does not tell how that is divided among siblings.
        """
        self.children = defaultdict[Prefix, list[Prefix]](list)
        for prefix in selection.covered[1:]:
            above = self.log_g[prefix[:-1]]
            edge = self.tree.log_edge(prefix)
            told = [r.stories[prefix].node.log_g for r in self._replays if prefix in r.stories]
            self.log_g[prefix] = told[0] if told else above + cast(float, edge)
            if edge is None and above > -math.inf:
                edge = min(0.0, self.log_g[prefix] - above)
            self.log_edge[prefix] = edge
            self.children[prefix[:-1]].append(prefix)
        folds = {above for prefix, above in self.parents.items() if len(prefix) > len(above) + 1}
        for parent in selection.parents:
            if parent in self.children and parent not in folds:
                self._add_groups(parent)

    def mass(self, prefix: Prefix) -> float:
        """The probability that a node stands for: its g, unless it is ruled out."""
        return self.barred.get(prefix, math.exp(self.log_g[prefix]))

    def log_line(self, prefix: Prefix) -> float | None:
        """The log probability on the line to a drawn node, which may be several folded edges."""
        ends = range(len(self.parents[prefix]) + 1, len(prefix) + 1)
        edges = [self.log_edge[prefix[:end]] for end in ends]
        return None if None in edges else sum(cast(list[float], edges))

    def states(self, replay: Replay, prefix: Prefix) -> list[tuple[int, State]]:
        """Each state that a drawn node takes in this search, with the step at which it does."""
        if is_group(prefix):
            return self._group_states(replay, prefix)
        story = replay.stories.get(prefix)
        told = story.drawn if story else []
        if prefix not in self.barred:
            return told
        # It is ruled out from the moment that it shows, whatever the method makes of it.
        if self._whole:
            told = [(0, "ruled-out"), *told]
        elif not told and len(self._replays) == 1 and self.parents[prefix] in replay.stories:
            told = [(replay.last, "ruled-out")]  # it is on a path that the last step shows
        return [(step, state if state == "expanded" else "ruled-out") for step, state in told]

    def _group_states(self, replay: Replay, prefix: Prefix) -> list[tuple[int, State]]:
        below = [*replay.children.get(prefix[:-1], ()), *replay.others.get(prefix[:-1], ())]
        if prefix[-1] == RULED_OUT:
            return [(min(story.states[0][0] for story in below), "ruled-out")] if below else []
        changes = defaultdict[int, Counter[State]](Counter)
        for story in below:
            if story.others or story.node.prefix not in self.parents:
                changes[story.states[0][0]][story.states[0][1]] += 1
                for (_, before), (step, state) in pairwise(story.drawn):
                    changes[step].update({before: -1, state: 1})
        now = Counter[State]()
        found: list[tuple[int, State]] = []
        for step in sorted(changes):
            now.update(changes[step])
            whole: State = next((state for state in _GROUP_STATES if now[state]), "unreached")
            if not found or found[-1][1] != whole:
                found.append((step, whole))
        return found

    def members(self, group: Prefix, unseen: Iterable[Prefix]) -> tuple[int, float, float]:
        """How many members a group has, with their summed and their best edge.

        Its drawn siblings are members too, for as long as they are `unseen`.
        """
        edges = [self.log_edge[prefix] or 0.0 for prefix in unseen]
        share = math.fsum(map(math.exp, [self.log_edge[group] or 0.0, *edges]))
        return self.counts[group] + len(edges), log(share), max([self.log_best[group], *edges])

    def _add_groups(self, parent: Prefix) -> None:
        drawn = self.children[parent]
        total, shares = self._below(parent)
        if not shares:
            return
        if total > MOST_SIBLINGS and total > len(drawn):
            # A drawn node that the search never created is part of the last share, and leaves it.
            own = (shares.get(p, math.exp(self.log_edge[p] or 0.0)) for p in drawn)
            self._add((*parent, OTHERS), math.fsum([*shares.values(), *(-share for share in own)]))
            self.counts[(*parent, OTHERS)] = total - len(drawn)
            self.log_best[(*parent, OTHERS)] = self._best_undrawn(parent)
        if self.tree.outline.normalised:
            return
        rest = 1 - sum(shares.values())
        barred = [p for p in drawn if self.log_edge[p] == -math.inf and self.tree.rules_out(p)]
        for prefix in barred:
            self.barred[prefix] = max(0, rest) * math.exp(self.log_g[parent])
        if rest > SUM_TOLERANCE and not barred:
            self._add((*parent, RULED_OUT), rest)
            self.log_best[(*parent, RULED_OUT)] = -math.inf

    def _best_undrawn(self, parent: Prefix) -> float:
        """The best edge below a node that leads to no drawn child."""
        drawn = set(self.children[parent])
        if edges := self.tree.edges.get(parent):
            return max(edge for value, edge in enumerate(edges) if (*parent, value) not in drawn)
        replay = next(replay for replay in self._replays if parent in replay.children)
        stories = [*replay.children[parent], *replay.others.get(parent, [])[-1:]]
        best = max(story.node.log_g for story in stories if story.node.prefix not in drawn)
        return best - self.log_g[parent]

    def _below(self, parent: Prefix) -> tuple[int, dict[Prefix, float]]:
        """How many children a node has, and their edges: uncreated ones as a single sum."""
        if edges := self.tree.edges.get(parent):
            return len(edges), {(*parent, value): math.exp(e) for value, e in enumerate(edges)}
        log_g = self.log_g[parent]
        if log_g == -math.inf:
            return 0, {}
        for replay in self._replays:
            if parent in replay.children:
                logs = {story.node.prefix: story.node.log_g for story in replay.children[parent]}
                total = len(logs)
                others = replay.others[parent][-1].others if parent in replay.others else None
                if others:
                    total += others.count
                    logs[parent] = others.log_mass
                return total, {prefix: math.exp(each - log_g) for prefix, each in logs.items()}
        return 0, {}

    def _add(self, group: Prefix, share: float) -> None:
        self.parents[group] = group[:-1]
        self.log_edge[group] = log(share)
        self.log_g[group] = self.log_g[group[:-1]] + log(share)
