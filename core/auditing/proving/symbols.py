"""What a heuristic's code gets in place of a float that depends on the unknown edges.

A symbol is no kind of float, so no library can take a value from it unnoticed.
"""

import math
import statistics
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from core.auditing.proving.terms import ONE, ZERO, Term, extreme, minus, number, plus, term, times
from core.auditing.proving.ways import CannotFollow, current_way

MOST_STEPS = 150  # of arithmetic, one upon another; terms are worked through by recursion
LARGEST_POWER = 100
LARGEST_ROOT = 100


def as_term(value: object) -> Term | None:
    """None if it is not a number."""
    if isinstance(value, Symbol):
        return value.term
    if not isinstance(value, int | float):
        return None
    if not abs(value) < 1e300:
        raise CannotFollow(f"it calculates with an edge and {value!r:.20}")
    return number(value)


def _quotient(a: Term, b: Term) -> Term:
    if b is ZERO or (b.operation != "number" and current_way().holds(term("=", b, ZERO))):
        raise ZeroDivisionError("float division by zero")
    return term("/", a, b)


def _arithmetic(combine: Callable[[Term, Term], Term], *, reflected: bool = False) -> Any:
    def method(self: "Symbol", other: object) -> Any:
        second = as_term(other)
        if second is None:
            return NotImplemented
        return Symbol(combine(second, self.term) if reflected else combine(self.term, second))

    return method


def _comparison(operation: str, on_floats: Callable[[float, float], bool], *, swap: bool) -> Any:
    def method(self: "Symbol", other: object) -> Any:
        if isinstance(other, float) and not math.isfinite(other):
            return on_floats(0.0, other)  # any finite number gives the same
        second = as_term(other)
        if second is None:
            return NotImplemented
        sides = (second, self.term) if swap else (self.term, second)
        return current_way().holds(term(operation, *sides))

    return method


def refusal(cause: str) -> Any:
    """A method that a proof cannot follow."""

    def method(*arguments: object) -> NoReturn:
        raise CannotFollow(cause)

    return method


class Symbol:
    __slots__ = ("term",)

    def __init__(self, value: Term) -> None:
        if value.height > MOST_STEPS:
            raise CannotFollow(f"it works out a number in more than {MOST_STEPS} steps")
        self.term = value

    __add__ = _arithmetic(plus)
    __radd__ = _arithmetic(plus, reflected=True)
    __sub__ = _arithmetic(minus)
    __rsub__ = _arithmetic(minus, reflected=True)
    __mul__ = _arithmetic(times)
    __rmul__ = _arithmetic(times, reflected=True)
    __truediv__ = _arithmetic(_quotient)
    __rtruediv__ = _arithmetic(_quotient, reflected=True)

    __lt__ = _comparison("<", float.__lt__, swap=False)
    __le__ = _comparison("<=", float.__le__, swap=False)
    __gt__ = _comparison("<", float.__gt__, swap=True)
    __ge__ = _comparison("<=", float.__ge__, swap=True)
    __eq__ = _comparison("=", float.__eq__, swap=False)
    __ne__ = _comparison("distinct", float.__ne__, swap=False)

    __float__ = refusal("it passes an edge to a function that needs its value, as math.log does")
    __int__ = __index__ = __round__ = __trunc__ = refusal("it rounds an edge")
    __floor__ = __ceil__ = __floordiv__ = __rfloordiv__ = __round__
    __mod__ = __rmod__ = __divmod__ = __rdivmod__ = __round__
    __repr__ = __str__ = __format__ = refusal("it turns an edge into text")
    __hash__ = refusal("it uses an edge as a key, or puts it in a set")
    __rpow__ = refusal("it has an edge in an exponent")

    def __bool__(self) -> bool:
        return current_way().holds(term("distinct", self.term, ZERO))

    def __pos__(self) -> "Symbol":
        return self

    def __neg__(self) -> "Symbol":
        return Symbol(minus(ZERO, self.term))

    def __abs__(self) -> "Symbol":
        return Symbol(extreme("max", [self.term, minus(ZERO, self.term)]))

    def __pow__(self, exponent: object) -> Any:
        if isinstance(exponent, Symbol):
            return exponent.__rpow__(self)
        if not isinstance(exponent, int | float):
            return NotImplemented
        ratio = _as_ratio(exponent)
        base = self.term
        if ratio.denominator > 1:
            if self < 0:
                raise CannotFollow("it takes a root of a negative number")
            base = term("root", base, ratio.denominator)
        if ratio < 0 and not self:
            raise CannotFollow("it raises 0 to a negative power")
        power = reduce(times, [base] * abs(ratio.numerator), ONE)
        return Symbol(term("/", ONE, power) if ratio < 0 else power)


