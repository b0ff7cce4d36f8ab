"""Turning a name such as "beam:3" or "astar:h_nl:2" into a method or a heuristic.

A name is the key of a kind of method, and then its parameters, with colons between. Each kind in
`KINDS` appears in the pages, the commands and the studies.
"""

import difflib
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import Any

from core.errors import InputError
from core.heuristics.auto import Auto
from core.heuristics.bounds import BestPath, Bound, LevelMaxima
from core.heuristics.box import BoxBound
from core.heuristics.departures import Departures
from core.heuristics.formula import VOCABULARY, Formula
from core.heuristics.given import GIVEN, Given
from core.plugins import Plugins
from core.searching.heuristic import Heuristic, UserHeuristic
from core.searching.kinds import HEURISTIC, MethodKind, Parameter
from core.searching.method import Method, MethodInfo, info_of
from core.searching.methods import (
    beam,
    depth_first,
    discrepancy,
    epsilon,
    exhaustive,
    graph_search,
    greedy,
    ida,
    mcts,
    monte_carlo,
    uniform_cost,
    viterbi,
    weighted,
)
from core.searching.methods.astar import AStar

DEFAULT_METHOD = "astar:h_nl:2"
TEXT_METHOD = "beam:3"
"""The default for a language model's tree, which is too wide for the usual heuristics."""
GRAPH_METHOD = f"astar:{GIVEN}"
"""The default for a graph that brings its own table of h."""

DEPTH = Parameter(
    "Depth d", "How far the heuristics look: so many levels, or departures.", default=2
)
TEXT = Parameter("Formula for h", f"It may use {VOCABULARY}.", default="0.9 * h_nl(2)")

# The kinds of A* are declared here, because `core.searching` does not know the heuristics.
ANY_ASTAR = MethodKind("astar", "A*", AStar, (HEURISTIC,))
_ASTAR_WITH_BOUNDS = (
    MethodKind(
        "astar:h_nl",
        "A* with h_nl",
        lambda d: AStar(BestPath(d)),
        (DEPTH,),
        picker_title="A*, best path ahead",
        about="A* visits the node with the best hope. It bounds what is left by the likeliest path "
        "through the next d levels, which the paper calls h_nl.",
    ),
    MethodKind(
        "astar:h_l",
        "A* with h_l",
        lambda d: AStar(LevelMaxima(d)),
        (DEPTH,),
        picker_title="A*, largest edges",
        about="A* visits the node with the best hope. It bounds what is left by the largest edge "
        "of each of the next d levels, which the paper calls h_l.",
    ),
    MethodKind(
        "astar:h_l:all",
        "A* with h_l, all levels",
        lambda: AStar(LevelMaxima("all")),
        picker_title="A*, all largest edges",
        about="A*, with what is left bounded by the largest edge of every level below.",
    ),
    MethodKind(
        "astar:h_flip",
        "A* with h_flip",
        lambda d: AStar(Departures(d)),
        (DEPTH,),
        picker_title="A*, greedy’s path",
        about="A*, with what is left bounded by greedy’s path and up to d departures from it: "
        "h_flip. It wastes hardly a node where the model is sure of most labels.",
    ),
    MethodKind(
        "astar:h_box",
        "A* with h_box",
        lambda: AStar(BoxBound()),
        picker_title="A*, model’s ranges",
        about="A*, with each later label bounded by the most that its model can give: h_box. It "
        "does best where labels are uncertain and depend little on one another.",
    ),
    MethodKind(
        "astar:auto",
        "A* with h_auto",
        lambda: AStar(Auto()),
        picker_title="A*, automatic",
        about="A* with h_flip, h_box or both, whichever suits the model and the row.",
    ),
)
OWN_FORMULA = MethodKind(
    "astar:formula",
    "A* with a formula",
    lambda text: AStar(Formula(text)),
    (TEXT,),
    about="A* with an estimate of your own. A wrong one can lose the best answer.",
)

KINDS = (  # in the order of the pickers
    uniform_cost.KIND,
    *_ASTAR_WITH_BOUNDS,
    OWN_FORMULA,
    epsilon.KIND,
    greedy.KIND,
    beam.KIND,
    monte_carlo.MODE_KIND,
    monte_carlo.BEST_KIND,
    exhaustive.KIND,
    depth_first.KIND,
    ida.KIND,
    weighted.KIND,
    discrepancy.KIND,
    viterbi.KIND,
    graph_search.KIND,
    mcts.KIND,
)

