"""A tree's best leaf, against which every method's answer is judged."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from core.heuristics.completions import exact_search
from core.searching.budget import Budget, OnStep
from core.searching.events import Result
from core.searching.method import run_search
from core.searching.nodes import exceeds
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree


@dataclass(frozen=True)
class Optimum:
    """A tree's best leaf. If it is not `proven`, it is only the best that the budget could find."""

    prefix: Prefix
    log_probability: float
    proven: bool

    @classmethod
    def of(cls, result: Result) -> "Optimum":
        return cls(result.prefix, result.log_probability, result.proven_optimal)

    def reached_by(self, result: Result) -> bool | None:
        """Whether `result` is as probable as the optimum; None if nothing proves either way."""
        # A model in single precision may give one leaf other last digits in another search.
        if self.prefix != result.prefix and exceeds(self.log_probability, result.log_probability):
            return False
        return True if result.proven_optimal or self.proven else None


class KnowsOptimum(ABC):
    """A shortcut of trees that have a far quicker exact search of their own, as a chain's do."""

    @abstractmethod
    def optimum(self) -> Optimum: ...


def find_optimum(tree: BaseTree, budget: Budget, on_step: OnStep | None = None) -> Optimum:
    knowing = tree.capability(KnowsOptimum)
    if knowing is not None:
        return knowing.optimum()
    return Optimum.of(run_search(tree, exact_search(tree), budget, on_step=on_step)[0])
