"""A heuristic typed as a formula. Python's parser reads it; nothing runs it as Python."""

import ast
import math
import operator
import warnings
from collections.abc import Callable
from typing import ClassVar

from core.errors import InputError
from core.heuristics.auto import Auto
from core.heuristics.bounds import BestPath, Bound, LevelMaxima
from core.heuristics.box import BoxBound
from core.heuristics.completions import greedy_completion, h_star
from core.heuristics.departures import Departures
from core.heuristics.given import GIVEN, Given
from core.heuristics.mistakes import FlippedSigns, LevelMeans
from core.searching.cache import CachedTree
from core.searching.heuristic import Heuristic, checked_log, no_probability
from core.searching.prefixes import Prefix, describe
from core.searching.tree import BaseTree

MAX_LENGTH = 200
MAX_NESTING = 20

Term = Callable[[CachedTree, Prefix], float]


_VALUES: dict[str, Term] = {
    "h_star": h_star,
    "greedy": greedy_completion,
    GIVEN: lambda tree, prefix: tree.number(Given().log_h(tree, prefix)),
    "g": lambda tree, prefix: tree.number(sum(tree.log_path(prefix))),
    "level": lambda tree, prefix: float(len(prefix)),
    "remaining": lambda tree, prefix: float(tree.depth - len(prefix)),
}
_BOUNDS: dict[str, Callable[..., Bound]] = {
    bound.symbol: bound for bound in (LevelMaxima, BestPath, Departures, LevelMeans, FlippedSigns)
}
_WITHOUT_DEPTH = {bound.symbol: bound for bound in (BoxBound(), Auto())}
_EXTREMES: dict[str, Callable[[list[float]], float]] = {"min": min, "max": max}
# Every value is a float, so no power can grow into a huge integer.
_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_COMPARISONS: dict[type, Callable[[float, float], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
VOCABULARY = (
    "h_l(d), h_nl(d), h_flip(d), h_box, h_auto, h_star, greedy, given, g, level, remaining, "
    "numbers, + - * / **, min, max, and a if level < 2 else b"
)


class Formula(Heuristic):
    """For example `0.9 * h_nl(2)`, or `h_l(3) if level < 4 else 1`.

    In a graph with costs, its words stand for costs, and so does its value.
    """

    # A proof works on unknowns. Its subclass replaces `_bound`, and the entries that need floats.
    values: ClassVar[dict[str, Term]] = _VALUES
    arithmetic: ClassVar[dict[type, Callable[[float, float], float]]] = _ARITHMETIC
    extremes: ClassVar[dict[str, Callable[[list[float]], float]]] = _EXTREMES

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        self._bounds: list[Bound] = []
        if not self.text:
            raise InputError(f"The formula is empty. It may use {VOCABULARY}.")
        if len(self.text) > MAX_LENGTH:
            raise InputError(f"The formula is longer than {MAX_LENGTH} characters.")
        for place, character in enumerate(self.text):
            if not (character.isascii() and (character.isalnum() or character in " _.,()+-*/<>=!")):
                hint = "; a power is written **" if character == "^" else ""
                raise self._error(place, f"{character!r} is not allowed{hint}")
        try:
            with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
                expression = ast.parse(self.text, mode="eval").body
        except SyntaxError as error:
            raise self._error((error.offset or len(self.text) + 1) - 1, error.msg) from None
        self._term = self._compile(expression, 0)

    @property
    def name(self) -> str:
        return f"formula:{self.text}"

    @property
    def title(self) -> str:
        return f"h = {self.text}"

    @property
    def formula(self) -> str:
        return self.text

    def check(self, tree: BaseTree, max_evaluations: int) -> None:
        for bound in self._bounds:
            bound.check(tree, max_evaluations)

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        try:
            value = self._term(tree, prefix)
        except InputError:
            raise
        except (ArithmeticError, ValueError) as error:
            raise InputError(
                f"The formula {self.text} has no value at {describe(prefix)}: {error}."
            ) from error
        log_h = checked_log(value, costs=tree.in_costs)
        if log_h is None:
            raise InputError(f"The formula {self.text} {no_probability(value, prefix)}")
        return log_h

    def _error(self, place: int, cause: str) -> InputError:
        marked = f"{self.text[:place]}▸{self.text[place:]}"
        return InputError(f"In the formula {marked}, at character {place + 1}: {cause}.")

    def _bound(self, bound: Bound) -> Term:
        self._bounds.append(bound)
        return bound.asked

    def _compile(self, node: ast.expr, nesting: int) -> Term:
        if nesting > MAX_NESTING:
            raise self._error(node.col_offset, f"it is nested more than {MAX_NESTING} deep")

        def parts(*nodes: ast.expr) -> list[Term]:
            return [self._compile(part, nesting + 1) for part in nodes]

        match node:
            case ast.Constant(int() | float() as number):
                return lambda tree, prefix: float(number)
            case ast.Name(name) if name in _VALUES:
                return self.values[name]
            case ast.UnaryOp(ast.USub(), operand):
                [inner] = parts(operand)
                return lambda tree, prefix: -inner(tree, prefix)
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                apply = self.arithmetic[type(op)]
                a, b = parts(left, right)
                return lambda tree, prefix: apply(a(tree, prefix), b(tree, prefix))
            case ast.IfExp(ast.Compare(left, [test], [right]), yes, no) if (
                type(test) in _COMPARISONS
            ):
                holds = _COMPARISONS[type(test)]
                a, b, then, otherwise = parts(left, right, yes, no)

                def choice(tree: CachedTree, prefix: Prefix) -> float:
                    chosen = then if holds(a(tree, prefix), b(tree, prefix)) else otherwise
                    return chosen(tree, prefix)

                return choice
            case ast.Call(ast.Name(name), [_, _, *_] as arguments, []) if name in _EXTREMES:
                pick = self.extremes[name]
                terms = parts(*arguments)
                return lambda tree, prefix: pick([term(tree, prefix) for term in terms])
            case ast.Call(
                ast.Name(name), [ast.Constant(int() as d) | ast.Name("all" as d)], []
            ) if name in _BOUNDS:
                return self._bound(_BOUNDS[name](d))
            case ast.Name(name) | ast.Call(ast.Name(name), [], []) if name in _WITHOUT_DEPTH:
                return self._bound(_WITHOUT_DEPTH[name])
            case ast.Name(name) if name in _BOUNDS:
                raise self._error(node.col_offset, f"{name} needs a depth, as in {name}(2)")
            case ast.IfExp(condition):
                raise self._error(
                    condition.col_offset, "a condition is one comparison, as in level < 2"
                )
        piece = ast.get_source_segment(self.text, node)
        raise self._error(node.col_offset, f"{piece} is not understood. It may use {VOCABULARY}")
