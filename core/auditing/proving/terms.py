"""Numbers and conditions that depend on a tree's unknown edges, as expressions."""

import math
import operator
import threading
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from core.searching.cache import CachedTree
from core.searching.prefixes import Prefix


class Term:
    """An operation and its arguments. Make one with `term`, so that equal terms are one object.

    These have no other terms as arguments:

    - "number", with a Fraction;
    - "edge", with a node: P(1 | node);
    - "bound", with a built-in `Bound` and a node: its value there;
    - "h*", with a node.

    "root" has a term and the degree. The other operations are the keys of `_ON_FLOATS`.
    """

    __slots__ = ("__weakref__", "arguments", "height", "operation", "parts")

    def __init__(self, operation: str, arguments: tuple[Any, ...]) -> None:
        self.operation = operation
        self.arguments = arguments
        self.parts: list[Term] = [each for each in arguments if isinstance(each, Term)]
        self.height: int = 1 + max((part.height for part in self.parts), default=0)


_MADE: WeakValueDictionary[tuple[str, tuple[Any, ...]], Term] = WeakValueDictionary()
_MAKING = threading.RLock()


def term(operation: str, *arguments: Any) -> Term:
    found = _MADE.get((operation, arguments))
    if found is None:
        new = Term(operation, arguments)
        with _MAKING:  # another proof's thread may be making the same one
            found = _MADE.setdefault((operation, arguments), new)
    return found


@lru_cache(maxsize=1024, typed=True)
def number(value: float | Fraction) -> Term:
    """A float stands for the decimal that it is written as, so 0.1 is a tenth."""
    return term("number", Fraction(repr(value) if isinstance(value, float) else value))


ZERO = number(0)
ONE = number(1)


def edge(node: Prefix, value: int) -> Term:
    one = term("edge", node)
    return one if value else minus(ONE, one)


def plus(a: Term, b: Term) -> Term:
    if a is ZERO:
        return b
    return a if b is ZERO else term("+", a, b)


def minus(a: Term, b: Term) -> Term:
    if a is ONE and b.operation == "-" and b.arguments[0] is ONE:
        return b.parts[1]
    return term("-", a, b)


def times(a: Term, b: Term) -> Term:
    if a is ONE:
        return b
    return a if b is ONE else term("*", a, b)


def extreme(which: str, terms: Iterable[Term]) -> Term:
    """The "max" or the "min" of some terms."""
    distinct = list(dict.fromkeys(terms))
    if len(distinct) == 1:
        return distinct[0]
    half = len(distinct) // 2
    return term(which, extreme(which, distinct[:half]), extreme(which, distinct[half:]))


def negation(condition: Term) -> Term:
    a, b = condition.arguments
    match condition.operation:
        case "<":
            return term("<=", b, a)
        case "<=":
            return term("<", b, a)
        case "=":
            return term("distinct", a, b)
    return term("=", a, b)


def bottom_up(terms: Iterable[Term]) -> list[Term]:
    """Each term within these once, after its parts."""
    found: dict[Term, None] = {}

    def visit(wholes: Iterable[Term]) -> None:
        for whole in wholes:
            if whole not in found:
                visit(whole.parts)
                found[whole] = None

    visit(terms)
    return list(found)


def substituted(terms: list[Term], replacement: Callable[[Term], Term]) -> list[Term]:
    """The terms, with `replacement` applied to each term within them that has no parts."""
    changed: dict[Term, Term] = {}
    for old in bottom_up(terms):
        if not changed.keys().isdisjoint(old.parts):
            changed[old] = term(old.operation, *(changed.get(each, each) for each in old.arguments))
        elif not old.parts:
            new = replacement(old)
            if new is not old:
                changed[old] = new
    return [changed.get(each, each) for each in terms]


_ON_FLOATS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if b else math.nan,
    "max": max,
    "min": min,
    "if": lambda condition, yes, no: yes if condition else no,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "distinct": operator.ne,
}


class Values(dict[Term, float]):
    """What each term comes to on one real tree, in floats. A condition gives a bool."""

    def __init__(self, tree: CachedTree) -> None:
        self._tree = tree

    def __missing__(self, whole: Term) -> float:
        value: float
        match whole.operation, whole.arguments:
            case "number", [fraction]:
                value = float(fraction)
            case "edge", [node]:
                value = self._tree.probabilities(node)[1]
            case "bound", [bound, node]:
                value = bound(self._tree, node)
            case "root", [base, degree]:
                value = max(self[base], 0.0) ** (1 / degree)
            case operation, parts:
                value = _ON_FLOATS[operation](*(self[part] for part in parts))
        self[whole] = value
        return value
