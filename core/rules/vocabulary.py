"""The words by which a rule may call a tree's labels and their values."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.errors import InputError
from core.searching.tree import Outline

_TRUTHS = {
    word: on
    for on, words in enumerate(("0 -1 false no n off absent", "1 true yes y on present"))
    for word in words.split()
}


@dataclass(frozen=True)
class Vocabulary:
    """Finds a label's level from its name, and a value's index from its word.

    Besides the tree's own words, it takes a file's, from `spellings` (one for each column), and a
    picture's, from `shown` and from its `other_looks`.
    """

    outline: Outline
    spellings: Sequence[Mapping[Any, Any]] = ()
    shown: Outline | None = None
    other_looks: Sequence[Outline] = ()

    @cached_property
    def names(self) -> list[str]:
        own = self.shown or self.outline
        return [own.names[column] for column in own.order]

    @property
    def _pictures(self) -> list[Outline]:
        return [look for look in (self.shown, *self.other_looks) if look]

    @cached_property
    def _levels(self) -> dict[str, int]:
        order = self.outline.order
        by_column = {f"y{column}": level for level, column in enumerate(order)}
        levels: dict[str, int] = {}
        for look in reversed([self.outline, *self._pictures]):
            levels |= {look.names[column]: level for level, column in enumerate(order)}
        return levels if self.outline.named_labels else by_column | levels

    def knows(self, name: str) -> bool:
        return name in self._levels

    def level(self, name: str) -> int:
        """The level of the label with this name. Letter case may differ if only one label fits."""
        if name in self._levels:
            return self._levels[name]
        alike = {at for own, at in self._levels.items() if own.casefold() == name.casefold()}
        if len(alike) == 1:
            return alike.pop()
        longer = [own for own in self._levels if name.casefold() in own.casefold()]
        if close := difflib.get_close_matches(name, self._levels, 1) or longer:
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
            return 0 if self._truths(level) == [1, 0] else 1
        return 0 if constant_is_on(values[0], self.outline.values) else None

    def value(self, level: int, word: str) -> int | None:
        """The index of the value with this word. None for a real value that training never had."""
        values, column = self.outline.values[level], self.outline.order[level]
        written = self.spellings[column] if self.spellings else {}
        words = [(written.get(value, value), at) for at, value in enumerate(values)]
        for outline in (*self._pictures, self.outline):
            words += [(value, at) for at, value in enumerate(outline.values[level])]
        words += [(own, None) for value, own in written.items() if value not in values]  # type: ignore[misc]
        for plain in (str, _plain):
            if found := [at for own, at in words if plain(own) == plain(word)]:
                return found[0]
        if (truth := _TRUTHS.get(_plain(word))) is not None and (truths := self._truths(level)):
            return truths.index(truth) if truth in truths else None
        own_words = ", ".join(str(own) for own, _ in words[: len(values)])
        raise InputError(
            f"The label {self.names[level]!r:.60} has no value {word!r:.40}. "
            f"It has {own_words:.200}."
        )

    def decision(self, level: int, value: int) -> str:
        """In words, as in "dog = 1"."""
        own = (self.shown or self.outline).values[level][value]
        written = self.spellings[self.outline.order[level]] if self.spellings else {}
        return f"{self.names[level]} = {written.get(own, own)}"

    def _truths(self, level: int) -> list[int] | None:
        """For each value, whether it is on; None unless their words say so."""
        truths = [_TRUTHS.get(_plain(value), -1) for value in self.outline.values[level]]
        return truths if -1 not in truths and len(set(truths)) == len(truths) else None


def constant_is_on(value: Any, labels: Sequence[Sequence[Any]]) -> bool:
    """For a label with one value: as in the two-valued `labels` that have it, or by its word."""
    pairs = [list(values) for values in labels if len(values) == 2 and value in values]
    return any(on == value for _, on in pairs) if pairs else _TRUTHS.get(_plain(value)) == 1


def _plain(value: object) -> str:
    return str(value).casefold().removesuffix(".0")
