"""The methods by name. A family listed here appears in `search`, the pages and the command."""

import difflib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from core.admissibility.formula import VOCABULARY, Formula
from core.admissibility.user_file import NamedFunction
from core.errors import InputError
from core.methods.astar import AStar
from core.methods.beam import Beam
from core.methods.bounds import BestPath, LevelMaxima
from core.methods.epsilon import Epsilon
from core.methods.exhaustive import Exhaustive
from core.methods.greedy import Greedy
from core.methods.method import Method
from core.methods.monte_carlo import MostFrequent, MostProbable
from core.methods.uniform_cost import UniformCost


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
    """A method before its parameter is chosen. `lineup` is its part in a view of all methods."""

    key: str
    title: str
    make: Callable[..., Method]
    parameter: Parameter | None = None
    lineup: tuple[Any, ...] = ()

    @property
    def default(self) -> str:
        return f"{self.key}:{self.parameter.default}" if self.parameter else self.key


DEPTH = Parameter("Depth d", "How many levels the heuristics look ahead.", 2)
WIDTH = Parameter("Width B", "How many nodes the beam keeps on each level.", 2, low=1)
EPSILON = Parameter("Threshold ε", "Only nodes with g above ε are queued.", 0.25, high=1)
DRAWS = Parameter("Draws Q", "How many paths are drawn at random.", 20, low=1)
TEXT = Parameter("Formula for h", f"It may use {VOCABULARY}.", "0.9 * h_nl(2)")
FUNCTION = Parameter("Function", "A function of the heuristics file.", "NAME")

FAMILIES = (
    Family("astar:h_nl", "A* with h_nl", lambda d: AStar(BestPath(d)), DEPTH, (1, 2, 3)),
    Family("astar:h_l", "A* with h_l", lambda d: AStar(LevelMaxima(d)), DEPTH, (2, 3)),
    Family("astar:h_l:all", "A* with h_l, all levels", lambda: AStar(LevelMaxima("all"))),
    Family("astar:formula", "A* with a formula", lambda text: AStar(Formula(text)), TEXT),
    Family("astar:function", "A* with a function", lambda f: AStar(NamedFunction(f)), FUNCTION),
    Family("uniform-cost", "Uniform-cost", UniformCost),
    Family("greedy", "Greedy", Greedy),
    Family("beam", "Beam", Beam, WIDTH, (2, 3)),
    Family("epsilon", "ε-approximate", Epsilon, EPSILON, (0.25,)),
    Family("mc-mode", "Monte Carlo mode", MostFrequent, DRAWS, (20,)),
    Family("mc-best", "Monte Carlo best", MostProbable, DRAWS, (20,)),
    Family("exhaustive", "Exhaustive", Exhaustive),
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


def lineup() -> list[Method]:
    """The methods that a view of all methods shows."""
    methods: list[Method] = []
    for family in FAMILIES:
        methods += map(family.make, family.lineup) if family.parameter else [family.make()]
    return methods
