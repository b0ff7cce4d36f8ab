"""How large a data set may be. Each limit is checked as early as it can be known."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from core.errors import InputError

LIMITS = {
    "bytes": 512 * 2**20,  # after decompression
    "rows": 2_000_000,
    "columns": 200_000,
    "cells": 200_000_000,  # of whatever is stored densely
    "labels": 1_000,  # with more, h* could fall below the smallest float
    "classes": 100,  # of one label
}
_IN_FORCE = ContextVar[Mapping[str, int]]("limits", default=LIMITS)


def within(limit: str, count: int, what: str = "It") -> None:
    """Refuses a `count` that is past the limit of this name. `what` begins the message."""
    most = _IN_FORCE.get()[limit]
    if count > most:
        raise InputError(f"{what} has more than {most:,} {limit}, which is the limit.")


@contextmanager
def lowered(limits: Mapping[str, int]) -> Iterator[None]:
    """Applies these limits to whatever this thread reads inside the block."""
    token = _IN_FORCE.set({**LIMITS, **limits})
    try:
        yield
    finally:
        _IN_FORCE.reset(token)
