"""Rules by which the player names the nodes that a scene does not lay out.

They come close to what `Labels` and `Heading` write. `player/large/names.js` follows them.
"""

from collections.abc import Callable, Sequence

from core.annotation.annotate import Annotated
from core.searching.tree import WIDE
from explorer.scene.heading import MOST_LETTERS, MOST_SMALL_LETTERS, Heading
from explorer.scene.notation import NAME_LENGTH, Labels, shortened
from explorer.scene.record_types import Naming, Spelling

_Write = Callable[[int, int], str]
"""From a level and a value's index to words."""


class Speller:
    def __init__(self, annotated: Annotated, labels: Labels, heading: Heading) -> None:
        self._labels = labels
        self._heading = heading
        self._values = _values_in_use(annotated)

    def naming(self, *, leaf: bool) -> Naming:
        labels = self._labels
        has_caption = labels.sketch is not None and not (leaf or labels.strip)
        return {
            "mention": self._text(NAME_LENGTH, leaf),
            "name": self._name(leaf),
            "detail": self._detail(),
            "caption": self._last_only(labels.decision) if has_caption else None,
        }

    def _text(self, most: int, leaf: bool) -> Spelling:
        labels = self._labels
        if labels.by_label or labels.sketch or labels.running:
            most *= 2
        if labels.by_label and leaf:
            nothing_on = labels.text((0,) * len(labels.values))
            return self._on(most + len("only "), "only {text}", "{count} on: {text}", nothing_on)
        if labels.by_label:
            return self._on(most, "{text}", "{text}", "") | {"last": self._table(labels.decision)}
        if labels.by_ones:
            ones = self._table(lambda level, value: str(level + 1) if value else "")
            return _spelling(ones, ",", most, "{level}[{text}]", "{level}[{text}]", "{level}[]")
        return _spelling(self._table(labels.symbol), labels.separator_in_names, most)

    def _name(self, leaf: bool) -> Spelling:
        labels = self._labels
        heading = self._heading
        if not heading.in_words:
            return self._text(heading.most, leaf)
        if leaf and heading.lists_labels:
            return self._text(MOST_LETTERS // 2 - 2, leaf)
        last = labels.symbol if labels.running else labels.decision
        return self._last_only(lambda level, value: shortened(last(level, value), MOST_LETTERS))

    def _detail(self) -> Spelling | None:
        labels = self._labels
        if not self._heading.in_words or labels.sketch:
            return None
        if labels.running:
            return _spelling(self._table(labels.symbol), "", MOST_SMALL_LETTERS)
        words = "on: {text}" if self._heading.lists_labels else "{text}"
        return self._on(MOST_SMALL_LETTERS + len("on: "), words, words, "nothing on so far")

    def _on(self, most: int, whole: str, cut: str, empty: str) -> Spelling:
        labels = self._labels

        def if_on(level: int, value: int) -> str:
            return labels.decision(level, value) if labels.is_on(level, value) else ""

        return _spelling(self._table(if_on), ", ", most, whole, cut, empty)

    def _last_only(self, write: _Write) -> Spelling:
        return _spelling([], "", None) | {"last": self._table(write)}

    def _table(self, write: _Write) -> list[dict[str, str]]:
        return [
            {str(value): words for value in values if (words := write(level, value))}
            for level, values in enumerate(self._values)
        ]


def _spelling(
    parts: list[dict[str, str]],
    separator: str,
    most: int | None,
    whole: str = "{text}",
    cut: str = "{text}",
    empty: str = '""',
) -> Spelling:
    return {
        "parts": parts,
        "last": None,
        "separator": separator,
        "most": most,
        "whole": whole,
        "cut": cut,
        "empty": empty,
    }


def _values_in_use(annotated: Annotated) -> list[Sequence[int]]:
    """For each level. Of a language model's tokens, only those that some node has."""
    if annotated.tree.outline.graph:  # its nodes go by their places
        return []
    arities = [len(values) for values in annotated.tree.values]
    if max(arities) <= WIDE:
        return [range(arity) for arity in arities]
    used: list[set[int]] = [set() for _ in arities]
    for replay in annotated.replays:
        for prefix in filter(None, replay.ledger.numbers):
            used[len(prefix) - 1].add(prefix[-1])
    return [sorted(values) for values in used]
