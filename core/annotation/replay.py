"""A trace, regrouped by step and by node. Everything shown of a search is read from here."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, TypeVar

from core.annotation.frontier import Frontier
from core.annotation.ledger import NONE, Ledger
from core.annotation.story import Story
from core.catalogue import as_bound, info_by_name
from core.searching.events import Noted, Others, Pruned, Sampled, Visited
from core.searching.nodes import Node
from core.searching.prefixes import Prefix
from core.searching.trace import Trace

T = TypeVar("T")

FRONTIER_SHOWN = 12


@dataclass
class Step:
    """What happened in a step, and how things stood after it. Step 0 precedes the first visit."""

    number: int
    nodes: int
    evaluations: int
    notes: dict[str, Noted]
    cause: Visited | Sampled | None
    again: bool
    created: list[Node]
    pruned: list[Pruned]
    merged: list[Pruned]
    others: dict[Prefix, Others]
    rival: Node | None = None
    """The best of the nodes that were passed over for this visit."""
    frontier: list[Prefix] = field(default_factory=list)
    """The first of the queued nodes; under Monte Carlo, the leaves drawn most often."""
    frontier_size: int = 0
    draws: dict[Prefix, int] = field(default_factory=dict)
    """How often the leaves in `frontier`, and this step's, have been drawn."""


class Replay:
    """A search's `steps`, and each node's story. Each is made from the ledger when first asked for.

    So a picture of a few nodes costs little, however large the search.
    """

    def __init__(self, trace: Trace, frontier_shown: int = FRONTIER_SHOWN) -> None:
        self.method = trace.info or info_by_name(trace.method)
        self.result = trace.result
        self.bound = as_bound(self.method.heuristic)
        """Its heuristic, if that is a built-in one and so known to be admissible."""
        self.ledger = Ledger(trace, self.method)
        self.sampling = self.ledger.sampling
        self.last = self.ledger.last
        self.estimates = self.ledger.estimates
        self.others = self.ledger.others
        self._trace = trace
        self._shown = frontier_shown
        self._stories: dict[int, Story] = {}
        self._steps: dict[int, Step] = {}
        self._node = _node_maker(trace, self.ledger)
        self._frontier = Frontier(self.ledger, self.method, self._node)

    @property
    def stories(self) -> Mapping[Prefix, Story]:
        return _ByNode(self.ledger, self._story)

    @property
    def children(self) -> Mapping[Prefix, list[Story]]:
        """The created children of each node that was expanded."""
        ledger = self.ledger

        def below(node: int) -> list[Story]:
            return list(map(self._story, ledger.children(node)))

        return _ByNode(ledger, below, among=ledger.has_children)

    @property
    def steps(self) -> Sequence[Step]:
        return _ByStep(self.last, self._step)

    def log_e(self, log_g: float, log_h: float) -> float:
        return log_g + self.method.weight * log_h

    def rules_out(self, node: Node) -> bool:
        return node.log_g == -math.inf and self._trace.tree.rules_out(node.prefix)

    def move(self, step: int) -> Prefix | None:
        """The node that a step visits or draws. None before the first, and after the last."""
        cause = self.ledger.causes[step] if step <= self.last else None
        return cause.prefix if cause else None

    def visited(self) -> list[Prefix]:
        """The nodes that were visited or lie on a drawn path, in the order of their first time."""
        causes = dict.fromkeys(cause.prefix for cause in self.ledger.causes if cause)
        paths = (prefix[:end] for prefix in causes for end in range(len(prefix) + 1))
        return list(dict.fromkeys(paths) if self.sampling else causes)

    def visits(self, prefix: Prefix) -> int:
        node = self.ledger.numbers.get(prefix)
        return 0 if node is None else self.ledger.visits[node]

    def meeting(self, prefix: Prefix) -> tuple[int, Node] | None:
        """If a node was merged, the step of that and the node that it met."""
        met = self.ledger.meetings.get(self.ledger.numbers.get(prefix, NONE))
        return met and (met[0], self._story(met[1]).node)

    def is_dead_end(self, prefix: Prefix) -> bool:
        return self._trace.tree.is_dead_end(prefix)

    @property
    def is_stuck(self) -> bool:
        """Whether it ended without a leaf, as a search of a graph can."""
        return not self._trace.tree.is_leaf(self.result.prefix)

    def best_leaf_visited(self) -> float:
        """Its log g."""
        is_leaf = self._trace.tree.is_leaf
        leaves = (cause for cause in self.ledger.causes if cause and is_leaf(cause.prefix))
        return max((leaf.log_g for leaf in leaves), default=-math.inf)

    def is_estimated(self, node: int) -> bool:
        """False for a node whose h of 1 may only say that the budget had run out."""
        ledger = self.ledger
        if not self.result.exhausted_budget or ledger.created[node].log_h:
            return True
        return ledger.born(node) < ledger.last_within_budget

    def _story(self, node: int) -> Story:
        if node not in self._stories:
            self._stories[node] = Story(self._node(node), self.ledger.states(node))
        return self._stories[node]

    def _step(self, number: int) -> Step:
        if number not in self._steps:
            step = self._steps[number] = self.happened(number)
            self._add_frontier(step)
        return self._steps[number]

    def happened(self, number: int) -> Step:
        """A step without its queue, which is far cheaper."""
        ledger = self.ledger
        first_event = ledger.events_by[number - 1] if number else 0
        first_node = ledger.created_by[number - 1] if number else 0
        events = self._trace.events[first_event : ledger.events_by[number]]
        return Step(
            number,
            nodes=ledger.nodes_by[number],
            evaluations=ledger.evaluations_by[number],
            notes=ledger.notes_at(number),
            cause=ledger.causes[number],
            again=bool(ledger.again[number]),
            created=[self._story(n).node for n in range(first_node, ledger.created_by[number])],
            pruned=[event for event in events if isinstance(event, Pruned) and not event.meets],
            merged=[event for event in events if isinstance(event, Pruned) and event.meets],
            others={event.prefix: event for event in events if isinstance(event, Others)},
        )

    def _add_frontier(self, step: Step) -> None:
        ledger = self.ledger
        current = ledger.current[step.number]
        if isinstance(step.cause, Visited):
            passed_over = (n for n in self._frontier.first(step.number - 1, 2) if n != current)
            rival = next((self._story(node).node for node in passed_over), None)
            step.rival = None if rival and self.rules_out(rival) else rival
        if self.sampling and step.cause:
            draws = self._frontier.draws(step.number)
            most_drawn = draws.most_common(self._shown)
            step.draws = {ledger.created[node].prefix: times for node, times in most_drawn}
            step.frontier = list(step.draws)
            step.frontier_size = len(draws)
            step.draws[step.cause.prefix] = draws[current]
        else:
            queued = self._frontier.first(step.number, self._shown)
            step.frontier = [ledger.created[node].prefix for node in queued]
            step.frontier_size = int(ledger.frontier_sizes[step.number])


