"""How large a data set may be. Each is checked as early as it can be known."""

from core.errors import InputError

LIMITS = {
    "bytes": 512 * 2**20,  # after decompression
    "rows": 2_000_000,
    "columns": 200_000,
    "cells": 200_000_000,  # of whatever is stored densely
    "labels": 1_000,  # more, and h* could fall below the smallest float
    "classes": 100,  # of one label
}


def within(limit: str, count: int, what: str = "It") -> None:
    if count > LIMITS[limit]:
        raise InputError(f"{what} has more than {LIMITS[limit]:,} {limit}, which is the limit.")
