"""How nodes and lists are written.

Text for the player has two marks: `101` in backticks is a node, and h_nl^2 gets its sub- and
superscript.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from core.annotation.folding import FOLDS_FROM
from core.search.prefixes import Prefix
from core.search.tree import WIDE, BaseTree
from explorer.scene.scale import PROBABILITIES, Scale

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
    named: bool = False
    """Whether values are written with their names in full."""
    scale: Scale = PROBABILITIES
    name_length: int | None = NAME_LENGTH

    @classmethod
    def of(cls, tree: BaseTree, scale: Scale = PROBABILITIES) -> "Labels":
        names = [tree.names[column] for column in tree.order]
        return cls(names, tree.values, tree.outline.named_values, scale)

    @cached_property
    def _initials(self) -> list[list[str]]:
        """A label's own digits, or its values' first letters, where those tell them apart."""
        found = []
        for values in self.values:
            texts = [] if len(values) > WIDE else list(map(str, values))
            firsts = [t[:1] if t[:1].isalpha() and not self.named else t for t in texts]
            fit = all(len(first) == 1 and first.isalnum() for first in firsts)
            found.append(firsts if fit and len(set(firsts)) == len(firsts) else [])
        return found

    @cached_property
    def _separator(self) -> str:
        if self.named:
            return "" if all(self._initials) else "·"
        return "." if any(len(values) > 10 for values in self.values) else ""

    @cached_property
    def _by_ones(self) -> bool:
        """Hundreds of digits, nearly all 0, would tell no two nodes apart."""
        binary = all(len(values) <= 2 for values in self.values)
        return len(self.values) >= FOLDS_FROM and binary and not self.named

    @property
    def notice(self) -> str:
        return "`9[2,7]` is the node of level 9 whose labels 2 and 7 are 1." * self._by_ones

    def symbol(self, level: int, value: int) -> str:
        if value < len(initials := self._initials[level]):
            return initials[value]
        # A backtick would end the mark that a node stands in.
        return str(self.values[level][value] if self.named else value).replace("`", "'") or '""'

    def text(self, prefix: Prefix, most: int | None = None) -> str:
        """A prefix, cut to its last values if it is longer than `most` characters."""
        if self._by_ones and prefix:
            ones = ",".join(str(level + 1) for level, value in enumerate(prefix) if value)
            room = len(ones) if most is None else most - len(f"{len(prefix)}[]")
            ones = ones if len(ones) <= room else f"…{ones[len(ones) - room :].partition(',')[2]}"
            return f"{len(prefix)}[{ones}]"
        symbols = [self.symbol(level, value) for level, value in enumerate(prefix)]
        text = self._separator.join(symbols) or "root"
        if most is None or len(text) <= most:
            return text
        if not self._separator:
            return f"…{text[1 - most :]}"
        # Half of a value would read as another value.
        while symbols[1:] and len(self._separator.join(symbols)) >= most:
            del symbols[0]
        end = self._separator.join(symbols)
        return "…" * (end != text) + (end if len(end) < most else f"{end[: most - 2]}…")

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
