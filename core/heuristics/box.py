"""h_box: every remaining link is bounded from its model's own parameters."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from core.search.prefixes import Prefix


class Interval(NamedTuple):
    """Where the edges to `value` lie on one level below a node. No edge there exceeds its top."""

    value: int
    log_low: float
    log_high: float


class LinkBounds(ABC):
    """A capability of chains: what a link can give, whatever the labels not yet chosen are."""

    @property
    @abstractmethod
    def bounded(self) -> Sequence[bool]:
        """For each level, whether its model is known. Any other level's interval is 0 to 1."""

    @abstractmethod
    def intervals(self, prefix: Prefix) -> list[Interval]:
        """One for each level from the node's own down."""

    @abstractmethod
    def log_box(self, prefix: Prefix) -> float:
        """The sum of those intervals' `log_high`, and far quicker."""
