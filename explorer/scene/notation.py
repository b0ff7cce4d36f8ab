"""How nodes and lists are written.

Text for the player has two marks: `101` in backticks is a node, and h_nl^2 gets its sub- and
superscript. A node that has a picture holds two more parts, each after `PART`: a caption, and the
numbers of its marks.
"""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from core.annotation.folding import FOLDS_FROM
from core.searching.graph import Graph
from core.searching.prefixes import Prefix
from core.searching.sketch import Mark, Sketch
from core.searching.tree import WIDE, BaseTree
from explorer.scene.scale import PROBABILITIES, Scale

SYMBOL = r"\bh_(?:n?l|flip|box|auto)\b(?!\()(?:\^\w+)?"
"""A bound's symbol in a text. The player's text.js has the same pattern."""
NAME_LENGTH = 14
PLACE_LENGTH = 20
MOST_VIAS = 3
PART, SPACE = "\x1f", "·"
STRIP_FROM = 2
"""A picture that is so many times as wide as it is high needs no caption."""
_OFF, _ON = ("0", "0.0", "false", "no"), ("1", "1.0", "true", "yes")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 3) -> str:
    """ "a, b and c", or "a, b and 5 more"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def without_pictures(text: str) -> str:
    """The text with each node's picture replaced by its caption or its name."""
    return re.sub(
        f"`([^`{PART}]*){PART}([^`{PART}]*){PART}[^`]*`", lambda m: f"`{m[2] or m[1]}`", text
    )


