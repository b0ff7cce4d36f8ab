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
    """`edit`, `given` and `rules` are written as in a link. `bits` names nodes like `010`."""

    problem: Problem
    index: int
    edit: str = ""
    bits: bool = False
    given: str = ""
    rules: str = ""

    @cached_property
    def _edited(self) -> tuple[Problem, int]:
        """The problem and the row's index in it. An edited row becomes a problem of one row."""
        problem = self.problem
        if not (self.edit and isinstance(problem, FittedProblem)):
            return problem, self.index
        problem.tree(self.index)  # raises if the data has no such row
        cells = edited_cells(problem.data, self.index, parse_edits(self.edit))
        return problem.with_rows(cells[None]), 0

    @cached_property
    def recipe(self) -> tuple[Asked, int]:
        """`asked, row`, such that `asked.tree(row)` makes a new tree in the data's own words."""
        problem, row = self._edited
        shown = problem.tree(row)
        other_looks = []
        if isinstance(problem, FittedProblem):
            _use_files_words(shown, problem)
            other_looks = dress(shown, problem.data, self.index, sketch_of(problem.data, row))
        return Asked(problem, self.given, self.rules, shown.outline, other_looks), row

    @cached_property
    def tree(self) -> BaseTree:
        """The tree under the known labels and rules, with the names and pictures on screen."""
        asked, row = self.recipe
        tree = asked.tree(row)
        looks: dict[str, Any] = {"named_labels": False} if self.bits else dict(vars(asked.shown))
        # `asked.shown` describes the tree before the rules, which change these two.
        looks["normalised"] = tree.outline.normalised
        looks["conditions"] = tree.outline.conditions
        tree.redraw(**looks)
        if isinstance(tree, MaskedTree) and _greedy(tree).log_probability == -math.inf:
            best = find_optimum(tree, tree.budget)
            if best.proven and best.log_probability == -math.inf:
                raise InputError("In this row, every label set that fits has the probability 0.")
        return tree

    @cached_property
    def facts(self) -> RowFacts:
        problem = self.problem
        if not isinstance(problem, FittedProblem):
            large = self.tree.wide  # a small tree shows greedy's path in any case
            return RowFacts(question=problem.question, greedy=_greedy(self.tree) if large else None)
        data = problem.data
        row = self.index
        greedy = _greedy(self.tree)
        truth = problem.truth(row)
        unedited = problem.tree(row)
        conditions = self.tree.outline.conditions
        labels = counted(self.tree.depth, "label")
        question = f"From this row of {shortened(data.name, 30)}, what are its {labels}?"
        # The card goes by the unchanged row, so that its sliders stay put while one is dragged.
        unedited_greedy = _greedy(unedited) if self.edit or conditions else greedy
        masked_text = conditions and data.text_columns
        answer = find_optimum(self.tree, self.tree.budget).prefix if masked_text else None
        return RowFacts(
            question=SAMPLES[data.sample].question if data.sample else question,
            card=row_card(problem, row, parse_edits(self.edit), unedited_greedy.prefix, answer),
            bits=self.bits,
            training=row in problem.training and not self.edit,
            truth=None if truth is None or self.edit else self._renamed(truth, unedited),
            truth_title="Noisy truth" if problem.noisy and truth != tuple(data.Y[row]) else "Truth",
            why_no_truth="A changed row has no true labels." if self.edit else NO_ROW.why_no_truth,
            greedy=greedy,
        )

    def _renamed(self, truth: tuple[Any, ...], plain: BaseTree) -> list[Any]:
        """The true labels in the words on screen, such as "wet" for 1."""
        words = {}
        for column, old, new in zip(plain.order, plain.values, self.tree.values, strict=True):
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


def _greedy(tree: BaseTree) -> Result:
    return run_search(tree, Greedy(), tree.budget)[0]
