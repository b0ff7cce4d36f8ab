"""What A* needs of a heuristic, and a user's function in that form."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar

from core.errors import InputError
from core.memory import Memory
from core.trace import Edge
from core.tree import BaseTree, Prefix, Tree, describe, log


class Heuristic(ABC):
    """An estimate of the largest product of edges from a node to a leaf."""

    admissible: ClassVar[bool] = False
    """True only for the built-in bounds: nothing else may prove an answer."""

    @property
    @abstractmethod
    def name(self) -> str:
        """What follows `astar:` in a method's name."""

    @property
    @abstractmethod
    def title(self) -> str:
        """Its name for people."""

    @abstractmethod
    def log_h(self, tree: Memory, prefix: Prefix) -> float:
        """The logarithm of the estimate. Never called at a leaf."""

    def edges(self, tree: Memory, prefix: Prefix) -> tuple[Edge, ...]:
        """The edges whose product is the estimate, if it is such a product."""
        return ()

    def check(self, tree: BaseTree, max_evaluations: int) -> None:  # noqa: B027 - optional
        """Raise `UnaffordableError` if a single estimate is sure to break the budget."""


@dataclass(frozen=True)
class UserHeuristic(Heuristic):
    """A plain function of a tree and a prefix that returns a probability."""

    function: Callable[[Tree, Prefix], float]

    @property
    def name(self) -> str:
        return f"function:{self.title}"

    @property
    def title(self) -> str:
        return getattr(self.function, "__name__", "a function")

    def log_h(self, tree: Memory, prefix: Prefix) -> float:
        try:
            value = self.function(tree, prefix)
        except Exception as error:
            raise InputError(
                f"The heuristic {self.title} raised {type(error).__name__} "
                f"at {describe(prefix)}: {error}"
            ) from error
        return checked_log(value, self.title, prefix)


def checked_log(value: object, title: str, prefix: Prefix) -> float:
    """The logarithm of what a heuristic returned. A value above 1 is merely loose."""
    if not isinstance(value, Real) or math.isnan(value) or value < 0:
        raise InputError(
            f"The heuristic {title} gave {value!r:.60} at {describe(prefix)}; "
            "it must give a number from 0 up."
        )
    # Infinity times a g of 0 would put NaN in the queue.
    return log(min(float(value), sys.float_info.max))
