"""What a rule means: a condition on a label set, which gets simpler as labels are decided.

Every condition is a count. "a and b" says that two of a and b hold, "a or b" that one or two do,
and "not a" that none of a does.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from core.errors import UnaffordableError

MOST_TRIED = 20_000  # conditions, to find out whether one can be met


class Count(NamedTuple):
    """The condition that at least `low` and at most `high` of its terms hold.

    A term is either another count, in `parts`, or says that one label has a certain value. Terms of
    the second kind are stored as bits, so that a count of a thousand labels is as quick as one of
    two: `levels` has a bit for each of their labels, and `slots` for each of their values.
    `mentioned` has a bit for every label that appears, in the parts too.
    """

    low: int
    high: int
    levels: int
    slots: int
    parts: tuple["Count", ...]
    mentioned: int

    @property
    def slack(self) -> int:
        """How many terms may go the wrong way. At 0, every one is forced."""
        terms = self.levels.bit_count() + len(self.parts)
        return min(terms - self.low, self.high)

    @property
    def is_one_value(self) -> bool:
        """Whether all it says is that one label has a certain value."""
        return self.low == 1 and not self.parts and self.levels.bit_count() == 1


Condition = Count | bool


def between(
    low: int, high: int, terms: Iterable[Condition], levels: int = 0, slots: int = 0
) -> Condition:
    """The condition that `low` to `high` of the `terms` hold, or True or False if that is certain.

    `levels` and `slots` are further terms, which are already stored as bits.
    """
    parts = []
    mentioned = levels
    for term in terms:
        if term is True:
            low -= 1
            high -= 1
        elif term is not False:
            mentioned |= term.mentioned
            # The bits have room for only one term about each label.
            if term.is_one_value and not term.levels & levels:
                levels |= term.levels
                slots |= term.slots
            else:
                parts.append(term)
    count = levels.bit_count() + len(parts)
    low = max(low, 0)
    high = min(high, count)
    if low > high:
        return False
    if low == 0 and high == count:
        return True
    if parts and low == count == 1:
        return parts[0]
    return Count(low, high, levels, slots, tuple(parts), mentioned)


def all_of(terms: Sequence[Condition]) -> Condition:
    return between(len(terms), len(terms), terms)


def any_of(terms: Sequence[Condition]) -> Condition:
    return between(1, len(terms), terms)


def negated(term: Condition) -> Condition:
    return between(0, 0, [term])


def lowest_bit(bits: int) -> int:
    """The position of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


class Logic:
    """Works with conditions on labels that have `arities` values each, in chain order."""

    def __init__(self, arities: Sequence[int]) -> None:
        self.arities = arities
        self.width = max(arities)
        """How many bits each label has in a count's `slots`."""
        self._can_be_met: dict[Count, bool] = {}

    def has(self, level: int, value: int) -> Condition:
        """That a label has this value."""
        if self.arities[level] == 1:
            return True
        label = 1 << level
        slot = 1 << (level * self.width + value)
        return Count(low=1, high=1, levels=label, slots=slot, parts=(), mentioned=label)

    def decided(self, condition: Condition, level: int, value: int) -> Condition:
        """What is left to meet once a label has this value."""
        label = 1 << level
        if isinstance(condition, bool) or not condition.mentioned & label:
            return condition
        first_slot = level * self.width
        slots_of_label = ((1 << self.width) - 1) << first_slot
        held = (condition.slots >> (first_slot + value)) & 1  # 1 if a term asks for this value
        return between(
            condition.low - held,
            condition.high - held,
            [self.decided(part, level, value) for part in condition.parts],
            levels=condition.levels & ~label,
            slots=condition.slots & ~slots_of_label,
        )

    def can_be_met(self, condition: Condition) -> bool:
        """Whether any label set meets it. It backtracks, and tries the tightest labels first."""
        known = self._can_be_met
        path: list[Count] = []  # what was left to meet after each decision so far
        choices = [iter([condition])]  # for the start and for each of those, what is still untried
        for _ in range(MOST_TRIED):
            rest = next(choices[-1], None)
            if rest is None:
                if not path:
                    return False
                known[path.pop()] = False
                choices.pop()
            elif rest is False:
                continue
            # The terms of a count without parts concern different labels, so it can be met.
            elif rest is True or not rest.parts or known.get(rest):
                known.update(dict.fromkeys(path, True))
                return True
            elif rest not in known:
                path.append(rest)
                choices.append(self._choices(rest))
        raise UnaffordableError(
            "The rules are too tangled to tell whether they can be met. Use fewer or simpler ones."
        )

    def _choices(self, condition: Count) -> Iterator[Condition]:
        """What is left for each value of one label: a label of the part with the least slack."""
        tightest = condition
        while tightest.parts and (tightest.slack or not tightest.levels):
            tightest = min(tightest.parts, key=lambda part: part.slack)
        level = lowest_bit(tightest.levels)
        return (self.decided(condition, level, value) for value in range(self.arities[level]))
