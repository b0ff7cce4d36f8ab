"""How slow work reports on itself."""

from collections.abc import Callable

Progress = Callable[[float, str], object]
"""A function that is called with the share of the work that is done, and what is under way."""


def silent(share: float, doing: str) -> None:
    """A `Progress` for when nobody is watching."""


def part(progress: Progress, done: float, total: float, doing: str | None = None) -> Progress:
    """A `Progress` for one of `total` equal parts of the work, after `done` others."""
    return lambda share, text: progress((done + share) / total, doing or text)
