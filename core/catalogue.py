"""Turning a name such as "beam:3" or "astar:h_nl:2" into a method or a heuristic.

A name is the key of a kind of method, and then its parameters, with colons between. Each kind in
`KINDS` appears in the pages, the commands and the studies.
"""

import difflib
import inspect
import math
import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.errors import InputError
from core.heuristics.auto import Auto
from core.heuristics.bounds import BestPath, Bound, LevelMaxima
from core.heuristics.box import Box
from core.heuristics.departures import Departures
from core.heuristics.formula import VOCABULARY, Formula
from core.plugins import Plugins
from core.searching.heuristic import Heuristic, UserHeuristic
from core.searching.method import Method, MethodInfo, info_of
from core.searching.methods.astar import AStar
from core.searching.methods.beam import Beam
from core.searching.methods.depth_first import DepthFirst
from core.searching.methods.discrepancy import Discrepancy
from core.searching.methods.epsilon import Epsilon
from core.searching.methods.exhaustive import Exhaustive
from core.searching.methods.greedy import Greedy
from core.searching.methods.ida import IterativeDeepening
from core.searching.methods.monte_carlo import MostFrequent, MostProbable
from core.searching.methods.uniform_cost import UniformCost
from core.searching.methods.weighted import WeightedAStar

DEFAULT_METHOD = "astar:h_nl:2"
TEXT_METHOD = "beam:3"
"""The default for a language model's tree, which is too wide for the usual heuristics."""


@dataclass(frozen=True)
class Parameter:
    """A part of a method's name, after a colon. It has the type of its `default`."""

    label: str
    help: str
    default: int | float | str
    low: float = 0
    high: float = math.inf

    def parse(self, text: str, name: str) -> Any:
        with suppress(ValueError):
            value = type(self.default)(text)
            if isinstance(value, str) or self.low <= value <= self.high:
                return value
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        end = "up" if self.high == math.inf else f"to {self.high}"
        raise InputError(f"In {name!r:.60}, {self.label} must be {kind} from {self.low} {end}.")


@dataclass(frozen=True)
class MethodKind:
    """A method before its parameters are chosen."""

    key: str
    title: str
    make: Callable[..., Method]
    parameters: tuple[Parameter, ...] = ()

    @property
    def default(self) -> str:
        return self.named(*(parameter.default for parameter in self.parameters))

    def named(self, *values: object) -> str:
        return ":".join([self.key, *map(str, values)])


DEPTH = Parameter("Depth d", "How far the heuristics look: so many levels, or departures.", 2)
WIDTH = Parameter("Width B", "How many nodes the beam keeps on each level.", 2, low=1)
EPSILON = Parameter("Threshold ε", "Only nodes with g above ε are queued.", 0.25, high=1)
DRAWS = Parameter("Draws Q", "How many paths are drawn at random.", 20, low=1)
WEIGHT = Parameter("Weight W", "The answer costs at most W times the optimum.", 1.5, 1, 100)
ALLOWED = Parameter("Limit K", "How often a path may leave greedy’s choice.", 1)
TEXT = Parameter("Formula for h", f"It may use {VOCABULARY}.", "0.9 * h_nl(2)")
HEURISTIC = Parameter(
    "Heuristic",
    "It estimates the best product below a node. Pick one, or type a formula.",
    "h_nl:2",
)

OWN_FORMULA = MethodKind("astar:formula", "A* with a formula", lambda t: AStar(Formula(t)), (TEXT,))
ANY_ASTAR = MethodKind("astar", "A*", AStar, (HEURISTIC,))
KINDS = (  # in the order of the pickers
    MethodKind("uniform-cost", "Uniform-cost", UniformCost),
    MethodKind("astar:h_nl", "A* with h_nl", lambda d: AStar(BestPath(d)), (DEPTH,)),
    MethodKind("astar:h_l", "A* with h_l", lambda d: AStar(LevelMaxima(d)), (DEPTH,)),
    MethodKind("astar:h_l:all", "A* with h_l, all levels", lambda: AStar(LevelMaxima("all"))),
    MethodKind("astar:h_flip", "A* with h_flip", lambda d: AStar(Departures(d)), (DEPTH,)),
    MethodKind("astar:h_box", "A* with h_box", lambda: AStar(Box())),
    MethodKind("astar:auto", "A* with h_auto", lambda: AStar(Auto())),
    OWN_FORMULA,
    MethodKind("epsilon", "ε-approximate", Epsilon, (EPSILON,)),
    MethodKind("greedy", "Greedy", Greedy),
    MethodKind("beam", "Beam", Beam, (WIDTH,)),
    MethodKind("mc-mode", "Monte Carlo mode", MostFrequent, (DRAWS,)),
    MethodKind("mc-best", "Monte Carlo best", MostProbable, (DRAWS,)),
    MethodKind("exhaustive", "Exhaustive", Exhaustive),
    MethodKind("depth-first", "Depth-first", DepthFirst, (HEURISTIC,)),
    MethodKind("ida", "IDA*", IterativeDeepening, (HEURISTIC,)),
    MethodKind("weighted", "Weighted A*", WeightedAStar, (WEIGHT, HEURISTIC)),
    MethodKind("discrepancy", "Limited discrepancy", Discrepancy, (ALLOWED,)),
)
_WITH_DEPTH: dict[str, Callable[[Any], Bound]] = {
    bound.symbol: bound for bound in (BestPath, LevelMaxima, Departures)
}
_PAPERS_BOUNDS = (*(f"{h}:{d}" for h in ("h_nl", "h_l") for d in (1, 2, 3)), "h_l:all")
_NEWER_BOUNDS = ("h_flip:2", "h_box", "auto")
BOUNDS = (*_PAPERS_BOUNDS, *_NEWER_BOUNDS)
PAPERS_METHODS = (
    "uniform-cost",
    *(f"astar:{bound}" for bound in _PAPERS_BOUNDS),
    *("epsilon:0.25", "greedy", "beam:2", "beam:3"),
)
NEWER_METHODS = tuple(f"astar:{bound}" for bound in _NEWER_BOUNDS)
LINEUP = (*PAPERS_METHODS, *NEWER_METHODS, "mc-mode:20", "mc-best:20", "exhaustive")
"""The methods that a chart of all methods shows."""


