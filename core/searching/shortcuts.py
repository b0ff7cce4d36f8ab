"""The shortcuts that a tree can offer to h_l, h_box and h*, if it knows its model's parameters."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.searching.prefixes import Prefix


class WeightSigns(ABC):
    """A shortcut of linear links: the signs of their weights tell where a level's best edge is."""

    @property
    @abstractmethod
    def monotone(self) -> Sequence[bool]:
        """For each level, whether the shortcut works for its link."""

    @abstractmethod
    def candidates(self, prefix: Prefix, level: int) -> list[Prefix]:
        """Nodes of `level` below `prefix`, one of which has the largest edge."""

    @abstractmethod
    def level_maxima(self, prefix: Prefix, stop: int) -> tuple[float, Iterable[bytes]] | None:
        """log h_l down to level `stop` in one vector operation, or None if that is not possible.

        With it come the nodes that the plain loop would have read, so that they can be counted.
        """


class PassesMessages(ABC):
    """A shortcut of chains with a thin structure: h* takes one pass along the labels."""

    @abstractmethod
    def best_below(self, prefix: Prefix) -> tuple[float, Prefix] | None:
        """A node's log h* and the leaf that gives it. None if the structure is not thin."""


class Interval(NamedTuple):
    """The range of all edges to `value` on one level below a node. No allowed edge is higher."""

    value: int
    log_low: float
    log_high: float


class LinkBounds(ABC):
    """A shortcut of chains: the range of each link's output, whatever the open labels are."""

    @property
    @abstractmethod
    def bounded(self) -> Sequence[bool]:
        """For each level, whether its model is known. Any other level's interval is 0 to 1."""

    @abstractmethod
    def intervals(self, prefix: Prefix) -> list[Interval]:
        """The interval of each level, from the node's own level down."""

    @abstractmethod
    def log_box(self, prefix: Prefix) -> float:
        """The sum of those intervals' `log_high`, and far quicker."""
