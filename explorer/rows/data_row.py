"""What a row of data adds to its tree: changed features, words and pictures, a card and a truth."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.annotation.optimum import find_optimum
from core.data.samples import SAMPLES
from core.data.tables.truths import label_truths
from core.searching.events import Result
from core.searching.tree import BaseTree, Outline
from core.sources.edits import edited_cells, parse_edits
from core.sources.fitted import FittedProblem
from explorer.rows.card import row_card
from explorer.rows.sketches import dress, sketch_of
from explorer.scene.notation import counted, shortened
from explorer.scene.row import NO_ROW, RowFacts


@dataclass(frozen=True)
class DataRow:
    """`edit` is written as in a link."""

    problem: FittedProblem
    index: int
    edit: str

    @cached_property
    def edited(self) -> tuple[FittedProblem, int]:
        """The problem and the row's index in it. An edited row becomes a problem of one row."""
        problem = self.problem
        if not self.edit:
            return problem, self.index
        problem.tree(self.index)  # raises if the data has no such row
        cells = edited_cells(problem.data, self.index, parse_edits(self.edit))
        return problem.with_rows(cells[None]), 0

    def dress(self, tree: BaseTree) -> list[Outline]:
        """Give the row's tree its words and pictures. Returns how it would look in other orders."""
        problem, row = self.edited
        _use_files_words(tree, problem)
        return dress(tree, problem.data, self.index, sketch_of(problem.data, row))

    def facts(
        self, tree: BaseTree, greedy_in: Callable[[BaseTree], Result], bits: bool
    ) -> RowFacts:
        """`tree` is the one on screen."""
        problem = self.problem
        data = problem.data
        row = self.index
        greedy = greedy_in(tree)
        truth = problem.truth(row)
        unedited = problem.tree(row)
        conditions = tree.outline.conditions
        labels = counted(tree.depth, "label")
        question = f"From this row of {shortened(data.name, 30)}, what are its {labels}?"
        # The card goes by the unchanged row, so that its sliders stay put while one is dragged.
        unedited_greedy = greedy_in(unedited) if self.edit or conditions else greedy
        masked_text = conditions and data.text_columns
        answer = find_optimum(tree, tree.budget).prefix if masked_text else None
        return RowFacts(
            question=SAMPLES[data.sample].question if data.sample else question,
            card=row_card(problem, row, parse_edits(self.edit), unedited_greedy.prefix, answer),
            bits=bits,
            training=row in problem.training and not self.edit,
            truth=None if truth is None or self.edit else _renamed(truth, unedited, tree),
            truth_title="Noisy truth" if problem.noisy and truth != tuple(data.Y[row]) else "Truth",
            why_no_truth="A changed row has no true labels." if self.edit else NO_ROW.why_no_truth,
            greedy=greedy,
        )


def _renamed(truth: tuple[Any, ...], plain: BaseTree, shown: BaseTree) -> list[Any]:
    """The true labels in the words on screen, such as "wet" for 1."""
    words = {}
    for column, old, new in zip(plain.order, plain.values, shown.values, strict=True):
        words[column] = dict(zip(old, new, strict=True))
    return [words[column].get(value, value) for column, value in enumerate(truth)]


def _use_files_words(tree: BaseTree, problem: FittedProblem) -> None:
    """Show "cat" and "dog" where the chain has 0 and 1. Words for no and yes stay 0 and 1."""
    values = list(tree.values)
    if problem.spellings:
        for level, column in enumerate(tree.order):
            spellings = problem.spellings[column]
            words = [spellings.get(0), spellings.get(1)]
            if all(words) and label_truths([str(word) for word in words]) != [0, 1]:
                values[level] = [spellings[value] for value in values[level]]
    tree.redraw(values=values)
