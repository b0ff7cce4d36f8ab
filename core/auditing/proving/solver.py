"""The only file that uses z3, which is loaded when the first proof begins."""

import math
import time


class Undecided(Exception):
    """The solver found neither a solution, nor that there is none."""


class OutOfTime(BaseException):
    """The time for solving has gone. A user's `except Exception` does not catch this."""


Model = dict[str, float]


class Solver:
    """Answers the questions of one proof, each only once. It has a z3 context of its own."""

    def __init__(self, deadline: float) -> None:
        import z3

        self._z3 = z3
        self._context = z3.Context()
        self._deadline = deadline
        self._answers: dict[str, Model | None] = {}
        self._tried_for: dict[str, float] = {}
        """The seconds that were not enough for each undecided question."""

    def solve(self, question: str, logic: str, seconds: float) -> Model | None:
        """Values for the real variables that satisfy an SMT-LIB text, or None if there are none."""
        if seconds <= self._tried_for.get(question, 0):
            raise Undecided
        if question not in self._answers:
            try:
                self._answers[question] = self._solve(question, logic, seconds)
            except Undecided:
                self.check_time()
                self._tried_for[question] = seconds
                raise
        return self._answers[question]

    def check_time(self) -> None:
        if time.monotonic() >= self._deadline:
            raise OutOfTime

    def interrupt(self) -> None:
        """End the question that is under way. Another thread may call this."""
        self._context.interrupt()

    def _solve(self, question: str, logic: str, seconds: float) -> Model | None:
        z3 = self._z3
        seconds = min(seconds, self._deadline - time.monotonic())
        try:
            if logic == "linear":
                solver = z3.SimpleSolver(ctx=self._context)
            else:
                solver = z3.Tactic("qfnra-nlsat", self._context).solver()
            # Ctrl-C is left to Python.
            solver.set(timeout=max(1, math.ceil(seconds * 1000)), ctrl_c=False)
            solver.from_string(question)
            answer = solver.check()
        except z3.Z3Exception as error:
            raise Undecided from error
        if answer == z3.unsat:
            return None
        if answer != z3.sat:
            raise Undecided
        found = {}
        model = solver.model()
        for variable in model.decls():
            value = model[variable]
            if z3.is_algebraic_value(value):
                value = value.approx(20)
            if z3.is_rational_value(value):
                found[variable.name()] = float(value.as_fraction())
        return found
