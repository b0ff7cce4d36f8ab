"""What binary relevance and the chain answer, and which answers no training row has."""

from dataclasses import dataclass
from typing import Any

from core.chains.coding import Indices
from core.chains.estimators.label_model import labels_of
from core.problems.problem import FittedProblem
from core.progress import Progress, part
from core.search.budget import SCREEN_BUDGET
from explorer.pages.chains.family import SCORED_ROWS

LabelSet = tuple[Any, ...]


@dataclass(frozen=True)
class Answers:
    """A label set for each of `rows`. `truth` and `seen` are without any noise."""

    rows: tuple[int, ...]
    alone: list[LabelSet]
    chain: list[LabelSet]
    truth: list[LabelSet]
    seen: frozenset[LabelSet]

    @classmethod
    def of(
        cls, alone: FittedProblem, chain: FittedProblem, training: Indices, progress: Progress
    ) -> "Answers":
        rows, Y = chain.held_out[:SCORED_ROWS], chain.data.Y

        def predicted(problem: FittedProblem, step: Progress) -> list[LabelSet]:
            found = problem.rows.only(rows).best_leaves(SCREEN_BUDGET.nodes, step)
            return _sets(labels_of(problem.chain).of_leaves(found.best))

        return cls(
            rows,
            predicted(alone, part(progress, 0, 2)),
            predicted(chain, part(progress, 1, 2)),
            _sets(Y[list(rows)]),
            frozenset(_sets(Y[training])),
        )

    def unseen(self, answers: list[LabelSet]) -> list[int]:
        """The positions of those that never occur in training."""
        return [at for at, answer in enumerate(answers) if answer not in self.seen]

    def right(self, answers: list[LabelSet]) -> int:
        return sum(answer == truth for answer, truth in zip(answers, self.truth, strict=True))


def _sets(table: Any) -> list[LabelSet]:
    return list(map(tuple, table.tolist()))
