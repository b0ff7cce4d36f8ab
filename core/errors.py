"""What core raises when its input is wrong, and the commonest checks."""

from collections.abc import Sequence
from numbers import Integral


class InputError(ValueError):
    """Wrong input. The message names the cause and is fit to show to a user."""


class UnaffordableError(InputError):
    """A request that is known, before it starts, not to fit its budget."""


class UnlabelledError(InputError):
    """A file that does not say which of its columns are labels."""


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} is one of {', '.join(choices)}; not {value!r:.40}.")


def check_count(name: str, value: object, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is a whole number from {least} up, not {value!r:.40}.")
    return int(value)


def check_version(what: str, version: object, known: int) -> None:
    """`what` reads as in "x.json has trace"."""
    if version != known:
        raise InputError(
            f"{what} format {version!r:.20}; this release reads format {known}. "
            "A newer release may open it."
        )
