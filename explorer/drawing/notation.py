"""How nodes and lists are written.

Text for the player has two marks: `101` in backticks is a node, and h_nl^2 gets its sub- and
superscript.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from core.tree import BaseTree, Prefix
from explorer.drawing.scale import PROBABILITIES, Scale

NAME_LENGTH = 14


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 3) -> str:
    """ "a, b and c", or "a, b and 5 more"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


@dataclass(frozen=True)
class Labels:
    """A tree's label names and their values, in chain order; and the scale of its numbers."""

    names: Sequence[str]
    values: Sequence[Sequence[Any]]
    name_length: int | None = NAME_LENGTH
    scale: Scale = PROBABILITIES

    @classmethod
    def of(cls, tree: BaseTree, scale: Scale = PROBABILITIES) -> "Labels":
        names = tree.names
        return cls([names[column] for column in tree.order], tree.values, scale=scale)

    @cached_property
    def _symbols(self) -> list[list[str]]:
        """A label's own values where each is one letter or digit, else their indices."""
        texts = [[str(value) for value in values] for values in self.values]
        return [
            t if all(len(v) == 1 and v.isalnum() for v in t) else list(map(str, range(len(t))))
            for t in texts
        ]

    @cached_property
    def _separator(self) -> str:
        return "." if any(len(symbols) > 10 for symbols in self._symbols) else ""

    def symbol(self, prefix: Prefix) -> str:
        """The last value of a prefix."""
        symbols = self._symbols[len(prefix) - 1]
        # A user's own class may turn out to have more values than it had shown.
        return symbols[prefix[-1]] if prefix[-1] < len(symbols) else str(prefix[-1])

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
