"""Known labels and rules for a data set, and how a link spells known labels: `0:1,3:0`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.errors import InputError
from core.rules.language import Rules
from core.rules.mask import Mask, RuleBook
from core.rules.vocabulary import Vocabulary
from core.searching.tree import BaseTree, Outline
from core.sources.problem import Problem

if TYPE_CHECKING:
    from core.data.dataset import Dataset


def parse_given(text: str) -> dict[int, int]:
    """By each known label's column, the index of its value."""
    parts = text.split(",") if text else []
    for part in parts:
        if not re.fullmatch("[0-9]{1,4}:[0-9]{1,4}", part):
            raise InputError(
                f"A known label is its column and its value’s index, as in 0:1; not {part!r:.40}."
            )
    return {int(column): int(value) for column, value in (part.split(":") for part in parts)}


def spell_given(given: dict[int, int]) -> str:
    return ",".join(f"{column}:{value}" for column, value in sorted(given.items()))


@dataclass(frozen=True)
class Asked:
    """A problem's trees under known labels and rules, which may use the names of `shown` too."""

    problem: Problem
    given: str = ""
    rules: Rules = None
    shown: Outline | None = None
    other_looks: Sequence[Outline] = ()
    """How the tree would be shown in another order. A rule may use those names too."""

    @property
    def instant(self) -> bool:
        return self.problem.instant

    def tree(self, row: int) -> BaseTree:
        """Raises `InputError` if the question does not suit the labels, or contradicts itself."""
        problem = self.problem
        tree = problem.tree(row)
        if not (self.given or self.rules):
            return tree
        words = Vocabulary(tree.outline, problem.spellings, self.shown, self.other_looks)
        return problem.masked(tree, _mask(words, self.given, self.rules))


def _mask(words: Vocabulary, given: str, rules: Rules) -> Mask:
    order = list(words.outline.order)
    known: dict[int, int] = {}
    for column, value in parse_given(given).items():
        if column not in order:
            raise InputError(f"The labels are 0 to {len(order) - 1}, and there is no {column}.")
        level = order.index(column)
        if value >= len(words.outline.values[level]):
            raise InputError(f"Training gave {words.names[level]!r:.60} no value {value}.")
        known[level] = value
    book = RuleBook(rules, words)
    if words.outline.ends_early and (known or book.rules):
        raise InputError(
            "Known labels and rules need a tree in which every path decides all labels."
        )
    return book.mask(known)


def check_rules(data: "Dataset", rules: Rules) -> None:
    """Raises `InputError` for rules that no chain of this data set can meet. It needs no fit."""
    from core.fitting.training import label_frame

    labels = label_frame(data, data.Y, data.labelled)
    values: list[Sequence[object]] = [sorted(set(cells)) or [0] for _, cells in labels.items()]
    RuleBook(
        rules, Vocabulary(Outline(values, data.label_names, named_labels=True), data.spellings)
    )
