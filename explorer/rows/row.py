"""The row on screen, with any changes to its features, known labels and rules."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.annotation.optimum import find_optimum
from core.data.samples import SAMPLES
from core.data.tables.truths import label_truths
from core.errors import InputError
from core.rules.mask import MaskedTree
from core.searching.events import Result
from core.searching.method import run_search
from core.searching.methods.greedy import Greedy
from core.searching.tree import BaseTree
from core.sources.edits import edited_cells, parse_edits
from core.sources.fitted import FittedProblem
from core.sources.problem import Problem
from core.sources.questions import Asked
from explorer.rows.card import row_card
from explorer.rows.sketches import dress, sketch_of
from explorer.scene.notation import counted, shortened
from explorer.scene.row import NO_ROW, RowFacts


@dataclass(frozen=True)
class Row:
    """`edit`, `given` and `rules` are as in a link. `bits` names nodes as in the paper."""

    problem: Problem
    index: int
    edit: str = ""
    bits: bool = False
    given: str = ""
    rules: str = ""

    @cached_property
    def _edited(self) -> tuple[Problem, int]:
        """The problem and the row from which its unmasked tree comes."""
        if not (self.edit and isinstance(problem := self.problem, FittedProblem)):
            return self.problem, self.index
        problem.tree(self.index)  # which refuses a row that the data lacks
        cells = edited_cells(problem.data, self.index, parse_edits(self.edit))
        return problem.with_rows(cells[None]), 0

    @cached_property
    def source(self) -> tuple[Asked, int]:
        """What makes its tree afresh, and for which row."""
        problem, row = self._edited
        dressed, other_looks = problem.tree(row), []
        if isinstance(problem, FittedProblem):
            _in_files_words(dressed, problem)
            other_looks = dress(dressed, problem.data, self.index, sketch_of(problem.data, row))
        return Asked(problem, self.given, self.rules, dressed.outline, other_looks), row

    @cached_property
    def tree(self) -> BaseTree:
        asked, row = self.source
        tree = asked.tree(row)
        own = tree.outline
        looks = {"named_labels": False} if self.bits else vars(asked.shown)
        tree.redraw(**looks | {"normalised": own.normalised, "conditions": own.conditions})
        if isinstance(tree, MaskedTree) and _greedy(tree).log_probability == -math.inf:
            best = find_optimum(tree, tree.budget)
            if best.proven and best.log_probability == -math.inf:
                raise InputError("In this row, every label set that fits has the probability 0.")
        return tree

    @cached_property
    def facts(self) -> RowFacts:
        if not isinstance(problem := self.problem, FittedProblem):
            large = self.tree.wide  # a worked tree shows greedy's path in any case
            return RowFacts(question=problem.question, greedy=_greedy(self.tree) if large else None)
        data, row, greedy = problem.data, self.index, _greedy(self.tree)
        truth, unedited = problem.truth(row), problem.tree(row)
        conditions = self.tree.outline.conditions
        labels = counted(self.tree.depth, "label")
        question = f"From this row of {shortened(data.name, 30)}, what are its {labels}?"
        # The card goes by the unchanged row, so that its sliders stay put while one is dragged.
        usual = _greedy(unedited) if self.edit or conditions else greedy
        masked_text = conditions and data.text_columns
        answer = find_optimum(self.tree, self.tree.budget).prefix if masked_text else None
        return RowFacts(
            question=SAMPLES[data.sample].question if data.sample else question,
            card=row_card(problem, row, parse_edits(self.edit), usual.prefix, answer),
            bits=self.bits,
            training=row in problem.training and not self.edit,
            truth=None if truth is None or self.edit else self._renamed(truth, unedited),
            truth_title="Noisy truth" if problem.noisy and truth != tuple(data.Y[row]) else "Truth",
            why_no_truth="A changed row has no true labels." if self.edit else NO_ROW.why_no_truth,
            greedy=greedy,
        )

    def _renamed(self, truth: tuple[Any, ...], plain: BaseTree) -> list[Any]:
        """In the tree's own words for the values, such as "wet" for 1."""
        pairs = zip(plain.order, plain.values, self.tree.values, strict=True)
        words = {column: dict(zip(old, new, strict=True)) for column, old, new in pairs}
        return [words[column].get(value, value) for column, value in enumerate(truth)]


def _in_files_words(tree: BaseTree, problem: FittedProblem) -> None:
    """A chain may know cat and dog as 0 and 1. Words for no and yes can stay so."""
    values = list(tree.values)
    for level, column in enumerate(tree.order if problem.spellings else ()):
        words = [problem.spellings[column].get(value) for value in (0, 1)]
        if all(words) and label_truths(list(map(str, words))) != [0, 1]:
            values[level] = [problem.spellings[column][value] for value in values[level]]
    tree.redraw(values=values)


def _greedy(tree: BaseTree) -> Result:
    return run_search(tree, Greedy(), tree.budget)[0]
