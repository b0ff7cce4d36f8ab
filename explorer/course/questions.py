"""Be the algorithm: what a student is asked about a search, and how the answers are judged."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from core.searching.prefixes import Prefix
from explorer.course.node_names import STOP

TOLERANCE = 0.00051
"""Three decimals are enough, whichever way a final 5 is rounded."""

Kind = Literal["g", "h", "e", "visit", "answer"]
TypedAnswers = Mapping[str, str]
"""What was typed, by the questions' keys."""


@dataclass(frozen=True)
class Question:
    """A question that is asked once `step` nodes have been visited.

    Either it asks for the `value` of g, h or e at `node`, or it asks for `node` itself: the next
    to be visited, which is None if the search stops, or the answer.
    """

    kind: Kind
    step: int
    node: Prefix | None
    name: str
    """What the student calls `node`."""
    value: float | None = None
    factors: tuple[float, ...] = ()
    """If `value` is a product, the numbers that were multiplied."""
    costs: bool = False
    """Whether it is a cost. Its factors are then added, and e is called f."""

    @property
    def symbol(self) -> str:
        return "f" if self.costs and self.kind == "e" else self.kind

    @property
    def key(self) -> str:
        """As in "g 10", "visit 2" and "answer". Saved answers are stored under it."""
        if self.kind == "answer":
            return self.kind
        if self.kind == "visit":
            return f"visit {self.step + 1}"
        return f"{self.symbol} {self.name}"

    @property
    def right(self) -> str:
        """The right answer, as it would be typed."""
        return self.name if self.value is None else decimal(self.value)

    @property
    def solution(self) -> str:
        """The right answer as a sentence, without its full stop."""
        if self.value is not None:
            worked = self.right
            if len(self.factors) > 1:
                operator = " + " if self.costs else " × "
                worked = f"{operator.join(map(decimal, self.factors))} = {worked}"
            return f"{self.symbol} at `{self.name}` is {worked}"
        if self.node is None:
            return f"The search stops after step {self.step}"
        if self.kind == "answer":
            return f"The answer is `{self.right}`"
        return f"Step {self.step + 1} visits `{self.right}`"

    def accepts(self, typed: str) -> bool:
        return typed == self.right if self.value is None else is_near(typed, self.value)


@dataclass(frozen=True)
class Judgement:
    """`cause` is the likely cause of a mistake, as a sentence, if one can be worked out."""

    question: Question
    typed: str
    right: bool
    cause: str = ""

    @property
    def text(self) -> str:
        """What was right, and what went wrong. Nodes stand in backticks."""
        question = self.question
        if self.right:
            return f"{question.solution}."
        if not self.typed:
            return f"{question.solution}; this was left blank."
        typed = self.typed[:40].replace("`", "'")
        if question.value is not None:
            mistake = f", not {typed}"
        elif typed == STOP:
            mistake = ", so the search does not stop here"
        elif question.node is None:
            mistake = f"; it does not visit `{typed}`"
        else:
            mistake = f", not `{typed}`"
        return f"{question.solution}{mistake}. {self.cause}".strip()


def decimal(value: float) -> str:
    return "∞" if value == math.inf else f"{value:.4f}".rstrip("0").removesuffix(".")


def number_in(typed: str) -> float | None:
    """0.36 may be typed as .36, 0,36 or 36%. A lone comma is the decimal sign."""
    if typed.strip().lower() in ("∞", "inf"):
        return math.inf
    if re.fullmatch(
        r"[1-9][0-9]{0,2}( [0-9]{3}|([.,][0-9]{3}){2})( [0-9]{3}|[.,][0-9]{3})*", typed
    ):
        return float(re.sub("[., ]", "", typed[:40]))
    found = re.fullmatch(r"([0-9]+[.,]?[0-9]*|[.,][0-9]+)\s*(%?)", typed.strip()[:40])
    if not found:
        return None
    digits, percent = found.groups()
    number = float(digits.replace(",", "."))
    return number / 100 if percent else number


def is_near(typed: str, value: float) -> bool:
    """A cost may be in the thousands, so 1,250 counts if either of its readings is right."""
    readings = [number_in(typed)]
    if re.fullmatch("[1-9][0-9]{0,2}[.,][0-9]{3}", typed):
        readings.append(float(re.sub("[.,]", "", typed)))
    return any(it is not None and math.isclose(it, value, abs_tol=TOLERANCE) for it in readings)
