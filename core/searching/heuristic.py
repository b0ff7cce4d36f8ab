"""What a search needs of a heuristic, and a user's function in that form."""

import inspect
import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from types import CodeType, FrameType
from typing import Any, cast

from core.errors import InputError, line_of, quoted_line
from core.saved_parts import SavedPart
from core.searching.cache import CachedTree
from core.searching.events import Edge, Reason
from core.searching.prefixes import Prefix, describe
from core.searching.tree import BaseTree, Tree, log


class Heuristic(ABC):
    """An estimate of the largest product of edges from a node to a leaf."""

    admissible = False
    """True only for the built-in bounds: nothing else may prove an answer."""

    @property
    @abstractmethod
    def name(self) -> str:
        """How a method's name spells it, as in `astar:h_nl:2`."""

    @property
    @abstractmethod
    def title(self) -> str:
        """Its name for people."""

    @property
    def formula(self) -> str | None:
        """The same heuristic as a formula, if it can be written as one."""
        return None

    @abstractmethod
    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        """The logarithm of the estimate. Never called at a leaf."""

    def edges(self, tree: CachedTree, prefix: Prefix) -> tuple[Edge, ...]:
        """The edges whose product is the estimate, if it is such a product."""
        return ()

    def reasons(self, tree: CachedTree, prefix: Prefix) -> tuple[Reason, ...]:
        """Why the estimate that was just made holds, for a bound that has no `edges` to show."""
        return ()

    def defers(self, tree: CachedTree) -> bool:
        """Whether A* should put off each estimate until its node is at the front of the queue."""
        return False

    def check(self, tree: BaseTree, max_evaluations: int) -> None:  # noqa: B027 - optional
        """Raise `UnaffordableError` if a single estimate is sure to break the budget."""


class UserHeuristic(SavedPart, Heuristic):
    """A plain function of a tree and a prefix that returns a probability, or in costs a cost."""

    saved_as = "heuristic"

    def __init__(self, function: Callable[[Tree, Prefix], float], title: str = "") -> None:
        self.function = function
        self._title = title or getattr(function, "__name__", "a function")

    @property
    def name(self) -> str:
        return f"function:{self.title}"

    @property
    def title(self) -> str:
        return self._title

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        try:
            value = self.function(tree, prefix)
        except (Exception, SystemExit) as error:
            code = self.code()
            place = line_of(error, code.co_filename if code else "")
            what = f"raised {type(error).__name__} at {describe(prefix)}{place}: {error}"
            raise self._error(what, tree) from error
        log_h = checked_log(value, costs=tree.in_costs)
        if log_h is None:
            place = self._returning_line(tree, prefix)
            raise self._error(no_probability(value, prefix, place), tree)
        return log_h

    def _error(self, what: str, tree: CachedTree) -> InputError:
        """If the function wanted weights that the tree lacks, that is the likely cause."""
        message = f"The heuristic {self.title} {what}"
        if tree.asked_for_weights and tree.linear is None:
            why = tree.why_not_linear()
            message = f"{message.removesuffix('.')}. This tree's `linear` is None, because {why}."
        return InputError(message)

    def code(self) -> CodeType | None:
        """The user's own code, inside any decorator, partial or callable object."""
        function: Any = inspect.unwrap(self.function)
        function = getattr(function, "func", function)
        if not hasattr(function, "__code__"):
            function = type(function).__call__
        return getattr(function, "__code__", None)

    def _returning_line(self, tree: CachedTree, prefix: Prefix) -> str:
        """Words for a message that name the line at which the function returns.

        A return leaves no traceback, so the call is made again and watched.
        """
        code = self.code()
        if code is None:
            return ""
        lines = [code.co_firstlineno]

        def watch(frame: FrameType, event: str, argument: object) -> None:
            if event == "return" and frame.f_code is code:
                lines.append(frame.f_lineno)

        profiler = sys.getprofile()
        sys.setprofile(watch)
        try:
            with suppress(Exception):
                self.function(tree, prefix)
        finally:
            sys.setprofile(profiler)
        return quoted_line(code.co_filename, lines[-1])


def checked_log(value: object, *, costs: bool = False) -> float | None:
    """The logarithm of what a heuristic returned, if that is a number from 0 up."""
    if not isinstance(value, (float, Real)):
        return None
    number = cast(float, value)
    if not number >= 0:  # negative, or NaN
        return None
    if not isinstance(number, int):  # an int may be too large for a float
        number = float(number)
    if costs:
        return -math.inf if number > sys.float_info.max else 0.0 - number
    # Infinity times a g of 0 would put NaN in the queue.
    return log(min(number, sys.float_info.max))


def no_probability(value: object, prefix: Prefix, place: str = "") -> str:
    return f"gave {value!r:.60} at {describe(prefix)}{place}; it must give a number from 0 up."
