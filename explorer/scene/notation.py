"""How nodes and lists are written.

Text for the player has two marks: `101` in backticks is a node, and h_nl^2 gets its sub- and
superscript.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from core.annotation.folding import FOLDS_FROM
from core.data.dataset import Dataset
from core.search.tree import BaseTree, Prefix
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
    name_length: int | None = NAME_LENGTH
    scale: Scale = PROBABILITIES

    @classmethod
    def of(cls, tree: BaseTree, scale: Scale = PROBABILITIES) -> "Labels":
        names = tree.names
        return cls([names[column] for column in tree.order], tree.values, scale=scale)

    @cached_property
    def _symbols(self) -> list[list[str]]:
        """A label's own digits, or its values' first letters, where those tell them apart."""
        symbols = []
        for values in self.values:
            firsts = [text[:1] if text[:1].isalpha() else text for text in map(str, values)]
            fit = all(len(first) == 1 and first.isalnum() for first in firsts)
            distinct = len(set(firsts)) == len(firsts)
            symbols.append(firsts if fit and distinct else list(map(str, range(len(firsts)))))
        return symbols

    @cached_property
    def _separator(self) -> str:
        return "." if any(len(symbols) > 10 for symbols in self._symbols) else ""

    @cached_property
    def _by_ones(self) -> bool:
        """Hundreds of digits, nearly all 0, would tell no two nodes apart."""
        return len(self.values) >= FOLDS_FROM and all(len(v) <= 2 for v in self.values)

    @property
    def notice(self) -> str:
        return "`9[2,7]` is the node of level 9 whose labels 2 and 7 are 1." * self._by_ones

    def symbol(self, prefix: Prefix) -> str:
        """The last value of a prefix."""
        symbols = self._symbols[len(prefix) - 1]
        # A user's own class may turn out to have more values than it had shown.
        return symbols[prefix[-1]] if prefix[-1] < len(symbols) else str(prefix[-1])

    def text(self, prefix: Prefix, most: int | None = None) -> str:
        """A prefix, cut to its last values if it is longer than `most` characters."""
        if self._by_ones and prefix:
            ones = ",".join(str(level + 1) for level, value in enumerate(prefix) if value)
            room = len(ones) if most is None else most - len(f"{len(prefix)}[]")
            ones = ones if len(ones) <= room else f"…{ones[len(ones) - room :].partition(',')[2]}"
            return f"{len(prefix)}[{ones}]"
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


def all_notes(data: Dataset) -> list[str]:
    """How a file was read, beginning with the columns that were set aside."""
    aside = [f"{name} ({why})" for name, why in data.set_aside.items()]
    return [f"Set aside: {listed(aside, 12)}.", *data.notes] if aside else data.notes


def counting_as_on(data: Dataset) -> str:
    """The values that count as on, with their labels unless all have the same."""
    labels: dict[str, list[str]] = {}
    for name, value in data.on_values.items():
        labels.setdefault(str(value) or "blank", []).append(name)
    parts = [f"{value} (in {listed(names, 4)})" for value, names in labels.items()]
    return listed(parts if len(parts) > 1 else list(labels), 6)
