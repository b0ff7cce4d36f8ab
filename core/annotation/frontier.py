"""The queued nodes of a recorded search, in their order, after any step."""

import heapq
import math
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property, partial

from core.annotation.ledger import QUEUED, Ledger
from core.searching.method import MethodInfo
from core.searching.nodes import ROUNDING, Node

FAR = 10_000
"""For a step this far ahead, one look at the queue costs less than a heap of all of it."""


class Frontier:
    """It moves through the steps with a heap, so asking for all of them in their order is cheap."""

    def __init__(self, ledger: Ledger, method: MethodInfo, node: Callable[[int], Node]) -> None:
        self._ledger = ledger
        self._method = method
        self._rank = method.rank
        self._node = node
        self._rewind()

    def first(self, step: int, count: int) -> list[int]:
        """So many of the nodes that are queued after this step."""
        if step - self._step > FAR:
            return heapq.nsmallest(
                count, self._contenders(step, count), partial(self._rank_of, step=step)
            )
        self._go_to(step)
        found: list[tuple[tuple[object, ...], int, int]] = []
        while self._heap and len(found) < count:
            entry = heapq.heappop(self._heap)
            _, node, since = entry
            if self._queued_since.get(node) == since:
                found.append(entry)
        for entry in found:
            heapq.heappush(self._heap, entry)
        return [node for _, node, _ in found]

    def draws(self, step: int) -> Counter[int]:
        """How often each leaf has been drawn after this step."""
        self._go_to(step)
        return self._draws

    def _contenders(self, step: int, count: int) -> list[int]:
        """The queued nodes, without those whose priority is too low to be among the first."""
        ledger = self._ledger
        method = self._method
        states = bytearray([ledger.fresh]) * ledger.created_by[step]
        for change in range(ledger.changed_by[step]):
            states[ledger.changed_nodes[change]] = ledger.changed_to[change]
        queued = [node for node, state in enumerate(states) if state == QUEUED]
        if not method.priority or method.frontier == "stack":
            return queued
        events = map(ledger.created.__getitem__, queued)
        log_e = array("d", (event.log_g + method.weight * event.log_h for event in events))
        least = min(heapq.nlargest(count, log_e), default=0.0) - ROUNDING
        return [node for node, own in zip(queued, log_e, strict=True) if own >= least]

    def _rewind(self) -> None:
        self._step = -1
        self._created = 0
        self._changed = 0
        self._heap: list[tuple[tuple[object, ...], int, int]] = []
        """Each node with its rank, and the step at which it was put in. Some have left since."""
        self._queued_since: dict[int, int] = {}
        self._draws = Counter[int]()

    def _go_to(self, step: int) -> None:
        if step < self._step:
            self._rewind()
        ledger = self._ledger
        created = ledger.created_by[step]
        changed = ledger.changed_by[step]
        states = dict.fromkeys(range(self._created, created), ledger.fresh)
        changes = slice(self._changed, changed)
        states.update(zip(ledger.changed_nodes[changes], ledger.changed_to[changes], strict=True))
        for node, state in states.items():
            if state == QUEUED:
                self._queued_since[node] = step
                heapq.heappush(self._heap, (self._rank_of(node, step), node, step))
            else:
                self._queued_since.pop(node, None)
        for passed in range(max(1, self._step + 1), step + 1) if ledger.sampling else ():
            node = ledger.current[passed]
            if ledger.is_draw(passed) and self._node(node).leaf:
                self._draws[node] += 1
        self._step = step
        self._created = created
        self._changed = changed

    def _rank_of(self, number: int, step: int) -> tuple[object, ...]:
        node = self._node(number)
        if self._method.priority:
            return self._rank(node)
        # The method's rule is not known, but the order of its visits is.
        depth = -len(node.prefix) if self._method.frontier == "stack" else 0
        turns = self._turns.get(number, ())
        past = bisect_right(turns, step)
        return depth, turns[past] if past < len(turns) else math.inf, *self._rank(node)

    @cached_property
    def _turns(self) -> dict[int, list[int]]:
        """The steps that visit each node."""
        turns = defaultdict[int, list[int]](list)
        for step, node in enumerate(self._ledger.current):
            turns[node].append(step)
        return turns
