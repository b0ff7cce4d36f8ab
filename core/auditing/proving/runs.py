"""Running a heuristic on unknown edges, once for each way through its code."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from core.auditing.proving.isolation import Isolated, UnusualError
from core.auditing.proving.memos import Memory
from core.auditing.proving.questions import Questions
from core.auditing.proving.symbols import Symbol
from core.auditing.proving.terms import Term, number
from core.auditing.proving.unknown_tree import UnknownFormula, UnknownTree
from core.auditing.proving.ways import CannotFollow, Example, Way, each_way
from core.searching.heuristic import Heuristic, UserHeuristic, checked_log
from core.searching.prefixes import Prefix

HUGE = 1e300


@dataclass(frozen=True)
class Run:
    """One way through the code at one node. It gives either `h` or, in words, a `trouble`."""

    node: Prefix
    way: Way
    h: Term | None = None
    trouble: str = ""
    is_error: bool = False
    """Whether the heuristic may have the same trouble with floats."""


class Runner:
    """Runs a heuristic on every tree of one depth."""

    def __init__(self, heuristic: Heuristic, questions: Questions, example: Example) -> None:
        self.memory = Memory()
        self._questions = questions
        self._example = example
        self._tree = UnknownTree(example.depth)
        self._isolated: Isolated | None = None
        self._function: Callable[[UnknownTree, Prefix], Any] = _neither
        if isinstance(heuristic, UserHeuristic):
            self._function = self._isolated = Isolated(heuristic.function, self.memory)
        elif heuristic.formula is not None:
            self._function = UnknownFormula(heuristic.formula)

    def runs(self, node: Prefix) -> Iterator[Run]:
        for way in each_way(self._questions, self._example):
            yield self._run(node, way)

    def changed(self) -> str | None:
        """Words for something that the runs so far have changed, other than a memo."""
        return self._isolated.changed() if self._isolated else None

    def _run(self, node: Prefix, way: Way) -> Run:
        try:
            value = self._function(self._tree, node)
        except CannotFollow as error:
            is_error = isinstance(error, UnusualError)
            return Run(node, way, trouble=f"{error}{error.place}", is_error=is_error)
        except Exception as error:
            return Run(node, way, trouble=f"it raises {type(error).__name__}", is_error=True)
        if isinstance(value, Symbol):
            return Run(node, way, value.term)
        if type(value) not in (bool, int, float) or checked_log(value) is None:
            return Run(node, way, trouble="it gives no plain number from 0 up", is_error=True)
        return Run(node, way, number(min(value, HUGE)))


def _neither(tree: UnknownTree, prefix: Prefix) -> None:
    raise CannotFollow("it is neither a function nor a formula")
