"""What a heuristic learns of a tree while it works out one estimate."""

from dataclasses import dataclass, field

from core.searching.prefixes import Prefix
from core.searching.tree import LogEdges


@dataclass(slots=True)
class Reads:
    """While this is a `CachedTree`'s `reads`, the tree notes here all that it is asked."""

    edges: dict[Prefix, LogEdges] = field(default_factory=dict)
    """The nodes whose edges were read, in that order."""
    caps: dict[Prefix, float] = field(default_factory=dict)
    """Where a built-in bound was asked for, the logarithm of its lowest answer. h* is no higher."""
    ends: set[Prefix] = field(default_factory=set)
    """The nodes above the greatest depth that were found to be leaves."""
    weights: bool = False
    """Whether the model's weights were read, which tell about all edges at once."""

    def cap(self, prefix: Prefix, log_bound: float) -> None:
        self.caps[prefix] = min(log_bound, self.caps.get(prefix, 0.0))
