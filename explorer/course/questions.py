"""Be the algorithm: what a student is asked about a search, and how the answers are judged."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from core.searching.prefixes import Prefix, spell

STOP, ROOT = "stop", "root"
TOLERANCE = 0.00051
"""Three decimals are enough, whichever way a final 5 is rounded."""

Kind = Literal["g", "h", "e", "visit", "answer"]
Answers = Mapping[str, str]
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
    value: float | None = None
    factors: tuple[float, ...] = ()
    """If `value` is a product, the numbers that were multiplied."""

    @property
    def key(self) -> str:
        """As in "g 10", "visit 2" and "answer". Saved answers are stored under it."""
        if self.kind == "answer":
            return self.kind
        return f"{self.kind} {self.step + 1 if self.kind == 'visit' else name_of(self.node)}"

    @property
    def right(self) -> str:
        return name_of(self.node) if self.value is None else decimal(self.value)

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
        question, typed = self.question, self.typed[:40].replace("`", "'")
        if question.value is not None:
            product = f"{' × '.join(map(decimal, question.factors))} = " * (
                len(question.factors) > 1
            )
            truth = f"{question.kind} at `{name_of(question.node)}` is {product}{question.right}"
        elif question.node is None:
            truth = f"The search stops after step {question.step}"
        else:
            what = (
                "The answer is" if question.kind == "answer" else f"Step {question.step + 1} visits"
            )
            truth = f"{what} `{question.right}`"
        if self.right:
            return f"{truth}."
        if not typed:
            return f"{truth}; this was left blank."
        if question.value is None and typed == STOP:
            return f"{truth}, so the search does not stop here. {self.cause}".strip()
        wrong = f"`{typed}`" if question.value is None else typed
        instead = "; it does not visit" if question.node is None else ", not"
        return f"{truth}{instead} {wrong}. {self.cause}".strip()


def name_of(node: Prefix | None) -> str:
    return STOP if node is None else spell(node) or ROOT


def decimal(value: float) -> str:
    return f"{value:.4f}".rstrip("0").removesuffix(".")


def number_in(typed: str) -> float | None:
    """0.36 may be typed as .36, 0,36 or 36%. A comma is always the decimal sign."""
    if not (found := re.fullmatch(r"([0-9]+[.,]?[0-9]*|[.,][0-9]+)\s*(%?)", typed.strip()[:40])):
        return None
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1)


def is_near(typed: str, value: float) -> bool:
    return (number := number_in(typed)) is not None and abs(number - value) <= TOLERANCE
