"""The words by which a rule may call a tree's labels and their values."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.errors import InputError
from core.searching.tree import Outline

_ON_WORDS = {"1", "true", "yes", "y", "on", "present"}
_OFF_WORDS = {"0", "-1", "false", "no", "n", "off", "absent"}


@dataclass(frozen=True)
class Vocabulary:
    """Finds a label's level from its name, and a value's index from its word.

    It knows the words of the tree's own `outline`, and also these:
    - `spellings`: for each column, how the data's file writes its values.
    - `shown`: the outline that is on screen, such as one with "Monday" and "wet".
    - `other_looks`: the outlines that another order of the chain would put on screen.
    """

    outline: Outline
    spellings: Sequence[Mapping[Any, Any]] = ()
    shown: Outline | None = None
    other_looks: Sequence[Outline] = ()

    @cached_property
    def names(self) -> list[str]:
        """The labels' names on screen, by level."""
        look = self.shown or self.outline
        return [look.names[column] for column in look.order]

    @property
    def _looks(self) -> list[Outline]:
        return [look for look in (self.shown, *self.other_looks) if look]

    @cached_property
    def _levels(self) -> dict[str, int]:
        """By each name of a label, its level. Where two names clash, the tree's own wins."""
        order = self.outline.order
        levels: dict[str, int] = {}
        if not self.outline.named_labels:
            levels.update((f"y{column}", level) for level, column in enumerate(order))
        for look in reversed([self.outline, *self._looks]):
            levels.update((look.names[column], level) for level, column in enumerate(order))
        return levels

    def knows(self, name: str) -> bool:
        return name in self._levels

    def level(self, name: str) -> int:
        """The level of the label with this name. Letter case may differ if only one label fits."""
        if name in self._levels:
            return self._levels[name]
        folded = name.casefold()
        alike = {level for known, level in self._levels.items() if known.casefold() == folded}
        if len(alike) == 1:
            return alike.pop()
        longer = [known for known in self._levels if folded in known.casefold()]
        close = difflib.get_close_matches(name, self._levels, 1) or longer
        if close:
            hint = f'Did you mean "{close[0]:.80}"?'
        else:
            hint = f"They are {', '.join(self.names):.200}."
        raise InputError(f"There is no label {name!r:.60}. {hint}")

    def on(self, level: int) -> int | None:
        """The index of the value that counts as on; None if training had only the other one.

        Of two values it is the second, as in `predict_proba`, unless their words say otherwise.
        """
        values = self.outline.values[level]
        if len(values) > 2:
            name = self.names[level]
            example = f'"{name:.60}" = {values[-1]!s:.40}'
            raise InputError(
                f"The label {name!r:.60} is not simply on or off: it has the values "
                f"{list(values)!r:.80}. Name one, as in {example}. To count, list what counts, "
                f"as in count({example}, …) >= 1."
            )
        if len(values) == 2:
            return 0 if self._truths(level) == [True, False] else 1
        return 0 if constant_is_on(values[0], self.outline.values) else None

    def value(self, level: int, word: str) -> int | None:
        """The index of the value with this word. None for a real value that training never had."""
        words = self._value_words(level)
        for form in (str, _plain):  # an exact match comes first
            for known, index in words:
                if form(known) == form(word):
                    return index
        truth = _truth(word)
        truths = self._truths(level)
        if truth is not None and truths:
            return truths.index(truth) if truth in truths else None
        count = len(self.outline.values[level])
        own_words = ", ".join(str(known) for known, _ in words[:count])
        raise InputError(
            f"The label {self.names[level]!r:.60} has no value {word!r:.40}. "
            f"It has {own_words:.200}."
        )

    def decision(self, level: int, value: int) -> str:
        """In words, as in "dog = 1"."""
        shown = (self.shown or self.outline).values[level][value]
        return f"{self.names[level]} = {self._spelling(level).get(shown, shown)}"

    def _spelling(self, level: int) -> Mapping[Any, Any]:
        return self.spellings[self.outline.order[level]] if self.spellings else {}

    def _value_words(self, level: int) -> list[tuple[Any, int | None]]:
        """Each word for a value of this label, with the value's index. The file's come first."""
        values = self.outline.values[level]
        spelling = self._spelling(level)
        words: list[tuple[Any, int | None]] = [
            (spelling.get(value, value), index) for index, value in enumerate(values)
        ]
        for look in (*self._looks, self.outline):
            words += [(value, index) for index, value in enumerate(look.values[level])]
        words += [(word, None) for value, word in spelling.items() if value not in values]
        return words

    def _truths(self, level: int) -> list[bool | None] | None:
        """For each value, whether it is on. None unless their words say so, and tell them apart."""
        truths = [_truth(value) for value in self.outline.values[level]]
        if None in truths or len(set(truths)) < len(truths):
            return None
        return truths


def constant_is_on(value: Any, labels: Sequence[Sequence[Any]]) -> bool:
    """Whether a label that only ever has this value counts as on.

    It does if a two-valued label among `labels` has that value as its second. If no such label has
    the value at all, its word decides.
    """
    pairs = [list(values) for values in labels if len(values) == 2 and value in values]
    if pairs:
        return any(on == value for _, on in pairs)
    return _truth(value) is True


def _truth(value: object) -> bool | None:
    """Whether a value's word means on or off. None if it means neither."""
    word = _plain(value)
    if word in _ON_WORDS:
        return True
    return False if word in _OFF_WORDS else None


def _plain(value: object) -> str:
    return str(value).casefold().removesuffix(".0")
