"""The masks of many rows at once: the same rules, and each row's own known labels."""

from copy import copy
from typing import Any

import numpy as np

from core.chains.coding import Floats, Indices, Marks
from core.chains.link import Link, Rows
from core.rules.conditions import Condition
from core.rules.mask import BARRED, FREE, Mask, RuleBook

UNKNOWN = -1


class _Transitions:
    """A rule book's states as arrays, which grow as it meets more of them."""

    def __init__(self, book: RuleBook) -> None:
        self._book = book
        # By state: the next level that changes it, and the state after each value of that level.
        self._due = np.zeros(0, np.intp)
        self._next = np.zeros((0, book.logic.width), np.intp)

    def after(self, states: Indices, level: int) -> Indices:
        """(n, values) states of these nodes' children."""
        book = self._book
        if len(book.due) > len(self._due):
            more = 2 * len(book.due) - len(self._due)
            self._due = np.pad(self._due, (0, more), constant_values=UNKNOWN)
            self._next = np.pad(self._next, ((0, more), (0, 0)))
        new = states[self._due[states] == UNKNOWN]
        for state in set(new.tolist()):
            due = book.due[state]
            children = book.after(state, due) if state > FREE else []
            self._due[state] = due
            self._next[state, : len(children)] = children
        changing = self._due[states] == level
        arity = book.logic.arities[level]
        return np.where(changing[:, None], self._next[states, :arity], states[:, None])


class RowMasks:
    """`known` is (rows, levels) value indices, or `UNKNOWN`. `starts` has each root's state."""

    def __init__(self, book: RuleBook, known: Indices) -> None:
        self.book = book
        self.known = known
        self._transitions = _Transitions(book)
        self.mentioned = self._levels(book.condition)
        self.starts = np.full(len(known), book.start({}))
        for row in np.flatnonzero((known[:, self.mentioned] != UNKNOWN).any(axis=1)).tolist():
            self.starts[row] = book.start(self.row(row).known)

    @classmethod
    def of(cls, mask: Mask) -> "RowMasks":
        levels = range(len(mask.book.logic.arities))
        return cls(mask.book, np.array([[mask.known.get(level, UNKNOWN) for level in levels]]))

    def only(self, rows: Any) -> "RowMasks":
        some = copy(self)
        some.known = self.known[rows]
        some.starts = self.starts[rows]
        return some

    def row(self, row: int) -> Mask:
        known = {n: value for n, value in enumerate(self.known[row].tolist()) if value != UNKNOWN}
        return Mask(self.book, known, int(self.starts[row]))

    def after(self, rows: Indices, states: Indices, level: int) -> Indices:
        """(n, values) states of the children of nodes of one level."""
        children = self._transitions.after(states, level)
        known = self.known[rows, level, None]
        allowed = (known == UNKNOWN) | (known == np.arange(children.shape[1]))
        return np.where(allowed, children, BARRED)

    def states(self, rows: Indices, values: Indices, lengths: Indices | None = None) -> Indices:
        """The states of the nodes with these values. With `lengths`, rules see only so many."""
        states = self.starts[rows]
        every = np.arange(len(rows))
        for level in np.flatnonzero(self.mentioned[: values.shape[1]]).tolist():
            if states.max(initial=FREE) == FREE:
                break
            reached = self._transitions.after(states, level)[every, values[:, level]]
            states = reached if lengths is None else np.where(level < lengths, reached, states)
        known = self.known[rows, : values.shape[1]]
        return np.where(((known == UNKNOWN) | (known == values)).all(axis=1), states, BARRED)

    def ruled_labels(self, states: Indices) -> Marks:
        """(n, levels): those whose value still matters to the rules."""
        distinct, which = np.unique(states, return_inverse=True)
        return np.array([self._levels(self.book.left[state]) for state in distinct])[which]

    def meet_rules(self, leaves: Indices | Marks) -> Marks:
        """Which whole label sets meet the rules. This is far quicker than going level by level."""
        logic = self.book.logic
        slots = leaves + np.arange(len(logic.arities)) * logic.width

        def holds(condition: Condition) -> Any:
            if isinstance(condition, bool):
                return np.full(len(leaves), condition)
            counted = _bits(condition.slots, len(logic.arities) * logic.width)
            count = counted[slots[:, _bits(condition.levels, len(logic.arities))]].sum(axis=1)
            count += sum(map(holds, condition.parts))
            return (condition.low <= count) & (count <= condition.high)

        return np.asarray(holds(self.book.condition))

    def _levels(self, condition: Condition) -> Marks:
        bits = 0 if isinstance(condition, bool) else condition.mentioned
        return _bits(bits, self.known.shape[1])


def _bits(number: int, count: int) -> Marks:
    packed = np.frombuffer(number.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(bool)


class MaskedLink(Link):
    """A link whose barred edges are 0."""

    def __init__(self, link: Link, masks: RowMasks) -> None:
        self._link = link
        self._masks = masks

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        children = self._masks.after(which, self._masks.states(which, prefixes), prefixes.shape[1])
        logs = self._link.log_probabilities(rows, which, prefixes)
        return np.where(children == BARRED, -np.inf, logs)
