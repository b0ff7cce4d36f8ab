"""How numbers and nodes are written.

Text for the player has two marks: `101` in backticks is a node, and h_nl^2 gets its sub- and
superscript.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from core.methods.run import exceeds
from core.tree import Prefix

NAME_LENGTH = 14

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
    mantissa = round(exact, digits - 1)
    is_exact = abs(mantissa - exact) < 1e-12
    if mantissa >= 10:
        mantissa, exponent = 1.0, exponent + 1
    plain = -3 <= exponent < digits
    shift = exponent if plain else 0
    text = f"{mantissa * 10**shift:.{digits - 1 - shift}f}"
    if is_exact and "." in text:
        text = text.rstrip("0").removesuffix(".")
    return text if plain else f"{text}e{exponent}".replace("-", "−")


def told_apart(log_a: float, log_b: float) -> tuple[str, str]:
    """Two probabilities, with as many digits as it takes to see that they differ."""
    digits = 3
    if exceeds(log_a, log_b) or exceeds(log_b, log_a):
        while digits < 12 and abs(log_a - log_b) < 10.0 ** (1 - digits):
            a, b = (probability(value, digits).partition("e")[0] for value in (log_a, log_b))
            if float(a) != float(b):
                break
            digits += 1
    return probability(log_a, digits), probability(log_b, digits)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 3) -> str:
    """ "a, b and c", or "a, b and 5 more"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


@dataclass(frozen=True)
class Labels:
    """A tree's label names and their values, in chain order."""

    names: Sequence[str]
    values: Sequence[Sequence[Any]]
    name_length: int | None = NAME_LENGTH

    @cached_property
    def _symbols(self) -> list[list[str]]:
        """A label's own values where each is one character, else their indices."""
        texts = [[str(value) for value in values] for values in self.values]
        return [t if all(len(v) == 1 for v in t) else list(map(str, range(len(t)))) for t in texts]

    @cached_property
    def _separator(self) -> str:
        return "." if any(len(symbols) > 10 for symbols in self._symbols) else ""

    def symbol(self, prefix: Prefix) -> str:
        """The last value of a prefix."""
        return self._symbols[len(prefix) - 1][prefix[-1]]

    def text(self, prefix: Prefix, most: int | None = None) -> str:
        """A prefix, cut to its last values if it is longer than `most` characters."""
        symbols = (self._symbols[level][value] for level, value in enumerate(prefix))
        text = self._separator.join(symbols) or "root"
        return text if most is None or len(text) <= most else f"…{text[1 - most :]}"

    def node(self, prefix: Prefix) -> str:
        """A node in a sentence."""
        return f"`{self.text(prefix, self.name_length)}`"

    def telling_apart(self, prefixes: Iterable[Prefix]) -> "Labels":
        """These labels, but cutting no name if two of `prefixes` would then read the same."""
        distinct = set(prefixes)
        alike = len(set(map(self.node, distinct))) < len(distinct)
        return replace(self, name_length=None) if alike else self

    def in_full(self, prefix: Prefix) -> str:
        """A node with nothing cut: two answers may well end alike."""
        return f"`{self.text(prefix)}`"
