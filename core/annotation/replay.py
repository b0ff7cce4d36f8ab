"""A trace, regrouped by step and by node. Everything shown of a search is read from here."""

from bisect import bisect_left, insort
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from core.search.method import Method
from core.search.run import Node
from core.search.trace import Created, Estimated, Event, Pruned, Sampled, Trace, Visited
from core.search.tree import Prefix

State = Literal["unreached", "queued", "expanded", "pruned"]

FRONTIER_SHOWN = 12


@dataclass
class Story:
    """One node's life: each state that it took, with the step."""

    node: Node
    states: list[tuple[int, State]]

    def step_of(self, state: State) -> int | None:
        return next((step for step, taken in self.states if taken == state), None)


@dataclass
class Step:
    """What happened in a step, and how things stood after it. Step 0 precedes the first visit."""

    number: int
    cause: Visited | Sampled | None = None
    rival: Node | None = None
    """The best of the nodes that were passed over for this visit."""
    created: list[Node] = field(default_factory=list)
    pruned: list[Pruned] = field(default_factory=list)
    nodes: int = 0
    evaluations: int = 0
    frontier: list[Prefix] = field(default_factory=list)
    """The first of the waiting nodes; under Monte Carlo, the leaves drawn most often."""
    frontier_size: int = 0
    draws: dict[Prefix, int] = field(default_factory=dict)
    """How often the leaves in `frontier`, and this step's, have been drawn."""


class Replay:
    def __init__(self, trace: Trace, method: Method, frontier_shown: int = FRONTIER_SHOWN) -> None:
        self._shown = frontier_shown
        self.method, self.result = method, trace.result
        self.sampling = any(isinstance(event, Sampled) for event in trace.events)
        self.stories: dict[Prefix, Story] = {}
        self.estimates: dict[Prefix, Estimated] = {}
        self.steps: list[Step] = []
        self._waiting: list[tuple[tuple[object, ...], Prefix]] = []
        self._evaluated: set[Prefix] = set()
        self._draws = Counter[Prefix]()
        for events in self._by_step(trace.events):
            step = Step(len(self.steps), nodes=self.steps[-1].nodes if self.steps else 0)
            for event in events:
                self._apply(event, step)
            self._close(step)

    @property
    def last(self) -> int:
        return len(self.steps) - 1

    def visited(self) -> list[Prefix]:
        """The nodes that were visited or lie on a drawn path, in the order of their first time."""
        steps = {prefix: story.step_of("expanded") for prefix, story in self.stories.items()}
        found = [(step, prefix) for prefix, step in steps.items() if step is not None]
        return [prefix for _, prefix in sorted(found)]

    def _by_step(self, events: tuple[Event, ...]) -> list[list[Event]]:
        """A visit opens its step. A draw closes its step, as the path is made while it is drawn."""
        groups: list[list[Event]] = [[]]
        drawing, unfinished = self.sampling, list[Event]()
        for event in events[:-1]:
            if isinstance(event, Visited | Sampled):
                groups.append([*unfinished, event])
                drawing, unfinished = isinstance(event, Sampled), []
            else:
                (unfinished if drawing and event.prefix else groups[-1]).append(event)
        groups[-1] += unfinished  # a draw that the budget cut short
        return groups

    def _apply(self, event: Event, step: Step) -> None:
        match event:
            case Estimated():
                self.estimates[event.prefix] = event
                self._evaluated.update(event.evaluated)
            case Created():
                node = Node(event.prefix, event.log_g, event.log_h)
                self.stories[node.prefix] = Story(node, [])
                self._enter(node.prefix, "unreached" if self.sampling else "queued", step)
                step.created.append(node)
                if node.prefix:
                    self._evaluated.add(node.prefix[:-1])
            case Pruned():
                self._enter(event.prefix, "pruned", step)
                step.pruned.append(event)
            case Visited():
                self._enter(event.prefix, "expanded", step)
                step.cause, step.nodes = event, step.nodes + 1
                step.rival = self.stories[self._waiting[0][1]].node if self._waiting else None
            case Sampled():
                for level in range(len(event.prefix) + 1):
                    self._enter(event.prefix[:level], "expanded", step)
                step.cause, step.nodes = event, step.nodes + len(event.prefix)
                self._draws[event.prefix] += 1

    def _enter(self, prefix: Prefix, state: State, step: Step) -> None:
        story = self.stories[prefix]
        before = story.states[-1][1] if story.states else None
        if state == before:
            return
        story.states.append((step.number, state))
        entry = self.method.rank(story.node), prefix
        if state == "queued":
            insort(self._waiting, entry)
        elif before == "queued":
            del self._waiting[bisect_left(self._waiting, entry)]

    def _close(self, step: Step) -> None:
        step.evaluations = len(self._evaluated)
        if self.sampling and step.cause:
            step.draws = dict(self._draws.most_common(self._shown))
            step.frontier, step.frontier_size = list(step.draws), len(self._draws)
            step.draws[step.cause.prefix] = self._draws[step.cause.prefix]
        else:
            step.frontier = [prefix for _, prefix in self._waiting[: self._shown]]
            step.frontier_size = len(self._waiting)
        self.steps.append(step)
