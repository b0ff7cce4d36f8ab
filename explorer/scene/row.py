"""What a scene needs to know about a row of data, beyond that row's tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.searching.events import Result
from core.searching.nodes import exceeds
from core.searching.prefixes import Prefix
from explorer.scene.types import RowCard


@dataclass(frozen=True)
class RowFacts:
    """`bits` is None unless the nodes can be named both by their labels and by bit strings."""

    question: str = ""
    card: RowCard | None = None
    bits: bool | None = None
    training: bool = False
    truth: Sequence[Any] | None = None
    truth_title: str = "Truth"
    why_no_truth: str = "There are no true labels to compare it with."
    greedy: Result | None = None

    def beaten_by(self, result: Result) -> Result | None:
        """Greedy's answer, if `result` is more probable."""
        greedy = self.greedy
        if greedy is None or greedy.prefix == result.prefix:
            return None
        return greedy if exceeds(result.log_probability, greedy.log_probability) else None

    def extras(self, result: Result) -> list[Prefix]:
        """The leaves to draw although the search did not reach them: greedy's, if it is worse."""
        greedy = self.beaten_by(result)
        return [greedy.prefix] if greedy else []


NO_ROW = RowFacts()
