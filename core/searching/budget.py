"""How much a search may spend, and how much it has spent."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from core.errors import check_count
from core.progress import Progress

MAX_NODES = 100_000
MAX_EVALUATIONS = 1_000_000

OnStep = Callable[[int], object]
"""Called after each step with the number of nodes so far. That is far cheaper than events."""


@dataclass(frozen=True)
class Budget:
    nodes: int = MAX_NODES
    evaluations: int = MAX_EVALUATIONS

    def __post_init__(self) -> None:
        check_count("max_nodes", self.nodes, 1)
        check_count("max_evaluations", self.evaluations, 1)

    def for_nodes(self, nodes: int | None) -> "Budget":
        """With another number of nodes, if one is given. More nodes get more evaluations too."""
        if nodes is None:
            return self
        nodes = check_count("max_nodes", nodes, 1)
        return Budget(nodes, max(self.evaluations, self.evaluations * nodes // self.nodes))


def counter(progress: Progress, doing: str, budget: Budget) -> OnStep:
    """Reports how much of its budget a search has spent."""

    def on_step(nodes: int) -> None:
        progress(
            min(1, nodes / budget.nodes), f"{doing}: {nodes:,} of at most {budget.nodes:,} nodes"
        )

    return on_step


SCREEN_BUDGET = Budget(40_000, 200_000)
"""It keeps a search that someone is waiting to see to seconds."""
SLOW_MODEL_BUDGET = Budget(2_000, 20_000)
"""The same where predict_proba must be asked, which takes some 300 times as long as reading a
linear model directly."""


class OutOfBudget(BaseException):
    """Ends a search whose `budget` is spent. A user's `except Exception` does not catch it."""

    def __init__(self, budget: str) -> None:
        self.budget = budget


class Meter:
    """Counts a search's nodes against its budget. `CachedTree` counts the evaluations."""

    def __init__(self, max_nodes: int, on_step: OnStep | None) -> None:
        self.nodes = 0
        self.exhausted: str | None = None
        """The budget that ran out first: "nodes" or "evaluations"."""
        self._max_nodes: float = max_nodes
        self._on_step = on_step

    @property
    def nodes_left(self) -> float:
        return self._max_nodes - self.nodes

    def count_step(self, nodes: int) -> None:
        """Count a step of so many nodes, or raise `OutOfBudget` if they do not fit."""
        if self.nodes + nodes > self._max_nodes:
            raise OutOfBudget("nodes")
        self.nodes += nodes
        if self._on_step is not None:
            self._on_step(self.nodes)

    def stop_at_next_step(self, exhausted: str) -> None:
        """Note that a budget ran out in the middle of a step, and allow no further one."""
        self.exhausted = exhausted
        self._max_nodes = self.nodes

    def lift_limit(self, exhausted: str) -> None:
        """Note that a budget ran out, and allow the steps that are still needed to reach a leaf."""
        self.exhausted = self.exhausted or exhausted
        self._max_nodes = math.inf
