"""The ways through a heuristic's code at one node.

A comparison of unknowns may come out either way. The code goes on with one outcome, and is later
run again from its start with the other.
"""

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import NamedTuple

from core.auditing.proving.questions import Ones, Questions
from core.auditing.proving.terms import Term, Values, negation
from core.searching.cache import CachedTree
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, LogEdges, Outline, log

MOST_CHOICES = 500  # on one way

Conditions = tuple[Term, ...]


class CannotFollow(BaseException):
    """The code does something that a proof cannot account for. The message starts with "it"."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause)
        self.place = place


class Example(BaseTree):
    """A real tree. It is a `TableTree` without the checks, which would take most of the time."""

    def __init__(self, ones: Ones, depth: int) -> None:
        super().__init__(Outline([range(2)] * depth))
        self.ones = ones

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return [(log(1 - self.ones[prefix]), log(self.ones[prefix])) for prefix in prefixes]

    def has_node(self, prefix: Prefix) -> bool:
        return max(prefix, default=0) <= 1


class _Choice(NamedTuple):
    options: tuple[Conditions, ...]
    taken: int
    forced: bool
    """Whether the earlier choices rule out every other option."""


class Way:
    """One run of the code. It repeats the choices of an earlier run, and then makes new ones."""

    def __init__(
        self,
        questions: Questions,
        example: Example,
        repeated: Sequence[_Choice],
        waiting: list["Way"],
    ) -> None:
        self.example = example
        """A tree on which the code goes this way, unless a tie or a hard question prevents it."""
        self.conditions: list[Term] = []
        """What holds of the trees on which the code goes this way."""
        self.read = set[Prefix]()
        self.asked_bound = False
        self.used_memo = False
        """Whether it found something in a memo, which a first call would not."""
        self._questions = questions
        self._values = Values(CachedTree(example))
        self._repeated = repeated
        self._waiting = waiting
        self._choices: list[_Choice] = []
        self._ruled_out = set[Term]()

    @property
    def choices_made(self) -> int:
        return len(self._choices)

    def conditions_after(self, choices_made: int) -> Conditions:
        """What the later choices took to hold, even if the earlier ones implied it."""
        taken = (choice.options[choice.taken] for choice in self._choices[choices_made:])
        return tuple(dict.fromkeys(condition for option in taken for condition in option))

    def holds(self, condition: Term) -> bool:
        return self.choose(((condition,), (negation(condition),))) == 0

    def choose(self, options: tuple[Conditions, ...]) -> int:
        """The place of an option whose conditions can hold. Each other such option gets a way.

        On any tree, the conditions of at least one option must hold.
        """
        if self.choices_made < len(self._repeated):
            choice = self._repeated[self.choices_made]
            if choice.options != options:
                raise CannotFollow("it does not do the same each time that it is called")
        elif self.choices_made < MOST_CHOICES:
            choice = self._new_choice(options)
        else:
            raise CannotFollow(f"it compares edges more than {MOST_CHOICES} times in one call")
        self._choices.append(choice)
        for condition in options[choice.taken]:
            if not choice.forced and negation(condition) not in self._ruled_out:
                self.conditions.append(condition)
            self._ruled_out.add(negation(condition))
        return choice.taken

    def _new_choice(self, options: tuple[Conditions, ...]) -> _Choice:
        examples = {place: self._example_with(option) for place, option in enumerate(options)}
        possible = {place: example for place, example in examples.items() if example}
        # If none is possible, then no tree leads here, and it does not matter which is taken.
        taken = next(iter(possible), 0)
        example = possible.pop(taken, self.example)
        for place, other in possible.items():
            choices = [*self._choices, _Choice(options, place, forced=False)]
            self._waiting.append(Way(self._questions, other, choices, self._waiting))
        if example is not self.example:
            self.example = example
            self._values = Values(CachedTree(example))
        return _Choice(options, taken, forced=not possible)

    def _example_with(self, option: Conditions) -> Example | None:
        """None only if it is certain that no tree on this way meets these conditions too."""
        if not self._ruled_out.isdisjoint(option):
            return None
        if all(self._values[condition] for condition in option):
            return self.example
        ones = self._questions.guess([*self.conditions, *option])
        return None if ones is None else Example(self.example.ones | ones, self.example.depth)


_CURRENT: ContextVar[Way] = ContextVar("way")


def current_way() -> Way:
    """The way that this thread's code is on."""
    return _CURRENT.get()


def each_way(questions: Questions, example: Example) -> Iterator[Way]:
    """Makes each way the current one in turn. Run the code once for each, which adds the others."""
    waiting: list[Way] = []
    waiting.append(Way(questions, example, (), waiting))
    while waiting:
        way = waiting.pop()
        _CURRENT.set(way)
        yield way