_WITH_DEPTH: dict[str, Callable[[Any], Bound]] = {
    bound.symbol: bound for bound in (BestPath, LevelMaxima, Departures)
}
_PAPERS_BOUNDS = ("h_nl:1", "h_nl:2", "h_nl:3", "h_l:1", "h_l:2", "h_l:3", "h_l:all")
_NEWER_BOUNDS = ("h_flip:2", "h_box", "auto")
BOUNDS = (*_PAPERS_BOUNDS, *_NEWER_BOUNDS)
PAPERS_METHODS = (
    "uniform-cost",
    *(f"astar:{bound}" for bound in _PAPERS_BOUNDS),
    "epsilon:0.25",
    "greedy",
    "beam:2",
    "beam:3",
)
NEWER_METHODS = tuple(f"astar:{bound}" for bound in _NEWER_BOUNDS)
LINEUP = (*PAPERS_METHODS, *NEWER_METHODS, "mc-mode:20", "mc-best:20", "exhaustive")
"""The methods that a chart of all methods shows."""
GRAPH_LINEUP = (
    GRAPH_METHOD,
    f"graph:{GIVEN}",
    "uniform-cost",
    "greedy",
    f"weighted:2:{GIVEN}",
    f"depth-first:{GIVEN}",
    f"ida:{GIVEN}",
)
"""The textbook's methods for a graph with a table of h."""


def as_bound(name: str | None) -> Bound | None:
    """The built-in bound that a heuristic's name stands for, if it is one."""
    if found := re.fullmatch(r"(h_n?l|h_flip):([0-9]{1,9}|all)", name or ""):
        d: Any = int(found[2]) if found[2].isdigit() else found[2]
        return _WITH_DEPTH[found[1]](d)
    return {"h_box": BoxBound(), "auto": Auto(), "h_auto": Auto()}.get(name or "")


def built_in_kind(name: str) -> tuple[MethodKind, list[Any]] | None:
    """The kind of method that a name spells, and its parameters' values. None if there is none."""
    for kind in KINDS:
        if name == kind.key and not kind.parameters:
            return kind, []
    # The parameter `DEPTH` takes only numbers, and not "all".
    if name in (f"astar:{symbol}:all" for symbol in _WITH_DEPTH):
        return ANY_ASTAR, [name.removeprefix("astar:")]
    for kind in (*KINDS, ANY_ASTAR):
        if not name.startswith(f"{kind.key}:"):
            continue
        # The last parameter may hold colons itself, as in "weighted:2:h_nl:3".
        texts = name.removeprefix(f"{kind.key}:").split(":", len(kind.parameters) - 1)
        if len(texts) == len(kind.parameters):
            given = zip(kind.parameters, texts, strict=True)
            return kind, [parameter.parse(text, name) for parameter, text in given]
    return None


def info_by_name(name: str) -> MethodInfo:
    """What can be said of a method from its name alone, as an old trace or a study stores it.

    It runs no plug-in, so a user's method gets nothing but its name.
    """

    def heuristic_named(text: str) -> Heuristic:
        # Only the name of a user's function is needed here, so any function can stand in.
        return _parse_heuristic(text, function_named=lambda _: lambda tree, prefix: 1.0)

    with suppress(InputError):
        if found := built_in_kind(name):
            kind, values = found
            return info_of(_make_method(kind, values, heuristic_named))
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
        if isinstance(method, str):
            if found := built_in_kind(method):
                kind, values = found
                return _make_method(kind, values, self.heuristic)
            method = self._own_method(method)
        if not isinstance(method, Method):
            hint = " Call the class, to make one." if inspect.isclass(method) else ""
            raise InputError(
                f'A method is a name such as "beam:2" or a Method, not {method!r}.{hint}'
            )
        given: object = method.heuristic
        if isinstance(given, Heuristic | None):
            return method
        # Python binds a function in a class's body, so `self` would take the place of `tree`.
        if inspect.ismethod(given) and len(inspect.signature(given).parameters) < 2:
            given = given.__func__
        method = copy(method)
        method.heuristic = self.heuristic(given)
        return method

    def heuristic(self, heuristic: object) -> Heuristic:
        """The heuristic that a name, a formula or a function stands for."""
        if isinstance(heuristic, str):
            try:
                return _parse_heuristic(heuristic, self._function)
            except InputError:
                if heuristic not in self.plugins.functions:
                    raise
                return UserHeuristic(self._function(heuristic), heuristic)
        if isinstance(heuristic, Heuristic):
            return heuristic
        if callable(heuristic):
            return UserHeuristic(heuristic)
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
        functions = self.plugins.functions
        if name in functions:
            return functions[name]
        if functions:
            hint = f"They have {', '.join(functions)}."
        else:
            hint = "Start with its file (--plugin FILE.py)."
        raise InputError(f"The plug-ins have no heuristic {name!r:.60}. {hint}")


def _make_method(
    kind: MethodKind, values: list[Any], heuristic_named: Callable[[str], Heuristic]
) -> Method:
    arguments = [
        heuristic_named(value) if parameter is HEURISTIC else value
        for parameter, value in zip(kind.parameters, values, strict=True)
    ]
    return kind.make(*arguments)


def _parse_heuristic(text: str, function_named: Callable[[str], Any]) -> Heuristic:
    if text.startswith("function:"):
        name = text.removeprefix("function:")
        return UserHeuristic(function_named(name), name)
    if text == GIVEN:
        return Given()
    if text in _WITH_DEPTH:
        raise InputError(f"{text} needs a depth, as in {text}:2.")
    symbol, colon, _ = text.partition(":")
    if colon and as_bound(symbol):
        raise InputError(f"{symbol} takes no depth: it always looks down to the leaves.")
    return as_bound(text) or Formula(text.removeprefix("formula:"))
