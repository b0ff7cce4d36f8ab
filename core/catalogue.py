"""The methods by name. A family listed here appears in the pages, the command and studies."""

import difflib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.heuristics.bounds import BestPath, LevelMaxima
from core.heuristics.formula import VOCABULARY, Formula
from core.plugins import LAUNCHED, NamedFunction
from core.search.method import Method
from core.search.methods.astar import AStar
from core.search.methods.beam import Beam
from core.search.methods.epsilon import Epsilon
from core.search.methods.exhaustive import Exhaustive
from core.search.methods.greedy import Greedy
from core.search.methods.monte_carlo import MostFrequent, MostProbable
from core.search.methods.uniform_cost import UniformCost


@dataclass(frozen=True)
class Parameter:
    """What follows the last colon of a name. The type of `default` is the parameter's type."""

    label: str
    help: str
    default: int | float | str
    low: float = 0
    high: float = math.inf

    def parse(self, text: str, name: str) -> int | float | str:
        if isinstance(self.default, str):
            return text
        try:
            value = type(self.default)(text)
        except ValueError:
            value = math.nan
        if not self.low <= value <= self.high:
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            end = "up" if self.high == math.inf else f"to {self.high}"
            raise InputError(f"In {name!r:.60}, {self.label} must be {kind} from {self.low} {end}.")
        return value


@dataclass(frozen=True)
class Family:
    """A method before its parameter is chosen.

    `lineup` has the parameter's values for a view of all methods; by default, just its default.
    `studied` is whether a study that names no methods takes those too.
    """

    key: str
    title: str
    make: Callable[..., Method]
    parameter: Parameter | None = None
    lineup: tuple[Any, ...] | None = None
    studied: bool = True

    @property
    def default(self) -> str:
        return f"{self.key}:{self.parameter.default}" if self.parameter else self.key

    @property
    def methods(self) -> list[Method]:
        if self.parameter is None:
            return [self.make()]
        values = (self.parameter.default,) if self.lineup is None else self.lineup
        return list(map(self.make, values))


DEPTH = Parameter("Depth d", "How many levels the heuristics look ahead.", 2)
WIDTH = Parameter("Width B", "How many nodes the beam keeps on each level.", 2, low=1)
EPSILON = Parameter("Threshold ε", "Only nodes with g above ε are queued.", 0.25, high=1)
DRAWS = Parameter("Draws Q", "How many paths are drawn at random.", 20, low=1)
TEXT = Parameter("Formula for h", f"It may use {VOCABULARY}.", "0.9 * h_nl(2)")
FUNCTION = Parameter("Function", "A function of the heuristics file.", "NAME")

OWN_FORMULA = Family("astar:formula", "A* with a formula", lambda t: AStar(Formula(t)), TEXT, ())
OWN_FUNCTION = Family(
    "astar:function", "A* with a function", lambda f: AStar(NamedFunction(f)), FUNCTION, ()
)

# In the order of every picker, table and legend.
FAMILIES = (
    Family("uniform-cost", "Uniform-cost", UniformCost),
    Family("astar:h_nl", "A* with h_nl", lambda d: AStar(BestPath(d)), DEPTH, (1, 2, 3)),
    Family("astar:h_l", "A* with h_l", lambda d: AStar(LevelMaxima(d)), DEPTH, (1, 2, 3)),
    Family("astar:h_l:all", "A* with h_l, all levels", lambda: AStar(LevelMaxima("all"))),
    OWN_FORMULA,
    OWN_FUNCTION,
    Family("epsilon", "ε-approximate", Epsilon, EPSILON),
    Family("greedy", "Greedy", Greedy),
    Family("beam", "Beam", Beam, WIDTH, (2, 3)),
    # The paper's tables leave these out.
    Family("mc-mode", "Monte Carlo mode", MostFrequent, DRAWS, studied=False),
    Family("mc-best", "Monte Carlo best", MostProbable, DRAWS, studied=False),
    Family("exhaustive", "Exhaustive", Exhaustive, studied=False),
)


def split_name(name: str) -> tuple[Family, int | float | str | None]:
    """A method's family, and its parameter if it takes one."""
    for family in FAMILIES:
        if family.key == name and not family.parameter:
            return family, None
    for family in FAMILIES:
        if family.parameter and name.startswith(f"{family.key}:"):
            return family, family.parameter.parse(name.removeprefix(f"{family.key}:"), name)
    examples = [family.default for family in FAMILIES]
    close = difflib.get_close_matches(name[:60], examples, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Methods look like: {', '.join(examples)}."
    raise InputError(f"There is no method {name!r:.60}. {hint}")


def as_method(method: str | Method) -> Method:
    """The method that a name stands for; a method as it is."""
    if isinstance(method, Method):
        return method
    if not isinstance(method, str):
        raise InputError(f'A method is a name such as "beam:2" or AStar(function), not {method!r}.')
    family, value = split_name(method)
    return family.make() if value is None else family.make(value)


def lineup(*, study: bool = False) -> list[Method]:
    """The methods that a view of all methods shows, or that a study takes by default."""
    return [m for family in FAMILIES if family.studied or not study for m in family.methods]


def functions() -> list[str]:
    """A* with each function of the heuristics file."""
    return [f"{OWN_FUNCTION.key}:{name}" for name in LAUNCHED.functions]
