"""What binary relevance and the chain answer, and which answers no training row has."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.chains.coding import Indices
from core.chains.estimators.label_model import labels_of
from core.progress import Progress, part
from core.searching.budget import SCREEN_BUDGET
from core.sources.fitted import FittedProblem
from explorer.pages.chains.family import SCORED_ROWS

LabelSet = tuple[Any, ...]


@dataclass(frozen=True)
class RelevanceAndChain:
    """The answers of binary relevance and of the chain, with one label set for each of `rows`."""

    rows: tuple[int, ...]
    relevance: list[LabelSet]
    chain: list[LabelSet]
    truth: list[LabelSet]
    seen: frozenset[LabelSet]
    """The label sets of the training rows. Like `truth`, they are without any added noise."""
    expected: list[float]
    """How many rows binary relevance, and then the chain, expects to get wholly right."""

    @classmethod
    def of(
        cls, relevance: FittedProblem, chain: FittedProblem, training: Indices, progress: Progress
    ) -> "RelevanceAndChain":
        rows = chain.held_out[:SCORED_ROWS]
        answers = []
        expected = []
        for done, problem in enumerate((relevance, chain)):
            step = part(progress, done, 2)
            found = problem.rows.only(rows).best_leaves(SCREEN_BUDGET.nodes, step)
            answers.append(_label_sets(labels_of(problem.chain).of_leaves(found.best)))
            expected.append(float(np.exp(found.log_best).sum()))
        truth = _label_sets(chain.data.Y[list(rows)])
        seen = frozenset(_label_sets(chain.data.Y[training]))
        return cls(rows, answers[0], answers[1], truth, seen, expected)

    def unseen(self, answers: list[LabelSet]) -> list[int]:
        """The positions of the answers that never occur in training."""
        return [at for at, answer in enumerate(answers) if answer not in self.seen]

    def right(self, answers: list[LabelSet]) -> int:
        return sum(answer == truth for answer, truth in zip(answers, self.truth, strict=True))


def _label_sets(table: Any) -> list[LabelSet]:
    return list(map(tuple, table.tolist()))
