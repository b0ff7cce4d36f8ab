"""How a probability or a graph's cost is written."""

import math

from core.searching.nodes import exceeds

DASH = "–"
"""Stands for a value that was not computed."""


def probability(log_value: float | None, digits: int = 3) -> str:
    """Three significant digits. Trailing zeros go only where the value is exactly that."""
    if log_value is None:
        return DASH
    if log_value == -math.inf:
        return "0"
    # From the logarithm, because the probability itself may be too small for a float.
    exponent = math.floor(log_value / math.log(10))
    exact = math.exp(log_value - exponent * math.log(10))
    # A final 5 always goes up, whichever side of it the logarithms' rounding error fell on.
    mantissa = round(exact + 1e-13, digits - 1)
    is_exact = abs(mantissa - exact) < 1e-12
    if mantissa >= 10:
        mantissa, exponent = 1.0, exponent + 1
    plain = -3 <= exponent < digits
    shift = exponent if plain else 0
    text = f"{mantissa * 10**shift:.{digits - 1 - shift}f}"
    if is_exact and "." in text:
        text = text.rstrip("0").removesuffix(".")
    return text if plain else f"{text}e{exponent}".replace("-", "−")


def plain_cost(log_value: float | None, digits: int = 3) -> str:
    """Never with an exponent, and to three digits more than a probability, so that sums add up."""
    if log_value is None:
        return DASH
    if log_value in (0, -math.inf):
        return "∞" if log_value else "0"
    cost = abs(log_value)
    decimals = min(15, max(0, digits + 2 - math.floor(math.log10(cost))))
    # A final 5 always goes up, as in `probability`.
    text = f"{cost * (1 + 1e-15):.{decimals}f}"
    if decimals:
        text = text.rstrip("0").removesuffix(".")
    return f"−{text}" if log_value > 0 else text


def told_apart(log_a: float, log_b: float) -> tuple[str, str]:
    """Two probabilities, with as many digits as it takes to see that they differ."""
    digits = digits_apart(log_a, log_b)
    return probability(log_a, digits), probability(log_b, digits)


def digits_apart(log_a: float, log_b: float) -> int:
    digits = 3
    if exceeds(log_a, log_b) or exceeds(log_b, log_a):
        while digits < 12 and abs(log_a - log_b) < 10.0 ** (1 - digits):
            a, b = (probability(value, digits).partition("e")[0] for value in (log_a, log_b))
            if float(a) != float(b):
                break
            digits += 1
    return digits


def signed(value: float, decimals: int) -> str:
    return f"{value:+.{decimals}f}".replace("-", "−")
