"""The mask of a tree: an edge is barred if no label set below it fits the known labels and rules.

Going down the tree, each decision leaves a simpler condition to be met. Each distinct condition
gets a number, called a state, so that the work is shared by all nodes and rows that reach it.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from core.errors import InputError
from core.rules.conditions import Condition, Logic, all_of, lowest_bit
from core.rules.language import Rule, Rules, parse, split
from core.rules.vocabulary import Vocabulary
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, LogEdges

BARRED = 0
"""The state in which the rules can no longer be met."""
FREE = 1
"""The state in which they are met whatever follows."""
_MOST_NAMED = 8  # rules or labels in one message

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
        self.mask({})  # refuses rules that contradict each other

    def mask(self, known: Known) -> "Mask":
        """The rules together with one row's known labels. A contradiction is refused."""
        start = self.start(known)
        if start == BARRED:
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
        facts = [
            Rule(self.vocabulary.decision(level, value), self.logic.has(level, value))
            for level, value in known.items()
        ]
        # Leave out each one without which the others still conflict.
        conflicting = [*facts, *self.rules]
        for candidate in list(conflicting):
            others = [rule for rule in conflicting if rule is not candidate]
            if not self.logic.can_be_met(all_of([rule.condition for rule in others])):
                conflicting = others
        rules = [f"“{rule.text:.200}”" for rule in conflicting if rule in self.rules]
        labels = [f"“{rule.text:.200}”" for rule in conflicting if rule not in self.rules]
        if labels:
            verb = "contradicts" if len(labels) == 1 else "contradict"
            return f"The {_named('known label', labels)} {verb} the {_named('rule', rules)}."
        if len(rules) > 1:
            return f"The {_named('rule', rules)} contradict each other."
        message = f"No label set meets the rule {rules[0]}."
        for name, arity in zip(self.vocabulary.names, self.logic.arities, strict=True):
            if arity == 1 and name in rules[0]:
                return f"{message} {name!r:.60} never varied in training."
        return message

    def _state(self, condition: Condition) -> int:
        """The number of a condition. A new one gets the next number, unless it cannot be met."""
        state = self._states.get(condition)
        if state is not None:
            return state
        assert not isinstance(condition, bool)  # those two are numbered from the start
        if self.logic.can_be_met(condition):
            state = len(self.left)
            self.left.append(condition)
            self.due.append(lowest_bit(condition.mentioned))
        else:
            state = BARRED
        self._states[condition] = state
        return state


def _named(noun: str, items: list[str]) -> str:
    """As in "rule A" and "rules A, B and C"."""
    if len(items) == 1:
        return f"{noun} {items[0]}"
    if len(items) > _MOST_NAMED:
        shown = items[: _MOST_NAMED - 1]
        items = [*shown, f"{len(items) - len(shown)} more"]
    return f"{noun}s {', '.join(items[:-1])} and {items[-1]}"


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
        for level, value in self.known.items():
            if level < len(prefix) and prefix[level] != value:
                return BARRED
        state = self.start
        while self.book.due[state] < len(prefix):
            level = self.book.due[state]
            state = self.book.after(state, level)[prefix[level]]
        return state

    def after(self, state: int, level: int) -> list[int]:
        """The states of a node's children, given its own state and its level."""
        states = self.book.after(state, level)
        known = self.known.get(level)
        if known is None:
            return states
        return [state if value == known else BARRED for value, state in enumerate(states)]

    @property
    def texts(self) -> tuple[str, ...]:
        """The known labels and the rules, in words."""
        decision = self.book.vocabulary.decision
        known = [decision(level, value) for level, value in sorted(self.known.items())]
        return (*known, *(rule.text for rule in self.book.rules))

    def broken(self, leaf: Prefix) -> list[str]:
        """The known labels and the rules that a label set does not fit, in words."""
        decision = self.book.vocabulary.decision
        found = [
            decision(level, value) for level, value in self.known.items() if leaf[level] != value
        ]
        for text, condition in self.book.rules:
            for level, value in enumerate(leaf):
                condition = self.book.logic.decided(condition, level, value)
            if not condition:
                found.append(text)
        return found


class MaskedTree(BaseTree):
    """A tree in which the barred edges are 0.

    The other edges are not scaled up, so a leaf's g is still the probability of its label set. The
    tree's shortcuts are not passed on, as they know nothing of the mask.
    """

    def __init__(self, source: BaseTree, mask: Mask) -> None:
        super().__init__(replace(source.outline, normalised=False, conditions=mask.texts))
        self.source = source
        self.mask = mask
        self.budget = source.budget
        self.costly = source.costly

    def has_node(self, prefix: Prefix) -> bool:
        return self.source.has_node(prefix)

    def bars(self, prefix: Prefix) -> bool:
        return self.mask.bars(prefix)

    def state(self, prefix: Prefix) -> Hashable:
        """With what the rules still ask for. All barred nodes agree, as their edges are all 0."""
        left = self.mask.state(prefix)
        return () if left == BARRED else (self.source.state(prefix), left)

    @property
    def has_states(self) -> bool:
        return self.source.has_states

    @property
    def fewest_states(self) -> int:
        return 0  # the mask may leave very few

    def why_not_linear(self) -> str:
        if self.source.linear is None:
            return self.source.why_not_linear()
        return "known labels or rules set some of its edges to 0, which weights cannot express"

    def ends_at(self, prefix: Prefix) -> bool:
        return self.source.ends_at(prefix)

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        found: list[LogEdges] = []
        for prefix, edges in zip(prefixes, self.source.log_edges(prefixes), strict=True):
            states = self.mask.after(self.mask.state(prefix), len(prefix))
            pairs = zip(edges, states, strict=False)
            found.append(tuple(-math.inf if state == BARRED else edge for edge, state in pairs))
        return found
