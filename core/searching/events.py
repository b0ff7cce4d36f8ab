"""What happens in a search, and its result. Each event has a `kind` and the `prefix` of a node."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from core.searching.prefixes import Prefix

MERGED = "merged"


@dataclass(frozen=True, slots=True)
class Result:
    """What a search found, and what it cost.

    Attributes
    ----------
    prefix : tuple of int
        The leaf, as the index of the value chosen on each level. If a search of a graph reached no
        goal, it is the dead end, and the probability is 0.
    labels : tuple
        The same leaf in the data's own column order and values.
    probability, log_probability : float
        The product of the edges down to the leaf, and its natural logarithm.
    cost : float
        In a graph with costs, the sum of those edges. Anywhere else it is −`log_probability`.
    nodes, evaluations : int
        How many nodes were visited, and of how many the tree was asked for the edges.
    proven_optimal : bool
        Whether this search proves that no leaf is more probable.
    upper_bound : float
        No leaf is more probable than this.
    exhausted_budget : "nodes", "evaluations" or None
        The budget that cut the search short, if one did.
    read_weights : bool
        Whether your code read `tree.linear`. What it does with that cannot be counted, so
        `evaluations` is then not comparable with that of another search.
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
    read_weights: bool = False

    @property
    def cost(self) -> float:
        return 0.0 - self.log_probability


@dataclass(frozen=True, slots=True)
class Edge:
    """The edge that leads to the node `prefix`."""

    prefix: Prefix
    log_probability: float


@dataclass(frozen=True, slots=True)
class Reason:
    """One line of why a bound holds. It concerns the `values` that are chosen from `level` on.

    What the `logs` are the logarithms of depends on the `kind`:
    - "path": the product along the greedy path.
    - "departure": the product down to where it leaves that path, its own edge, and the bound on the
      rest if that was needed.
    - "interval" and "unknown": the least and the greatest that the level's edge can be.
    - "others": the product of the greatest edges on the levels that are not listed.
    """

    kind: str
    level: int
    values: Prefix
    logs: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Created:
    """A node has been made. g is its probability, and h the heuristic's value there."""

    kind: ClassVar[str] = "created"
    prefix: Prefix
    log_g: float
    log_h: float = 0.0


@dataclass(frozen=True, slots=True)
class Visited:
    """The search has taken a step, to this node.

    `reason` is "chosen", "dead-end", "budget", or a method's own words. `evaluations` is the count
    before this visit; it is given only if that cannot be worked out from the earlier events.
    """

    kind: ClassVar[str] = "visited"
    prefix: Prefix
    log_g: float
    log_h: float = 0.0
    reason: str = "chosen"
    evaluations: int | None = None


@dataclass(frozen=True, slots=True)
class Estimated:
    """The heuristic has given a node its value.

    A built-in bound explains the value, by the `edges` that multiply to it or by `reasons`. It read
    the edges below the nodes in `evaluated` for the first time, and those in `reused` again.
    `unlisted` counts any further evaluations.

    An estimate is `deferred` if the search put it off, and it was made only so that the trace has
    it. If the search later needs it, the event is repeated.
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


@dataclass(frozen=True, slots=True)
class Pruned:
    """`reason` is the rule that pruned the node, such as "greedy", "beam" or "epsilon".

    If it is "merged", the node `meets` another of the same state, which goes on for both.
    """

    kind: ClassVar[str] = "pruned"
    prefix: Prefix
    reason: str = ""
    meets: Prefix = ()


@dataclass(frozen=True, slots=True)
class Others:
    """The children of a wide node that are not yet created: their summed g and their highest g."""

    kind: ClassVar[str] = "others"
    prefix: Prefix
    count: int
    log_mass: float
    log_best: float
    pruned: str | None = None


@dataclass(frozen=True, slots=True)
class Sampled:
    """A path drawn at random. It ends at an inner node if the draw fell into what is ruled out.

    Its first `selected` edges were not drawn, but chosen by the method.
    """

    kind: ClassVar[str] = "sampled"
    prefix: Prefix
    log_g: float
    selected: int = 0


@dataclass(frozen=True, slots=True)
class Noted:
    """A value that the method shows with `run.note`: a text, a probability, or a node and its g."""

    kind: ClassVar[str] = "noted"
    prefix: Prefix
    name: str
    log_value: float = 0.0
    text: str = ""


@dataclass(frozen=True, slots=True)
class NotedAt:
    """A text or a probability that the method shows inside this node, from now on."""

    kind: ClassVar[str] = "noted-at"
    prefix: Prefix
    name: str
    log_value: float = 0.0
    text: str = ""


@dataclass(frozen=True, slots=True)
class Finished:
    """The last event of every search."""

    kind: ClassVar[str] = "finished"
    prefix: Prefix
    result: Result


Event = Created | Visited | Estimated | Pruned | Others | Sampled | Noted | NotedAt | Finished
Hook = Callable[[Event], object]
