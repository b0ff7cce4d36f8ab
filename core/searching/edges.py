"""The likeliest edges of a node with very many children, and the sum of the others."""

import heapq
import math
from abc import abstractmethod
from collections.abc import Collection, Sequence


class WideEdges(Sequence[float]):
    """Log edges that rank and sum themselves, to be fast or because only some are known."""

    @abstractmethod
    def likeliest(self, count: int, without: Collection[int]) -> list[int]: ...

    @abstractmethod
    def mass(self, without: Collection[int]) -> float: ...


def likeliest(edges: Sequence[float], count: int, without: Collection[int] = ()) -> list[int]:
    """Up to `count` values, the likeliest first. Of two equal ones, the smaller comes first."""
    if isinstance(edges, WideEdges):
        return edges.likeliest(count, without)
    top = heapq.nlargest(count + len(without), range(len(edges)), edges.__getitem__)
    return [value for value in top if value not in without][:count]


def mass(edges: Sequence[float], without: Collection[int]) -> float:
    """The summed probability of the other values."""
    if isinstance(edges, WideEdges):
        return edges.mass(without)
    return math.fsum(math.exp(edge) for value, edge in enumerate(edges) if value not in without)