def _as_ratio(exponent: float) -> Fraction:
    if abs(exponent) <= LARGEST_POWER:
        ratio = Fraction(exponent).limit_denominator(LARGEST_ROOT)
        if float(ratio) == exponent and abs(ratio.numerator) <= LARGEST_POWER:
            return ratio
    raise CannotFollow(f"it raises an edge to the power {exponent!r:.20}")


def _has_symbol(values: Iterable[object]) -> bool:
    return any(isinstance(value, Symbol) for value in values)


def _extreme(real: Callable[..., Any], never_chosen: float) -> Callable[..., Any]:
    """max or min as one term. The real one would compare, and so double the ways each time."""

    def pick(*arguments: Any, **options: Any) -> Any:
        if len(arguments) == 1:
            arguments = (list(arguments[0]),)
        values = arguments[0] if len(arguments) == 1 else arguments
        if options.keys() - {"default"} or not _has_symbol(values):
            return real(*arguments, **options)
        rivals = [each for each in values if isinstance(each, Symbol) or each != never_chosen]
        if not all(isinstance(each, Symbol) or _is_finite(each) for each in rivals):
            return real(*arguments, **options)
        return Symbol(extreme(real.__name__, filter(None, map(as_term, rivals))))

    return pick


def _is_finite(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < math.inf


def _on_numbers(real: Callable[..., Any], instead: Callable[..., Any]) -> Callable[..., Any]:
    """A function that is `instead` if an argument is a symbol, and otherwise the real one."""

    def function(*arguments: Any, **options: Any) -> Any:
        return (instead if _has_symbol(arguments) else real)(*arguments, **options)

    return function


def _on_list(real: Callable[..., Any], instead: Callable[..., Any]) -> Callable[..., Any]:
    """The same for a function of one list of numbers."""

    def function(numbers: Iterable[Any]) -> Any:
        numbers = list(numbers)
        return (instead if _has_symbol(numbers) else real)(numbers)

    return function


def _is_close(a: Any, b: Any, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> Any:
    return abs(a - b) <= largest(rel_tol * largest(abs(a), abs(b)), abs_tol)


def _mean(numbers: list[Any]) -> Any:
    return sum(numbers) / len(numbers)


class _Float:
    """`float`, which leaves a symbol as it is. It is a class, as annotations need one."""

    def __new__(cls, value: Any = 0.0) -> Any:
        return value if isinstance(value, Symbol) else float(value)


largest = _extreme(max, -math.inf)
smallest = _extreme(min, math.inf)
power = _on_numbers(math.pow, pow)

FOR_SYMBOLS: dict[Callable[..., Any], Callable[..., Any]] = {
    max: largest,
    min: smallest,
    float: _Float,
    math.pow: power,
    math.sqrt: _on_numbers(math.sqrt, lambda value: value**0.5),
    math.fabs: _on_numbers(math.fabs, abs),
    math.isclose: _on_numbers(math.isclose, _is_close),
    math.fsum: _on_list(math.fsum, sum),
    statistics.mean: _on_list(statistics.mean, _mean),
    statistics.fmean: _on_list(statistics.fmean, _mean),
}
"""What takes the place of Python's own functions, where those cannot work on symbols."""
