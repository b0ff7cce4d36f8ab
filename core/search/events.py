"""What happens in a search, and its result. Each event has a `kind` and the `prefix` of a node."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from core.search.prefixes import Prefix


@dataclass(frozen=True, slots=True)
class Result:
    """What a search found, and what it cost.

    `prefix` is the leaf in chain order; `labels` is the same leaf in the data's own column order
    and values. No leaf is more probable than `upper_bound`. `exhausted_budget` is "nodes" or
    "evaluations" when that budget cut the search short.
    """

    prefix: Prefix
    labels: tuple[Any, ...]
    probability: float
    log_probability: float
    nodes: int
    evaluations: int
    proven_optimal: bool = False
    upper_bound: float = 1.0
    exhausted_budget: str | None = None


@dataclass(frozen=True, slots=True)
class Edge:
    """The edge that leads to the node `prefix`."""

    prefix: Prefix
    log_probability: float


@dataclass(frozen=True, slots=True)
class Created:
    kind: ClassVar[str] = "created"
    prefix: Prefix
    log_g: float
    log_h: float = 0.0


@dataclass(frozen=True, slots=True)
class Visited:
    """`reason` is "chosen", "dead-end", "budget", or a method's own words."""

    kind: ClassVar[str] = "visited"
    prefix: Prefix
    log_g: float
    log_h: float = 0.0
    reason: str = "chosen"


@dataclass(frozen=True, slots=True)
class Estimated:
    """A heuristic's value. `edges` multiply to it; a user's heuristic names none."""

    kind: ClassVar[str] = "estimated"
    prefix: Prefix
    log_h: float
    edges: tuple[Edge, ...] = ()
    evaluated: tuple[Prefix, ...] = ()
    reused: tuple[Prefix, ...] = ()


@dataclass(frozen=True, slots=True)
class Pruned:
    """`reason` is the rule that pruned the node, such as "greedy", "beam" or "epsilon"."""

    kind: ClassVar[str] = "pruned"
    prefix: Prefix
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Others:
    """The children of a wide node that are not created: their summed g, and their highest."""

    kind: ClassVar[str] = "others"
    prefix: Prefix
    count: int
    log_mass: float
    log_best: float
    pruned: str | None = None


@dataclass(frozen=True, slots=True)
class Sampled:
    """A draw. It ends at an inner node if it fell into what the tree rules out."""

    kind: ClassVar[str] = "sampled"
    prefix: Prefix
    log_g: float


@dataclass(frozen=True, slots=True)
class Noted:
    """Something that the method keeps track of: a text, or else a probability, perhaps a node's."""

    kind: ClassVar[str] = "noted"
    prefix: Prefix
    name: str
    log_value: float = 0.0
    text: str = ""


@dataclass(frozen=True, slots=True)
class Finished:
    kind: ClassVar[str] = "finished"
    prefix: Prefix
    result: Result


Event = Created | Visited | Estimated | Pruned | Others | Sampled | Noted | Finished
Hook = Callable[[Event], object]
