"""A trace, regrouped by step and by node. Everything shown of a search is read from here."""

import math
from bisect import bisect_left, insort
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from core.catalogue import as_bound, info_by_name
from core.searching.events import Created, Estimated, Event, Noted, Others, Pruned, Sampled, Visited
from core.searching.nodes import Node
from core.searching.prefixes import Prefix
from core.searching.trace import Trace

State = Literal["unreached", "queued", "expanded", "pruned", "ruled-out"]

FRONTIER_SHOWN = 12
COMPLETING = ("dead-end", "budget")
"""The reasons for visits that only finish a path greedily."""


@dataclass(eq=False)
class Story:
    """The states that a node went through, each with the step at which it began.

    With `others`, it is about all the uncreated children of a wide node.
    """

    node: Node
    states: list[tuple[int, State]] = field(default_factory=list)
    others: Others | None = None

    @property
    def state(self) -> State | None:
        return self.states[-1][1] if self.states else None

    @property
    def drawn(self) -> list[tuple[int, State]]:
        """`states` for the picture, where a node stays visited or pruned when a search restarts."""
        found = self.states[:1]
        visited = False
        for (_, before), (step, state) in pairwise(self.states):
            visited = visited or (before == "expanded" and self.others is None)
            if state != "unreached":
                found.append((step, state))
            elif before == "queued":
                found.append((step, "expanded" if visited else "pruned"))
        return found


@dataclass
class Step:
    """What happened in a step, and how things stood after it. Step 0 precedes the first visit."""

    number: int
    nodes: int
    notes: dict[str, Noted]
    cause: Visited | Sampled | None = None
    again: bool = False
    rival: Node | None = None
    """The best of the nodes that were passed over for this visit."""
    created: list[Node] = field(default_factory=list)
    pruned: list[Pruned] = field(default_factory=list)
    others: dict[Prefix, Others] = field(default_factory=dict)
    evaluations: int = 0
    frontier: list[Prefix] = field(default_factory=list)
    """The first of the queued nodes; under Monte Carlo, the leaves drawn most often."""
    frontier_size: int = 0
    draws: dict[Prefix, int] = field(default_factory=dict)
    """How often the leaves in `frontier`, and this step's, have been drawn."""


