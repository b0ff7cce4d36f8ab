"""Conditions on products as conditions on sums of logarithms, which a solver decides far faster.

Whatever has no such form is left out, as is the fact that a node's edges sum to 1. So a solution
may be spurious, but if there is none, then the original conditions have none either.
"""

import math
from fractions import Fraction

from core.auditing.proving.terms import ONE, ZERO, Term, bottom_up, extreme, number, term, times

LOG_ERROR = Fraction(1, 10**11)  # far more than math.log is ever out by


def in_logarithms(conditions: list[Term]) -> str:
    """An SMT-LIB text. Term n is 0 if `zn` holds, and otherwise its logarithm is `ln`."""
    conditions = list(map(_without_means, conditions))
    numbers: dict[Term, int] = {}
    lines = []
    for part in bottom_up(conditions):
        n = len(numbers)
        if _is_unknown(part):
            lines.append(f"(declare-const z{n} Bool) (declare-const l{n} Real)")
        elif part.operation == "number" and part.arguments[0] >= 0:
            lines.append(_constant(n, part))
        elif part.operation in ("number", "+", "-"):
            continue  # it may be negative
        elif not all(each in numbers for each in part.parts):
            continue
        else:
            lines.append(_operation(n, part, [numbers[each] for each in part.parts]))
        numbers[part] = n
    lines += [f"(assert c{numbers[each]})" for each in conditions if each in numbers]
    return "\n".join(lines)


def smt_number(value: Fraction) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _is_unknown(part: Term) -> bool:
    if part.operation == "-":  # the edge to the value 0
        return part.arguments[0] is ONE and part.arguments[1].operation == "edge"
    return part.operation in ("edge", "bound", "h*")


def _constant(n: int, part: Term) -> str:
    if part is ZERO or part is ONE:
        return _defined(n, "true" if part is ZERO else "false", "0.0")
    [value] = part.arguments
    log = Fraction(math.log(value.numerator) - math.log(value.denominator))
    low, high = smt_number(log - LOG_ERROR), smt_number(log + LOG_ERROR)
    return (
        f"(define-fun z{n} () Bool false) (declare-const l{n} Real) (assert (<= {low} l{n} {high}))"
    )


def _operation(n: int, part: Term, inner: list[int]) -> str:
    match part.operation, inner:
        case "*", [a, b]:
            return _defined(n, f"(or z{a} z{b})", f"(+ l{a} l{b})")
        case "/", [a, b]:  # a way through the code divides only by what is not 0
            return _defined(n, f"z{a}", f"(- l{a} l{b})")
        case "root", [a]:
            return _defined(n, f"z{a}", f"(/ l{a} {part.arguments[1]}.0)")
        case "max", [a, b]:
            return _either(n, _less(a, b), b, a)
        case "min", [a, b]:
            return _either(n, _less(a, b), a, b)
        case "if", [condition, yes, no]:
            return _either(n, f"c{condition}", yes, no)
    a, b = inner
    differ = f"(or {_less(a, b)} {_less(b, a)})"
    holds = {
        "<": _less(a, b),
        "<=": f"(not {_less(b, a)})",
        "=": f"(not {differ})",
        "distinct": differ,
    }
    return f"(define-fun c{n} () Bool {holds[part.operation]})"


def _defined(n: int, is_zero: str, log: str) -> str:
    return f"(define-fun z{n} () Bool {is_zero}) (define-fun l{n} () Real {log})"


def _either(n: int, condition: str, yes: int, no: int) -> str:
    return _defined(n, f"(ite {condition} z{yes} z{no})", f"(ite {condition} l{yes} l{no})")


def _less(a: int, b: int) -> str:
    return f"(and (not z{b}) (or z{a} (< l{a} l{b})))"


def _without_means(condition: Term) -> Term:
    """If a weighted mean is below something, then so is the least of its terms."""
    if condition.operation != "<":
        return condition
    left, right = condition.arguments
    weight, terms = _weighted(left)
    if len(terms) == 1:
        return condition
    return term("<", times(number(weight), extreme("min", terms)), right)


def _weighted(whole: Term) -> tuple[Fraction, list[Term]]:
    """A sum with positive weights, as the total of the weights and the terms that they weigh."""
    match whole.operation, whole.parts:
        case "+", [a, b]:
            (weight_a, terms_a), (weight_b, terms_b) = _weighted(a), _weighted(b)
            return weight_a + weight_b, list(dict.fromkeys(terms_a + terms_b))
        case ("*" | "/") as operation, [a, b] if _is_positive_number(b):
            weight, terms = _weighted(a)
            [factor] = b.arguments
            return (weight * factor if operation == "*" else weight / factor), terms
        case "*", [a, b] if _is_positive_number(a):
            return _weighted(term("*", b, a))
    return Fraction(1), [whole]


def _is_positive_number(part: Term) -> bool:
    return part.operation == "number" and part.arguments[0] > 0
