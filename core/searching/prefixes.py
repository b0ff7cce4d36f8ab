"""A node is named by its prefix: the indices of the values on the way to it."""

import re
from collections.abc import Iterable, Sequence
from numbers import Integral

from core.errors import InputError

Prefix = tuple[int, ...]
PrefixKey = bytes | Prefix


def key_of(prefix: Prefix) -> PrefixKey:
    """A prefix as bytes where its values allow. Those are far smaller, and faster to make."""
    try:
        return bytes(prefix)
    except ValueError:
        return prefix


def spell(prefix: Sequence[int]) -> str:
    """A prefix as text: `101`, or with a dot after each value once one has two digits."""
    dot = "." if any(value > 9 for value in prefix) else ""
    return "".join(f"{value}{dot}" for value in prefix)


def unspell(text: str) -> Prefix | None:
    """The reverse of `spell`; None if `text` is no prefix."""
    if not re.fullmatch(r"[0-9]*|([0-9]{1,9}\.)+", text):
        return None
    return tuple(map(int, text.split(".")[:-1] if "." in text else text))


def describe(prefix: Sequence[int]) -> str:
    """A node's name in a message."""
    return f"node {spell(prefix)}" if len(prefix) else "the root"


def as_prefix(key: object) -> Prefix:
    """A user's text or sequence of indices, as a prefix."""
    if isinstance(key, str):
        prefix = unspell(key)
        if prefix is not None:
            return prefix
    elif isinstance(key, Iterable):
        values = tuple(key)
        # Checking for `int` first is ten times faster, and heuristics call this for every node.
        if all(isinstance(value, (int, Integral)) and int(value) >= 0 for value in values):
            return tuple(map(int, values))
    raise InputError(f'{key!r} is no prefix: write "10" or (1, 0), and "12.3." for (12, 3).')
