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
        return min(self.levels.bit_count() + len(self.parts) - self.low, self.high)


Condition = Count | bool


def between(
    low: int, high: int, terms: Iterable[Condition], levels: int = 0, slots: int = 0
) -> Condition:
    """The condition that `low` to `high` of the `terms` hold, or True or False if that is certain.

    `levels` and `slots` are further terms, which are already stored as bits.
    """
    parts, mentioned = [], levels
    for term in terms:
        if isinstance(term, bool):
            low, high = low - term, high - term
            continue
        mentioned |= term.mentioned
        single = term.low == 1 and not term.parts and term.levels.bit_count() == 1
        if single and not term.levels & levels:
            levels, slots = levels | term.levels, slots | term.slots
        else:
            parts.append(term)
    count = levels.bit_count() + len(parts)
    low, high = max(low, 0), min(high, count)
    if low > high or (low, high) == (0, count):
        return low <= high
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
    return (bits & -bits).bit_length() - 1


class Logic:
    """Works with conditions on labels that have `arities` values each, in chain order."""

    def __init__(self, arities: Sequence[int]) -> None:
        self.arities, self.width = arities, max(arities)
        self._can_be_met: dict[Count, bool] = {}

    def has(self, level: int, value: int) -> Condition:
        """That a label has this value."""
        if self.arities[level] == 1:
            return True
        return Count(1, 1, 1 << level, 1 << (level * self.width + value), (), 1 << level)

    def decided(self, condition: Condition, level: int, value: int) -> Condition:
        """What is left to meet once a label has this value."""
        if isinstance(condition, bool) or not condition.mentioned >> level & 1:
            return condition
        low, high, levels, slots, parts, _ = condition
        held = slots >> (level * self.width + value) & 1
        slots &= ~((1 << self.width) - 1 << level * self.width)
        rest = [self.decided(part, level, value) for part in parts]
        return between(low - held, high - held, rest, levels & ~(1 << level), slots)

    def can_be_met(self, condition: Condition) -> bool:
        """Whether any label set meets it. It backtracks, and tries the tightest labels first."""
        path, choices, known = list[Count](), [iter([condition])], self._can_be_met
        for _ in range(MOST_TRIED):
            if (rest := next(choices[-1], None)) is None:
                if not path:
                    return False
                known[path.pop()] = False
                choices.pop()
            elif rest is True or (rest is not False and (not rest.parts or known.get(rest))):
                known.update(dict.fromkeys(path, True))
                return True
            elif rest is not False and rest not in known:
                path.append(rest)
                choices.append(self._choices(rest))
        raise UnaffordableError(
            "The rules are too tangled to tell whether they can be met. Use fewer or simpler ones."
        )

    def _choices(self, condition: Count) -> Iterator[Condition]:
        tightest = condition
        while tightest.parts and (tightest.slack or not tightest.levels):
            tightest = min(tightest.parts, key=lambda part: part.slack)
        level = lowest_bit(tightest.levels)
        return (self.decided(condition, level, value) for value in range(self.arities[level]))
