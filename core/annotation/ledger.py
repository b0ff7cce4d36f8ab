"""A search as columns of numbers, filled in one pass over its events.

A million visits fit in them, where an object for each node and step would not. Nodes are numbered
in the order of their creation, so a parent comes before its children.
"""

import math
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import itemgetter
from typing import Any

from core.annotation.story import State, Story
from core.searching.events import (
    Created,
    Estimated,
    Noted,
    NotedAt,
    Others,
    Pruned,
    Sampled,
    Visited,
)
from core.searching.method import MethodInfo
from core.searching.nodes import Node
from core.searching.prefixes import Prefix
from core.searching.trace import Trace

NONE = -1
"""Stands where a column has no node, step or change to name."""
UNREACHED, QUEUED, EXPANDED, PRUNED, MERGED = range(5)
STATES: tuple[State, ...] = ("unreached", "queued", "expanded", "pruned", "merged")
COMPLETING = ("dead-end", "budget")
"""The reasons for visits that only finish a path greedily."""


class Ledger:
    """A running total, such as `created_by`, has for each step the count when that step ends."""

    def __init__(self, trace: Trace, method: MethodInfo) -> None:
        self.sampling = Sampled in map(type, trace.events)
        self.fresh = UNREACHED if self.sampling else QUEUED
        """The state of a node that has just been created."""

        # For each node:
        self.numbers: dict[Prefix, int] = {}
        self.created: list[Created] = []
        self.parents = array("i")
        self.visits = array("i")
        self.has_children = bytearray()
        """Whether it was expanded. A wide node's children may all be uncreated."""
        self.meetings: dict[int, tuple[int, int]] = {}
        """For those that were merged, the step of that and the node that they met."""

        # For each change of a node's state:
        self.changed_nodes = array("i")
        self.changed_to = bytearray()
        self.prunings: dict[int, str] = {}
        """The reasons, for those changes that prune."""

        # For each step:
        self.causes: list[Visited | Sampled | None] = [None]
        self.current = array("i", [NONE])
        self.again = bytearray(1)
        """Whether it visits a node that was expanded before."""
        self.events_by = array("i")
        self.created_by = array("i")
        self.changed_by = array("i")
        self.nodes_by = array("i")
        self.evaluations_by = array("i")
        self.frontier_sizes = array("d")
        """As floats, since wide nodes can queue more children than 32 bits count."""

        self.estimates: dict[Prefix, Estimated] = {}
        self.notes: dict[str, list[tuple[int, Noted]]] = {}
        """By name, each note with its step."""
        self.notes_in_nodes: dict[str, list[tuple[int, NotedAt]]] = {}
        self.others: dict[Prefix, list[Story]] = {}
        """Each wide node's uncreated children. A new story begins whenever one more is created."""

        self._stack = method.frontier == "stack"
        self._conditions = bool(trace.tree.outline.conditions)
        self._is_dead_end = trace.tree.is_dead_end if trace.tree.outline.graph else None
        self._states = bytearray()
        # Two chains lead from a node through its children and its changes, the latest first.
        self._last_child = array("i")
        self._earlier_sibling = array("i")
        self._last_change = array("i")
        self._earlier_change = array("i")
        self._evaluated: set[Prefix] = set()
        self._nodes = 0
        self._queued = 0
        self._read(trace)
        self._evaluated.clear()
        self.evaluations_by[-1] = trace.result.evaluations  # no later visit gives this count
        self.last = len(self.causes) - 1

    def born(self, node: int) -> int:
        """The step that created a node."""
        return bisect_right(self.created_by, node)

    def children(self, node: int) -> list[int]:
        return list(_chain(self._last_child[node], self._earlier_sibling))[::-1]

    def states(self, node: int) -> list[tuple[int, State]]:
        changes = list(_chain(self._last_change[node], self._earlier_change))[::-1]
        later = [(bisect_right(self.changed_by, c), STATES[self.changed_to[c]]) for c in changes]
        return [(self.born(node), STATES[self.fresh]), *later]

    def notes_at(self, step: int) -> dict[str, Noted]:
        latest = {}
        for name, notes in self.notes.items():
            if count := bisect_right(notes, step, key=itemgetter(0)):
                latest[name] = notes[count - 1][1]
        return latest

    @cached_property
    def last_within_budget(self) -> int:
        """The step after which the search only completed a path, or else its last."""
        steps = reversed(range(self.last + 1))
        return next(step for step in steps if getattr(self.causes[step], "reason", "") != "budget")

    def is_draw(self, step: int) -> bool:
        return isinstance(self.causes[step], Sampled)

    def path(self, node: int) -> list[int]:
        """From the root down to a node."""
        return list(_chain(node, self.parents))[::-1]

    def _read(self, trace: Trace) -> None:
        """A visit is its step's first event, and a draw its last."""
        handlers: dict[type, Callable[[Any], None]] = {
            Created: self._create,
            Visited: self._visit,
            Sampled: self._draw,
            Estimated: self._estimate,
            Pruned: self._prune,
            Others: self._report_others,
            Noted: self._note,
            NotedAt: self._note_at,
        }
        events = trace.events
        causes = (Visited, Sampled)
        backwards = reversed(range(len(events)))
        last_cause = next((at for at in backwards if type(events[at]) in causes), NONE)
        between_draws = self.sampling
        awaits_cause = False
        for at in range(len(events) - 1):
            event = events[at]
            kind = type(event)
            if kind in causes:
                if not awaits_cause:
                    self._close_step(at)
                awaits_cause = False
                between_draws = kind is Sampled
            elif between_draws and at < last_cause and (event.prefix or kind in (Others, NotedAt)):
                self._close_step(at)  # it is part of the next draw, and not of the start
                awaits_cause = True
                between_draws = False
            handlers[kind](event)
        self._close_step(len(events) - 1)

    @property
    def _step(self) -> int:
        return len(self.events_by)

    def _close_step(self, events: int) -> None:
        self.events_by.append(events)
        self.created_by.append(len(self.created))
        self.changed_by.append(len(self.changed_to))
        self.nodes_by.append(self._nodes)
        self.evaluations_by.append(len(self._evaluated))
        self.frontier_sizes.append(self._queued)

    def _create(self, event: Created) -> None:
        prefix = event.prefix
        node = len(self.created)
        if prefix:
            parent = self.numbers[prefix[:-1]]
            if not self.has_children[parent]:
                self._expand(parent)
            self._earlier_sibling.append(self._last_child[parent])
            self._last_child[parent] = node
        else:
            parent = NONE
            self._earlier_sibling.append(NONE)
        self.numbers[prefix] = node
        self.created.append(event)
        self.parents.append(parent)
        self.visits.append(0)
        self.has_children.append(False)
        self._states.append(self.fresh)
        self._last_child.append(NONE)
        self._last_change.append(NONE)
        if not self.sampling:
            self._queued += 1

    def _visit(self, event: Visited) -> None:
        node = self.numbers[event.prefix]
        again = self.has_children[node]
        self.causes.append(event)
        self.current.append(node)
        self.again.append(again)
        self.visits[node] += 1
        self._nodes += 1
        if event.evaluations is not None:
            self.evaluations_by[-1] = event.evaluations
        self._enter(node, EXPANDED)
        if self._is_dead_end and self._is_dead_end(event.prefix):
            self._expand(node)  # no child's event tells of that
        if again and event.reason not in COMPLETING:
            self._start_again(node)

    def _draw(self, event: Sampled) -> None:
        path = self.path(self.numbers[event.prefix])
        self.causes.append(event)
        self.current.append(path[-1])
        self.again.append(False)
        for node in path:
            self._enter(node, EXPANDED)
        if self._is_dead_end and self._is_dead_end(event.prefix):
            self._expand(path[-1])
        for node in path[1:] or path:  # a draw counts its edges, and at least one node
            self.visits[node] += 1
            self._nodes += 1

    def _estimate(self, event: Estimated) -> None:
        self.estimates[event.prefix] = event
        self._evaluated.update(event.evaluated)

    def _prune(self, event: Pruned) -> None:
        node = self.numbers[event.prefix]
        if event.meets:
            self.meetings[node] = self._step, self.numbers[event.meets]
            self._enter(node, MERGED)
        elif self._states[node] != PRUNED:
            self.prunings[len(self.changed_to)] = event.reason
            self._enter(node, PRUNED)

    def _note(self, event: Noted) -> None:
        self.notes.setdefault(event.name, []).append((self._step, event))

    def _note_at(self, event: NotedAt) -> None:
        self.notes_in_nodes.setdefault(event.name, []).append((self._step, event))

    def _report_others(self, event: Others) -> None:
        node = self.numbers[event.prefix]
        if not self.has_children[node]:
            self._expand(node)
        self._end_others(event.prefix, "expanded")
        state = STATES[self.fresh] if event.pruned is None else "pruned"
        if event.log_best == -math.inf and self._conditions:
            state = "ruled-out"
        story = Story(Node(event.prefix, event.log_best), [(self._step, state)], event)
        self.others.setdefault(event.prefix, []).append(story)
        if state == "queued":
            self._queued += event.count

    def _end_others(self, prefix: Prefix, state: State) -> None:
        for story in self.others.get(prefix, [])[-1:]:
            if story.others and story.state == "queued":
                self._queued -= story.others.count
            story.states.append((self._step, state))

    def _expand(self, node: int) -> None:
        self.has_children[node] = True
        self._evaluated.add(self.created[node].prefix)
        self._enter(node, EXPANDED)

    def _start_again(self, node: int) -> None:
        """A node's children get a new chance. On a stack, even the visited ones wait again."""
        for child in self.children(node):
            if self._states[child] != EXPANDED or self._stack:
                self._leave_behind(child)
                self._enter(child, QUEUED)

    def _leave_behind(self, node: int) -> None:
        """What lies below this node is unreached in the round that begins."""
        if self._states[node] == EXPANDED:
            self._end_others(self.created[node].prefix, "unreached")
            for child in self.children(node):
                self._leave_behind(child)
                self._enter(child, UNREACHED)

    def _enter(self, node: int, state: int) -> None:
        before = self._states[node]
        if state == before:
            return
        self._queued += (state == QUEUED) - (before == QUEUED)
        self._states[node] = state
        self._earlier_change.append(self._last_change[node])
        self._last_change[node] = len(self.changed_to)
        self.changed_nodes.append(node)
        self.changed_to.append(state)


def _chain(first: int, following: "array[int]") -> Iterator[int]:
    while first != NONE:
        yield first
        first = following[first]
