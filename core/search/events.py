"""What happens in a search, and its result. Each event has a `kind` and the `prefix` of a node."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from core.search.prefixes import Prefix


def _with_defaults(event: Any, fields: list[Any]) -> None:
    """Unpickle an event of release 1.0.0, which lacks the fields that were added since."""
    event.__init__(*fields)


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
class Reason:
    """One line of why a bound holds. It concerns the `values` that are chosen from `level` on.

    By `kind`, these are the `logs`: for "path", the product of greedy's edges; for "departure",
    the product down to it, its own edge, and the bound on the rest if that was needed; for
    "interval" and "unknown", the least and the greatest edge; for "others", the product of the
    greatest edges on the levels that are not listed.
    """

    kind: str
    level: int
    values: Prefix
    logs: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Created:
    kind: ClassVar[str] = "created"
    prefix: Prefix
    log_g: float
    log_h: float = 0.0


@dataclass(frozen=True, slots=True)
class Visited:
    """`reason` is "chosen", "dead-end", "budget", or a method's own words.

    `evaluations` is the count before this visit, if the events so far do not list them all.
    """

    kind: ClassVar[str] = "visited"
    prefix: Prefix
    log_g: float
    log_h: float = 0.0
    reason: str = "chosen"
    evaluations: int | None = None

    __setstate__ = _with_defaults


@dataclass(frozen=True, slots=True)
class Estimated:
    """A heuristic's value. `edges` multiply to it, or `reasons` explain it; a user's has neither.

    `unlisted` counts the evaluations beyond those in `evaluated`. An estimate that is `deferred`
    was made for the record alone. If the search comes to need it, the event is repeated.
    """

    kind: ClassVar[str] = "estimated"
    prefix: Prefix
    log_h: float
    edges: tuple[Edge, ...] = ()
    evaluated: tuple[Prefix, ...] = ()
    reused: tuple[Prefix, ...] = ()
    reasons: tuple[Reason, ...] = ()
    unlisted: int = 0
    deferred: bool = False

    __setstate__ = _with_defaults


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