class Replay:
    """A search's `steps`, and each node's story, rebuilt from its events alone."""

    def __init__(self, trace: Trace, frontier_shown: int = FRONTIER_SHOWN) -> None:
        self.method = trace.info or info_by_name(trace.method)
        self.result = trace.result
        self.bound = as_bound(self.method.heuristic)
        """Its heuristic, if that is a built-in one and so known to be admissible."""
        self.sampling = any(isinstance(event, Sampled) for event in trace.events)
        self.stories: dict[Prefix, Story] = {}
        self.children: dict[Prefix, list[Story]] = {}
        self.others: dict[Prefix, list[Story]] = {}
        """Each wide node's uncreated children. A new story begins whenever one more is created."""
        self.estimates: dict[Prefix, Estimated] = {}
        self.steps: list[Step] = []
        self._tree = trace.tree
        self._shown = frontier_shown
        self._queue: list[tuple[tuple[object, ...], Prefix]] = []
        self._entries: dict[Prefix, tuple[tuple[object, ...], Prefix]] = {}
        self._evaluated: set[Prefix] = set()
        self._draws = Counter[Prefix]()
        self._uncreated = 0
        self._turns = defaultdict[Prefix, deque[int]](deque)
        for turn, event in enumerate(trace.events):
            if isinstance(event, Visited):
                self._turns[event.prefix].append(turn)
        step = Step(-1, 0, {})
        for events in self._by_step(trace.events):
            step = Step(step.number + 1, step.nodes, step.notes)
            for event in events:
                self._apply(event, step)
            self._close(step)
        self.last = step.number
        for before, after in pairwise(self.steps):
            if isinstance(after.cause, Visited) and after.cause.evaluations is not None:
                before.evaluations = after.cause.evaluations

    def log_e(self, log_g: float, log_h: float) -> float:
        return log_g + self.method.weight * log_h

    def rules_out(self, node: Node) -> bool:
        return node.log_g == -math.inf and self._tree.rules_out(node.prefix)

    def visited(self) -> list[Prefix]:
        """The nodes that were visited or lie on a drawn path, in the order of their first time."""
        causes = [step.cause.prefix for step in self.steps if step.cause]
        paths = (p[:end] for p in dict.fromkeys(causes) for end in range(len(p) + 1))
        return list(dict.fromkeys(paths if self.sampling else causes))

    def _by_step(self, events: tuple[Event, ...]) -> list[list[Event]]:
        """The events of each step. A visit is its step's first event, and a draw its last."""
        groups: list[list[Event]] = [[]]
        drawing = self.sampling
        unfinished: list[Event] = []
        for event in events[:-1]:
            if isinstance(event, Visited | Sampled):
                groups.append([*unfinished, event])
                drawing = isinstance(event, Sampled)
                unfinished = []
            elif drawing and (event.prefix or isinstance(event, Others)):
                unfinished.append(event)  # it happened below the root, as part of the next draw
            else:
                groups[-1].append(event)
        groups[-1] += unfinished  # a draw that the budget cut short
        return groups

    def _apply(self, event: Event, step: Step) -> None:
        prefix = event.prefix
        fresh: State = "unreached" if self.sampling else "queued"
        match event:
            case Estimated():
                self.estimates[prefix] = event
                self._evaluated.update(event.evaluated)
            case Created():
                node = Node(prefix, event.log_g, event.log_h, self._tree.is_leaf(prefix))
                # An older trace rules out every g of 0, but those that were visited came first.
                node.barred = self.rules_out(node) and prefix not in self._turns
                self.stories[prefix] = Story(node)
                self._enter(prefix, fresh, step)
                step.created.append(node)
                if prefix:
                    self._expanded(prefix[:-1], step).append(self.stories[prefix])
            case Others():
                self._expanded(prefix, step)
                self._end_others(prefix, "expanded", step)
                state: State = fresh if event.pruned is None else "pruned"
                if event.log_best == -math.inf and self._tree.outline.conditions:
                    state = "ruled-out"
                story = Story(Node(prefix, event.log_best), [(step.number, state)], event)
                self.others.setdefault(prefix, []).append(story)
                if state == "queued":
                    self._uncreated += event.count
                step.others[prefix] = event
            case Pruned():
                self._enter(prefix, "pruned", step)
                step.pruned.append(event)
            case Noted():
                step.notes = {**step.notes, event.name: event}  # earlier steps keep theirs
            case Visited():
                self._turns[prefix].popleft()
                self._enter(prefix, "expanded", step)
                step.cause = event
                step.nodes += 1
                step.again = prefix in self.children
                if step.again and event.reason not in COMPLETING:
                    self._start_again(prefix, step)
                rival = self.stories[self._queue[0][1]].node if self._queue else None
                step.rival = None if rival and self.rules_out(rival) else rival
            case Sampled():
                for level in range(len(prefix) + 1):
                    self._enter(prefix[:level], "expanded", step)
                step.cause = event
                step.nodes += max(1, len(prefix))
                if self._tree.is_leaf(prefix):
                    self._draws[prefix] += 1

    def _expanded(self, prefix: Prefix, step: Step) -> list[Story]:
        if prefix not in self.children:
            self._evaluated.add(prefix)
            self._enter(prefix, "expanded", step)
        return self.children.setdefault(prefix, [])

    def _end_others(self, prefix: Prefix, state: State, step: Step) -> None:
        for story in self.others.get(prefix, [])[-1:]:
            if story.others:
                if story.state == "queued":
                    self._uncreated -= story.others.count
                story.states.append((step.number, state))

    def _start_again(self, prefix: Prefix, step: Step) -> None:
        """A node's children get a new chance. On a stack, even the visited ones wait again."""
        for child in self.children.get(prefix, ()):
            if child.state != "expanded" or self.method.frontier == "stack":
                self._leave_behind(child.node.prefix, step)
                self._enter(child.node.prefix, "queued", step)

    def _leave_behind(self, prefix: Prefix, step: Step) -> None:
        """What lies below this node is unreached in the round that begins."""
        if self.stories[prefix].state == "expanded":
            self._end_others(prefix, "unreached", step)
            for child in self.children.get(prefix, ()):
                self._leave_behind(child.node.prefix, step)
                self._enter(child.node.prefix, "unreached", step)

    def _enter(self, prefix: Prefix, state: State, step: Step) -> None:
        story = self.stories[prefix]
        if state == story.state:
            return
        if story.state == "queued":
            del self._queue[bisect_left(self._queue, self._entries.pop(prefix))]
        story.states.append((step.number, state))
        if state == "queued":
            rank = self.method.rank(story.node)
            if not self.method.priority:  # its rule is not known, but the order of its visits is
                depth = -len(prefix) if self.method.frontier == "stack" else 0
                rank = depth, next(iter(self._turns.get(prefix, ())), math.inf), *rank
            insort(self._queue, self._entries.setdefault(prefix, (rank, prefix)))

    def _close(self, step: Step) -> None:
        step.evaluations = len(self._evaluated)
        if self.sampling and step.cause:
            step.draws = dict(self._draws.most_common(self._shown))
            step.frontier = list(step.draws)
            step.frontier_size = len(self._draws)
            step.draws[step.cause.prefix] = self._draws[step.cause.prefix]
        else:
            step.frontier = [prefix for _, prefix in self._queue[: self._shown]]
            step.frontier_size = len(self._queue) + self._uncreated
        self.steps.append(step)
