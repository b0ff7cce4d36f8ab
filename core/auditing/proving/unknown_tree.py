"""A tree whose edges are symbols, and the built-in bounds and formulas on such a tree."""

import ast
import math
from collections.abc import Callable
from typing import Any, ClassVar, NoReturn

from core.auditing.proving import definitions
from core.auditing.proving.symbols import Symbol, largest, power, refusal, smallest
from core.auditing.proving.terms import Term, edge, term
from core.auditing.proving.ways import CannotFollow, current_way
from core.heuristics.bounds import BestPath, Bound, Depth, LevelMaxima, h_l, h_nl
from core.heuristics.box import BoxBound, h_box
from core.heuristics.completions import h_star
from core.heuristics.departures import Departures, h_flip
from core.heuristics.formula import Formula
from core.searching.prefixes import Prefix, as_prefix, describe


class UnknownTree:
    """Every tree of one depth at once. It has only the members that all those trees share."""

    __slots__ = ("depth",)
    depth: int

    def __init__(self, depth: int) -> None:
        object.__setattr__(self, "depth", depth)

    def probabilities(self, prefix: Prefix) -> tuple[Symbol, Symbol]:
        node = _node(self, prefix)
        if self.is_leaf(node):
            raise CannotFollow(f"it asks for the edges below {describe(node)}, which is a leaf")
        current_way().read.add(node)
        return Symbol(edge(node, 0)), Symbol(edge(node, 1))

    def is_leaf(self, prefix: Prefix) -> bool:
        return len(prefix) == self.depth

    def __getattr__(self, name: str) -> NoReturn:
        raise CannotFollow(f"it looks at tree.{name}, and a proof knows only the depth and edges")

    __setattr__ = __delattr__ = refusal("it changes the tree")
    __repr__ = refusal("it turns the tree into text")


def _node(tree: UnknownTree, prefix: object) -> Prefix:
    # as_prefix would put a symbol in its message, which raises CannotFollow too.
    node = as_prefix(prefix)
    if len(node) > tree.depth or max(node, default=0) > 1:
        raise CannotFollow(f"it asks for {describe(node)}, which the tree does not have")
    return node


def _built_in(value: Term) -> Symbol:
    current_way().asked_bound = True
    return Symbol(value)


def _value_of(bound: Bound, tree: Any, prefix: Prefix) -> Any:
    if not isinstance(tree, UnknownTree):
        raise CannotFollow(f"it asks for {bound.symbol} of another tree")
    node = _node(tree, prefix)
    if tree.is_leaf(node):
        return 1.0
    if bound.admissible:
        return _built_in(term("bound", bound, node))
    return _built_in(definitions.definition(bound, node, tree.depth))


def _with_depth(kind: Callable[[Depth], Bound]) -> Callable[..., Any]:
    return lambda tree, prefix, d: _value_of(kind(d), tree, prefix)


def _h_star(tree: Any, prefix: Prefix) -> Any:
    return _value_of(BestPath("all"), tree, prefix)


def _greedy(tree: Any, prefix: Prefix) -> Any:
    return _built_in(definitions.greedy(prefix, tree.depth))


def _g(tree: Any, prefix: Prefix) -> Any:
    edges = [tree.probabilities(prefix[:level])[value] for level, value in enumerate(prefix)]
    return math.prod(edges, start=1.0)


BOUNDS: dict[Callable[..., Any], Callable[..., Any]] = {
    h_nl: _with_depth(BestPath),
    h_l: _with_depth(LevelMaxima),
    h_flip: _with_depth(Departures),
    h_box: lambda tree, prefix: _value_of(BoxBound(), tree, prefix),
    h_star: _h_star,
}
"""What takes the place of the public bounds."""


class UnknownFormula(Formula):
    """A formula that can be called with an `UnknownTree`."""

    values: ClassVar = Formula.values | {"h_star": _h_star, "greedy": _greedy, "g": _g}
    arithmetic: ClassVar = Formula.arithmetic | {ast.Pow: power}
    extremes: ClassVar = {"min": smallest, "max": largest}

    def _bound(self, bound: Bound) -> Callable[..., Any]:
        return lambda tree, prefix: _value_of(bound, tree, prefix)

    def __call__(self, tree: Any, prefix: Prefix) -> Any:
        return self._term(tree, prefix)