def shortened(text: str, most: int) -> str:
    """Cut in the middle, since names often differ only at one end."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - (most + 1) // 2 :]}"


def short_names(names: Sequence[str]) -> list[str]:
    """For narrow columns: "11" for Class11, and "Mon." for Monday."""
    shared = os.path.commonprefix(list(names)).rstrip("0123456789,.")  # noqa: RUF071
    numbered = all(name[len(shared) :][:1].isdigit() for name in names)
    rests = [name[len(shared) :] if numbered else name for name in names]
    cut = [f"{rest[:3]}." if rest[4:] and rest[:3].isalpha() else rest for rest in rests]
    return cut if all(cut) and len(set(cut)) == len(cut) else list(names)


def joined(pieces: Iterable[object]) -> str:
    r"""Bytes such as \xe2\x80 and \x99 become the character that they make up together."""

    def decoded(run: re.Match[str]) -> str:
        return bytes.fromhex(run[0].replace("\\x", "")).decode(errors="backslashreplace")

    return re.sub(r"(\\x[89a-f][0-9a-f])+", decoded, "".join(map(str, pieces)))


def visible(text: str) -> str:
    """With a dot for each space, and what has no shape of its own written as in Python."""
    shaped = (
        c if c.isprintable() and c != SPACE else c.encode("unicode_escape").decode() for c in text
    )
    return "".join(shaped).replace(" ", SPACE)


def _ones(prefix: Prefix, most: int | None) -> str:
    """A node as its level and the labels that are 1, of which the first may be cut."""
    ones = ",".join(str(level + 1) for level, value in enumerate(prefix) if value)
    room = len(ones) if most is None else most - len(f"{len(prefix)}[]")
    if len(ones) > room:
        _, _, whole_numbers = ones[len(ones) - room :].partition(",")
        ones = f"…{whole_numbers}"
    return f"{len(prefix)}[{ones}]"


def _text(value: object) -> str:
    # Either character would break the backticks that mark a node in a sentence.
    return str(value).replace("`", "'").replace(PART, " ")


@dataclass(frozen=True)
class Labels:
    """A tree's label names and their values, in chain order; and the scale of its numbers."""

    names: Sequence[str]
    values: Sequence[Sequence[Any]]
    named: bool = False
    """Whether values are written with their names in full."""
    scale: Scale = PROBABILITIES
    name_length: int | None = NAME_LENGTH
    by_label: bool = False
    """Whether a node is written as the labels that are on, and its last decision."""
    sketch: Sketch | None = None
    """How a node is drawn as a picture. Its marks are in chain order."""
    rules_out: bool = False
    """Whether the tree has known labels or rules."""
    running: bool = False
    """Whether a node is written as one text."""
    opening: str = ""
    graph: Graph | None = None
    """A node is then called by the place that it has reached."""
    vias: int = 1
    """How many of the places before that its fuller name has."""

    @classmethod
    def of(cls, tree: BaseTree, scale: Scale = PROBABILITIES) -> "Labels":
        outline = tree.outline
        names = [tree.names[column] for column in tree.order]
        return cls(
            names,
            tree.values,
            outline.named_values,
            scale.on(tree),
            by_label=outline.named_labels,
            rules_out=bool(outline.conditions),
            running=outline.running_text,
            opening=outline.opening,
            graph=outline.graph,
        )

    @classmethod
    def with_pictures(cls, tree: BaseTree, scale: Scale = PROBABILITIES) -> "Labels":
        """Like `of`, but a node in a sentence also carries its picture, which the player draws."""
        if sketch := tree.outline.sketch:
            sketch = replace(sketch, marks=[sketch.marks[column] for column in tree.order])
        return replace(cls.of(tree, scale), sketch=sketch)

    @cached_property
    def mark_numbers(self) -> dict[tuple[int, int], tuple[int, Mark]]:
        """By level and value, each mark of the sketch with its number."""
        levels = enumerate(self.sketch.marks if self.sketch else ())
        marks = [((n, v), mark) for n, by in levels for v, mark in enumerate(by) if mark]
        return {key: (number, mark) for number, (key, mark) in enumerate(marks)}

    def marks(self, prefix: Prefix) -> list[int]:
        known = self.mark_numbers
        return [known[key][0] for key in enumerate(prefix) if key in known] if known else []

    @property
    def strip(self) -> bool:
        """Whether the picture is a wide one, which stands in place of a node's name."""
        return self.sketch is not None and self.sketch.width >= STRIP_FROM * self.sketch.height

    @cached_property
    def _on(self) -> list[list[bool]]:
        return [[str(value).lower() not in _OFF for value in values] for values in self.values]

    def is_on(self, level: int, value: int) -> bool:
        return self._on[level][value]

    @property
    def nouns(self) -> tuple[str, str]:
        """What a level decides, and what a leaf is."""
        if self.graph:
            return "move", "path to a goal"
        return ("token", "text") if self.running else ("label", "label set")

    def value(self, value: object) -> str:
        return _text(visible(str(value)) if self.running else value)

    def label(self, level: int) -> str:
        return _text(self.names[level])

    def decision(self, level: int, value: int) -> str:
        """ "cat" or "not cat" for a label that is on or off, and otherwise as in "size = 3"."""
        name, values = self.label(level), self.values[level]
        if len(values) <= 2 and all(str(each).lower() in (*_OFF, *_ON) for each in values):
            return name if self._on[level][value] else f"not {name}"
        return f"{name} = {self.value(values[value])}"

    def so_far(self, prefix: Prefix, most: int | None = None, *, last: bool = False) -> str:
        """The labels that are on, cut to the latest. `last` adds the last decision, even if off."""
        always = len(prefix) - 1 if last else None
        parts = [
            self.decision(level, value)
            for level, value in enumerate(prefix)
            if level == always or self._on[level][value]
        ]
        kept = len(parts)
        while most is not None and kept > 1 and len(", ".join(parts[-kept:])) > most - 1:
            kept = min(kept - 1, most)
        text = ", ".join(parts[-kept:])
        if kept < len(parts):
            text = f"…{text}"
        return text if most is None else shortened(text, most)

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
    def separator_in_names(self) -> str:
        if self.running:
            return ""
        if self.named:
            return "" if all(self._initials) else "·"
        return "." if any(len(values) > 10 for values in self.values) else ""

    @cached_property
    def by_ones(self) -> bool:
        """Whether a node lists only its 1s, as hundreds of digits would be unreadable."""
        binary = all(len(values) <= 2 for values in self.values)
        in_words = self.named or self.by_label or self.graph
        return len(self.values) >= FOLDS_FROM and binary and not in_words

    @property
    def notice(self) -> str:
        if self.by_ones:
            return "`9[2,7]` is the node of level 9 whose labels 2 and 7 are 1."
        return ""

    def symbol(self, level: int, value: int) -> str:
        initials = self._initials[level]
        if value < len(initials):
            return initials[value]
        return self.value(self.values[level][value] if self.named else value) or '""'

    def text(self, prefix: Prefix, most: int | None = None) -> str:
        """A prefix, cut to its last values if it is longer than `most` characters.

        A graph's node is cut to its place.
        """
        if self.graph:
            places = self.places(prefix)
            return " → ".join(places) if most is None else shortened(places[-1], PLACE_LENGTH)
        if most is not None and (self.by_label or self.sketch or self.running):
            most *= 2  # words take more room than digits
        if self.by_label and len(prefix) == len(self.values):
            return self._label_set(prefix, most)
        if self.by_label and prefix:
            return self.so_far(prefix, most, last=True)
        if self.by_ones and prefix:
            return _ones(prefix, most)
        if self.running and prefix:
            return self.passage(prefix, most) or '""'
        return self._symbols(prefix, most)

    def places(self, prefix: Prefix) -> list[str]:
        """The names along a graph's path, from the start on."""
        assert self.graph is not None
        return [_text(self.graph.names[place]) for place in self.graph.route(prefix)]

    def last_values(self, prefix: Prefix, count: int) -> str:
        if self.graph or not prefix:
            return self.text(prefix, NAME_LENGTH)
        levels = range(len(prefix))[-count:]
        texts = [self.value(self.values[level][prefix[level]]) for level in levels]
        return ("·" if any(text[1:] for text in texts) else "").join(texts)

    def _label_set(self, leaf: Prefix, most: int | None) -> str:
        """A leaf, by the labels that are on."""
        on = self.so_far(leaf, most)
        if not on:
            return "no label on" if max(map(len, self.values)) <= 2 else "all labels 0"
        if on.startswith("…"):  # "only" would deny those that are left out
            count = sum(self._on[level][value] for level, value in enumerate(leaf))
            return f"{count} on: {on}"
        return f"only {on}"

    def _symbols(self, prefix: Prefix, most: int | None) -> str:
        """A symbol for each value, as in a bit string."""
        symbols = [self.symbol(level, value) for level, value in enumerate(prefix)]
        text = self.separator_in_names.join(symbols) or "root"
        if most is None or len(text) <= most:
            return text
        if not self.separator_in_names:
            return f"…{text[1 - most :]}"
        # Half of a value would read as another value.
        while symbols[1:] and len(self.separator_in_names.join(symbols)) >= most:
            del symbols[0]
        end = self.separator_in_names.join(symbols)
        start = "" if end == text else "…"
        return start + (end if len(end) < most else f"{end[: most - 2]}…")

    def passage(self, prefix: Prefix, most: int | None, before: str = "") -> str:
        """A running text, cut to its end."""
        pieces = [values[value] for values, value in zip(self.values, prefix, strict=False)]
        text = self.value(before + joined(pieces))
        if most is None or len(text) <= most:
            return text
        end = text[1 - most :]
        return f"…{end[max(0, end.find(SPACE)) :]}"  # half of a word would read as another

    def node(self, prefix: Prefix) -> str:
        """A node in a sentence."""
        if self.graph and self.name_length is None:
            return f"`{' via '.join(self.places(prefix)[::-1][: 1 + self.vias])}`"
        if self.sketch is None or not prefix:
            return f"`{self.text(prefix, self.name_length)}`"
        whole = self.strip or len(prefix) == len(self.values)
        caption = "" if whole else self.decision(len(prefix) - 1, prefix[-1])
        text = self.text(prefix, self.name_length)
        marks = ",".join(map(str, self.marks(prefix)))
        return f"`{text}{PART}{caption}{PART}{marks}`"

    def telling_apart(self, prefixes: Iterable[Prefix]) -> "Labels":
        """These labels, but with fuller names if two of `prefixes` would then read the same."""
        distinct = set(prefixes)
        if len(set(map(self.node, distinct))) == len(distinct):
            return self
        if self.name_length is not None:
            return replace(self, name_length=None).telling_apart(distinct)
        if self.graph and self.vias < MOST_VIAS:
            return replace(self, vias=self.vias + 1).telling_apart(distinct)
        return self

    def in_full(self, prefix: Prefix) -> str:
        """A node with its whole name, since two answers may well end alike."""
        return self.node(prefix) if self.sketch else f"`{self.text(prefix)}`"


def not_comparable(title: str) -> str:
    """The sentence for a method whose own code read `tree.linear`."""
    return (
        f"The evaluations of {title} are not comparable: it read the model’s weights, and its work "
        "on those cannot be counted."
    )