def _node_maker(trace: Trace, ledger: Ledger) -> Callable[[int], Node]:
    """Apart from `Replay`, so that no circle of references keeps a large search in memory."""
    tree = trace.tree

    def node(number: int) -> Node:
        event = ledger.created[number]
        # An older trace rules out every g of 0, but those that were visited came first.
        is_zero = event.log_g == -math.inf
        barred = is_zero and tree.rules_out(event.prefix) and not ledger.visits[number]
        return Node(event.prefix, event.log_g, event.log_h, tree.is_leaf(event.prefix), barred)

    return node


class _ByNode(Mapping[Prefix, T]):
    """What `make` gives for each node's number, under its prefix. `among` says which have one."""

    def __init__(
        self, ledger: Ledger, make: Callable[[int], T], among: bytearray | None = None
    ) -> None:
        self._numbers = ledger.numbers
        self._make = make
        self._among = among

    def __contains__(self, prefix: Any) -> bool:
        node = self._numbers.get(prefix)
        return node is not None and (self._among is None or bool(self._among[node]))

    def __getitem__(self, prefix: Prefix) -> T:
        if prefix not in self:
            raise KeyError(prefix)
        return self._make(self._numbers[prefix])

    def __iter__(self) -> Iterator[Prefix]:
        return iter(self._numbers) if self._among is None else compress(self._numbers, self._among)

    def __len__(self) -> int:
        return len(self._numbers) if self._among is None else sum(self._among)


class _ByStep(Sequence[Step]):
    def __init__(self, last: int, make: Callable[[int], Step]) -> None:
        self._numbers = range(last + 1)
        self._make = make

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(map(self._make, self._numbers[index]))
        return self._make(self._numbers[index])

    def __len__(self) -> int:
        return len(self._numbers)
