"""How a built-in method declares its name and its parameters. `core.catalogue` lists the kinds."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.searching.method import Method


@dataclass(frozen=True)
class Parameter:
    """A part of a method's name, after a colon. It has the type of its `default`."""

    label: str
    help: str
    default: int | float | str
    low: float = 0
    high: float = math.inf

    def parse(self, text: str, method_name: str) -> Any:
        with suppress(ValueError):
            value = type(self.default)(text)
            if isinstance(value, str) or self.low <= value <= self.high:
                return value
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        end = "up" if self.high == math.inf else f"to {self.high}"
        raise InputError(
            f"In {method_name!r:.60}, {self.label} must be {kind} from {self.low} {end}."
        )


@dataclass(frozen=True)
class MethodKind:
    """A method before its parameters are chosen: "beam" is the kind of the method "beam:3"."""

    key: str
    title: str
    make: Callable[..., Method]
    """Takes a value for each parameter."""
    parameters: tuple[Parameter, ...] = ()
    about: str = ""
    """The hint beside the picker, in plain words."""
    picker_title: str = ""
    """What the picker says in place of a `title` that only a reader of the paper would know."""

    @property
    def default(self) -> str:
        """The method's name, with each parameter at its default."""
        return self.named(*(parameter.default for parameter in self.parameters))

    def named(self, *values: object) -> str:
        return ":".join([self.key, *map(str, values)])


HEURISTIC = Parameter(
    "Heuristic",
    "It estimates the best product below a node. Pick one, or type a formula.",
    "h_nl:2",
)
"""A kind that has this parameter is made with a `Heuristic`, and not with the text."""
