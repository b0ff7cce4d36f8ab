"""How a source declares a parameter. Its place in a link, its flag and its control follow."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field
from typing import Any, TypeVar, get_args

from core.errors import InputError

T = TypeVar("T")

SETTINGS = "Settings"
"""The menu that every page with a tree has."""


@dataclass(frozen=True)
class Control:
    """How a parameter is offered to a person."""

    title: str
    about: str
    """One sentence, for the control's tooltip and the flag's help."""
    typed: str = ""
    """What may be typed for it, if that needs saying."""
    low: float | None = None
    high: float | None = None
    step: float | None = None
    percent: bool = False
    """Whether the app shows a share such as 0.2 as 20."""
    choices: Mapping[Any, str] = field(default_factory=dict)
    """The values to pick from, each with its title."""
    other_values: bool = False
    """Whether one may type a value that is not among the choices."""
    menu: str | None = ""
    """The menu that it is folded into; "" for the toolbar, and None for no control at all."""


def parameter(default: T, title: str, about: str, **control: Any) -> T:
    """A field of a source that links, flags and controls can set. See `Control` for the options."""
    metadata = {Control: Control(title, about, **control)}
    return field(default=default, kw_only=True, metadata=metadata)


@dataclass(frozen=True)
class Parameter:
    """A field that holds a text, a number or a truth value, and perhaps None."""

    name: str
    kind: type
    default: Any
    control: Control

    @classmethod
    def of(cls, declared: Field[Any]) -> "Parameter":
        return cls(declared.name, type_of(declared), declared.default, declared.metadata[Control])

    def check(self, value: Any) -> None:
        low, high = self.control.low, self.control.high
        if value is None or low is None:
            return
        if high is None and not low <= value:
            raise InputError(f"{self.name} is from {low} up, not {value}.")
        if high is not None and not low <= value <= high:
            raise InputError(f"{self.name} is from {low} to {high}, not {value}.")


def type_of(declared: Field[Any]) -> type:
    """For a field such as `int | None`, the first of the two."""
    options: Any = get_args(declared.type) or [declared.type]
    kind: type = options[0]
    return kind


def parse(text: str, kind: type) -> Any:
    """A value as a link spells it."""
    if kind is bool:
        if text not in ("0", "1"):
            raise InputError(f"It is 0 or 1, not {text!r:.40}.")
        return text == "1"
    try:
        return kind(text)
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"{text!r:.40} is not {wanted}.") from None


def spell(value: object) -> str:
    return str(int(value)) if isinstance(value, bool) else str(value)