def as_bound(name: str | None) -> Bound | None:
    """The built-in bound that a heuristic's name stands for, if it is one."""
    if found := re.fullmatch(r"(h_n?l|h_flip):([0-9]{1,9}|all)", name or ""):
        d: Any = int(found[2]) if found[2].isdigit() else found[2]
        return _WITH_DEPTH[found[1]](d)
    return {"h_box": Box(), "auto": Auto(), "h_auto": Auto()}.get(name or "")


def built_in_kind(name: str) -> tuple[MethodKind, list[Any]] | None:
    """The kind of method that a name spells, and its parameters' values. None if there is none."""
    for kind in KINDS:
        if name == kind.key and not kind.parameters:
            return kind, []
    if name in (f"astar:{symbol}:all" for symbol in _WITH_DEPTH):  # their kinds take only numbers
        return ANY_ASTAR, [name.removeprefix("astar:")]
    for kind in (*KINDS, ANY_ASTAR):
        texts = name.removeprefix(f"{kind.key}:").split(":", len(kind.parameters) - 1)
        if name.startswith(f"{kind.key}:") and len(texts) == len(kind.parameters):
            return kind, [
                p.parse(text, name) for p, text in zip(kind.parameters, texts, strict=True)
            ]
    return None


def info_by_name(name: str) -> MethodInfo:
    """What can be said of a method from its name alone, as an old trace or a study stores it.

    It runs no plug-in, so a user's method gets nothing but its name.
    """
    with suppress(InputError):
        if (found := built_in_kind(name)) is not None:
            # Only the name of a user's function is needed here, so any function can stand in.
            return info_of(_built_in(*found, lambda text: _heuristic(text, lambda _: max)))
    return MethodInfo(name)


class Catalogue:
    """The built-in methods and those of `plugins`, which are by default the installed ones."""

    def __init__(self, plugins: Plugins | None = None) -> None:
        self._plugins = plugins

    @cached_property
    def plugins(self) -> Plugins:
        return self._plugins or Plugins()

    @property
    def own_names(self) -> list[str]:
        """The plug-ins' methods, and A* with each of their functions."""
        return [*self.plugins.methods, *(f"astar:function:{f}" for f in self.plugins.functions)]

    def method(self, method: str | Method) -> Method:
        """The method that a name stands for. A `Method` gets its named heuristic looked up."""
        if isinstance(method, str) and (found := built_in_kind(method)):
            return _built_in(*found, self.heuristic)
        if isinstance(method, str):
            method = self._own_method(method)
        if not isinstance(method, Method):
            hint = " Call the class, to make one." * inspect.isclass(method)
            raise InputError(
                f'A method is a name such as "beam:2" or a Method, not {method!r}.{hint}'
            )
        if isinstance(given := method.heuristic, Heuristic | None):
            return method
        # Python binds a function in a class's body, so `self` would take the place of `tree`.
        unbound = inspect.ismethod(given) and len(inspect.signature(given).parameters) < 2
        (method := copy(method)).heuristic = self.heuristic(given.__func__ if unbound else given)
        return method

    def heuristic(self, heuristic: object) -> Heuristic:
        """The heuristic that a name, a formula or a function stands for."""
        if isinstance(heuristic, str):
            try:
                return _heuristic(heuristic, self._function)
            except InputError:
                if heuristic not in self.plugins.functions:
                    raise
                return UserHeuristic(self._function(heuristic), heuristic)
        if isinstance(heuristic, Heuristic) or callable(heuristic):
            return AStar(heuristic).heuristic
        raise InputError(
            f"A heuristic is a function of (tree, prefix) or a formula, not {heuristic!r:.60}."
        )

    def _own_method(self, name: str) -> Method:
        if name in self.plugins.methods:
            made: Method = self.plugins.methods[name]()
            return made
        known = [*(kind.default for kind in KINDS), *self.own_names]
        close = difflib.get_close_matches(name[:60], known, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"Methods look like: {', '.join(known)}."
        raise InputError(f"There is no method {name!r:.60}. {hint}")

    def _function(self, name: str) -> Any:
        if name in (functions := self.plugins.functions):
            return functions[name]
        hint = (
            f"They have {', '.join(functions)}"
            if functions
            else "Start with its file (--plugin FILE.py)"
        )
        raise InputError(f"The plug-ins have no heuristic {name!r:.60}. {hint}.")


def _built_in(kind: MethodKind, values: list[Any], heuristic: Callable[[str], Heuristic]) -> Method:
    given = zip(kind.parameters, values, strict=True)
    return kind.make(*(heuristic(value) if p is HEURISTIC else value for p, value in given))


def _heuristic(text: str, function_named: Callable[[str], Any]) -> Heuristic:
    if (name := text.removeprefix("function:")) != text:
        return UserHeuristic(function_named(name), name)
    if text in _WITH_DEPTH:
        raise InputError(f"{text} needs a depth, as in {text}:2.")
    if as_bound(head := text.partition(":")[0]) and head != text:
        raise InputError(f"{head} takes no depth: it always looks down to the leaves.")
    return as_bound(text) or Formula(text.removeprefix("formula:"))
