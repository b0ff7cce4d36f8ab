"""The mask of a tree: an edge is barred if no label set below it fits the known labels and rules.

Going down the tree, each decision leaves a simpler condition to be met. Each distinct condition
gets a number, called a state, so that the work is shared by all nodes and rows that reach it.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.errors import InputError
from core.rules.conditions import Condition, Logic, all_of, lowest_bit
from core.rules.language import Rule, Rules, parse, split
from core.rules.vocabulary import Vocabulary
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, LogEdges

BARRED, FREE = 0, 1
"""Two special states: the rules can no longer be met; and they are met whatever follows."""

Known = Mapping[int, int]
"""By level, the index of a known label's value."""


class RuleBook:
    """Parsed rules, and the states that they lead to. Rules that cannot be met are refused."""

    def __init__(self, rules: Rules, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.logic = Logic(list(map(len, vocabulary.outline.values)))
        self.rules = [parse(text, vocabulary, self.logic) for text in split(rules)]
        self.condition = all_of([rule.condition for rule in self.rules])
        self.left: list[Condition] = [False, True]
        """By state, what is still to be met."""
        self.due = [len(self.logic.arities)] * 2
        """By state, the first level whose value matters."""
        self._states: dict[Condition, int] = {False: BARRED, True: FREE}
        self._next: dict[int, list[int]] = {}
        self.mask({})

    def mask(self, known: Known) -> "Mask":
        """The rules together with one row's known labels. A contradiction is refused."""
        if (start := self.start(known)) == BARRED:
            raise InputError(self.conflict(known))
        return Mask(self, known, start)

    def start(self, known: Known) -> int:
        """The root's state, with the known labels put in."""
        return self.given(self._state(self.condition), known)

    def given(self, state: int, known: Known) -> int:
        """The state that `state` turns into once these labels are decided."""
        condition = self.left[state]
        for level, value in known.items():
            condition = self.logic.decided(condition, level, value)
        return self._state(condition)

    def after(self, state: int, level: int) -> list[int]:
        """The states of a node's children."""
        if self.due[state] != level:
            return [state] * self.logic.arities[level]
        if state not in self._next:
            values = range(self.logic.arities[level])
            self._next[state] = [self.given(state, {level: value}) for value in values]
        return self._next[state]

    def conflict(self, known: Known) -> str:
        """A message that names just those known labels and rules that cannot hold together."""
        words = self.vocabulary
        facts = [Rule(words.decision(*each), self.logic.has(*each)) for each in known.items()]
        guilty = [*facts, *self.rules]
        for suspect in list(guilty):
            others = [rule for rule in guilty if rule is not suspect]
            if not self.logic.can_be_met(all_of([rule.condition for rule in others])):
                guilty = others
        rules = [f"“{rule.text:.200}”" for rule in guilty if rule in self.rules]
        labels = [f"“{rule.text:.200}”" for rule in guilty if rule not in self.rules]
        if labels:
            verb = "contradict" + "s" * (len(labels) == 1)
            return f"The {_named('known label', labels)} {verb} the {_named('rule', rules)}."
        if rules[1:]:
            return f"The {_named('rule', rules)} contradict each other."
        labels = [name for name, n in zip(words.names, self.logic.arities, strict=True) if n == 1]
        hints = (f" {name!r:.60} never varied in training." for name in labels if name in rules[0])
        return f"No label set meets the rule {rules[0]}.{next(hints, '')}"

    def _state(self, condition: Condition) -> int:
        if (state := self._states.get(condition)) is None:
            state = len(self.left) if self.logic.can_be_met(condition) else BARRED
            self._states[condition] = state
            if state and not isinstance(condition, bool):
                self.left.append(condition)
                self.due.append(lowest_bit(condition.mentioned))
        return state


def _named(noun: str, items: list[str]) -> str:
    if not items[1:]:
        return f"{noun} {items[0]}"
    first = items[:-1] if len(items) <= 8 else items[:7]
    last = items[-1] if len(items) <= 8 else f"{len(items) - 7} more"
    return f"{noun}s {', '.join(first)} and {last}"


@dataclass(frozen=True)
class Mask:
    """One row's known labels with the rules. `start` is the root's state."""

    book: RuleBook
    known: Known
    start: int

    def __bool__(self) -> bool:
        return bool(self.known or self.book.rules)

    def bars(self, prefix: Prefix) -> bool:
        """Whether nothing below this node fits."""
        return self.state(prefix) == BARRED

    def state(self, prefix: Prefix) -> int:
        """What is left of the rules at this node."""
        if any(prefix[n] != value for n, value in self.known.items() if n < len(prefix)):
            return BARRED
        book, state = self.book, self.start
        while (level := book.due[state]) < len(prefix):
            state = book.after(state, level)[prefix[level]]
        return state

    def after(self, state: int, level: int) -> list[int]:
        """The states of a node's children, given its own state and its level."""
        states = self.book.after(state, level)
        if (known := self.known.get(level)) is None:
            return states
        return [state if value == known else BARRED for value, state in enumerate(states)]

    @property
    def texts(self) -> tuple[str, ...]:
        """The known labels and the rules, in words."""
        known = (self.book.vocabulary.decision(*each) for each in sorted(self.known.items()))
        return (*known, *(rule.text for rule in self.book.rules))

    def broken(self, leaf: Prefix) -> list[str]:
        """The known labels and the rules that a label set does not fit, in words."""
        words, logic = self.book.vocabulary, self.book.logic
        found = [words.decision(n, value) for n, value in self.known.items() if leaf[n] != value]
        for text, condition in self.book.rules:
            for level, value in enumerate(leaf):
                condition = logic.decided(condition, level, value)
            found += [] if condition else [text]
        return found


class MaskedTree(BaseTree):
    """A tree in which the barred edges are 0.

    The other edges are not scaled up, so a leaf's g is still the probability of its label set. The
    tree's shortcuts are not passed on, as they know nothing of the mask.
    """

    def __init__(self, source: BaseTree, mask: Mask) -> None:
        super().__init__(replace(source.outline, normalised=False, conditions=mask.texts))
        self.source, self.mask = source, mask
        self.budget, self.costly = source.budget, source.costly

    def has_node(self, prefix: Prefix) -> bool:
        return self.source.has_node(prefix)

    def bars(self, prefix: Prefix) -> bool:
        return self.mask.bars(prefix)

    def ends_at(self, prefix: Prefix) -> bool:
        return self.source.ends_at(prefix)

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        found: list[LogEdges] = []
        for prefix, edges in zip(prefixes, self.source.log_edges(prefixes), strict=True):
            states = self.mask.after(self.mask.state(prefix), len(prefix))
            pairs = zip(edges, states, strict=False)
            found.append(tuple(-math.inf if state == BARRED else edge for edge, state in pairs))
        return found
