"""Holding each way through a heuristic's code against h*, in the trees of one depth."""

from contextlib import suppress
from fractions import Fraction

from core.auditing.proving.questions import OnlyOnChains, Questions
from core.auditing.proving.real_trees import RealTrees, inner_nodes
from core.auditing.proving.runs import Run, Runner
from core.auditing.proving.solver import Undecided
from core.auditing.proving.terms import ZERO, Term, number, term, times
from core.auditing.proving.ways import Example
from core.progress import Progress
from core.searching.prefixes import describe

NEARLY_ALL = number(1 - Fraction(1, 10**10))
"""h may be this share of h*. Constants such as 1 / 3 need that, and the audit allows more."""
CLEAR_SHARES = (number(0.9), number(0.999), number(1 - Fraction(2, 10**9)))
"""A counter-example is sought with h below each of these shares of h* in turn."""


class Judge:
    """If `judge_all` returns and `doubts` is empty, the heuristic is proved for this depth.

    A doubt is a gap in the proof, as a sentence. The work goes on after one, since it may still
    find a counter-example. That ends it with `Refuted`.
    """

    def __init__(
        self, runner: Runner, questions: Questions, real: RealTrees, doubts: list[str]
    ) -> None:
        self.asked_bound = False
        self._runner = runner
        self._questions = questions
        self._depth = questions.depth
        self._real = real
        self._doubts = doubts

    def judge_all(self, progress: Progress) -> None:
        nodes = inner_nodes(self._depth)[::-1]  # the lowest have the fewest ways
        # A memo's entry may lead to a new one in the next round, as it passes from level to level.
        for _ in range(self._depth + 2):
            for done, node in enumerate(nodes):
                doing = f"Following the code at {describe(node)}, in trees of depth {self._depth}"
                runs = []
                for run in self._runner.runs(node):
                    progress(done / len(nodes), doing)
                    runs.append(run)
                    self._judge(run)
                for run in runs:
                    progress(done / len(nodes), doing)
                    self._replay(run, runs)
            if not self._runner.memory.grow():
                return
        self._doubts.append(_cannot_follow("what it keeps in its memo changes with every call"))

    def _judge(self, run: Run) -> None:
        self.asked_bound |= run.way.asked_bound
        changed = self._runner.changed()
        if changed:
            cause = f"it changes {changed}, which the next call would find"
            self._doubts.append(_cannot_follow(cause))
        place = f"at {describe(run.node)} of a tree of depth {self._depth}"
        try:
            if run.h is None:
                self._explain_trouble(run)
            elif self._can_fall_short(run, run.h):
                self._doubts.append(
                    self._real.error
                    or f"The solver finds that h can be below h* {place}, but the audit does not "
                    "confirm it."
                )
        except OnlyOnChains:
            self._doubts.append(
                f"It may fail {place}, depending on what h_box or h_auto gives for a chain."
            )
        except Undecided:
            self._doubts.append(
                f"The solver could not decide in time whether h is at least h* {place}."
            )

    def _can_fall_short(self, run: Run, h: Term) -> bool:
        """Whether the solver finds h < h* on this way. If the audit agrees, it raises `Refuted`."""
        h_star = term("h*", run.node)
        exact = run.way.conditions
        # The first question is easier than the second, and nearly always settles it.
        if self._questions.find([*exact, term("<", h, h_star)]) is None:
            return False
        ones = self._questions.find([*exact, term("<", h, times(NEARLY_ALL, h_star))])
        if ones is None:
            return False
        # Floats may not repeat a narrow failure, or one at a tie. So a clear one is sought first.
        strict = [term("<", *each.parts) if each.operation == "<=" else each for each in exact]
        for conditions in (strict, exact):
            for share in CLEAR_SHARES:
                fails = term("<", h, times(share, h_star))
                self._try_solution([*conditions, term("<=", ZERO, h), fails])
        self._real.try_edges(ones, self._depth)
        return True

    def _try_solution(self, conditions: list[Term]) -> None:
        with suppress(Undecided):
            ones = self._questions.find(conditions)
            if ones is not None:
                self._real.try_edges(ones, self._depth)

    def _explain_trouble(self, run: Run) -> None:
        """Note it as a doubt, unless no tree leads this way."""
        if self._doubts:
            return
        ones = self._questions.find(run.way.conditions)
        if ones is None:
            return
        if run.is_error:  # the real heuristic's own message says more
            self._real.agrees(run, [], Example(run.way.example.ones | ones, self._depth))
        self._doubts.append((run.is_error and self._real.error) or _cannot_follow(run.trouble))

    def _replay(self, run: Run, all_runs: list[Run]) -> None:
        """Check a run on unknowns against the real heuristic, on a tree that leads the same way."""
        if self._doubts or run.way.used_memo:
            return
        if not self._real.agrees(run, all_runs, run.way.example):
            self._real.try_edges(run.way.example.ones, self._depth)
            self._doubts.append(
                self._real.error
                or f"At {describe(run.node)} of a tree of depth {self._depth}, it does something "
                "else with floats than in exact arithmetic."
            )


def _cannot_follow(cause: str) -> str:
    return f"A proof cannot follow this heuristic, because {cause}."
