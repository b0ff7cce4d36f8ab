"""The row on screen, with any changes to its features, known labels and rules."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from core.annotation.optimum import find_optimum
from core.errors import InputError
from core.rules.mask import MaskedTree
from core.searching.events import Result
from core.searching.method import run_search
from core.searching.methods.greedy import Greedy
from core.searching.tree import BaseTree
from core.sources.problem import Problem
from core.sources.questions import Asked
from explorer.rows.stored_row import StoredRow
from explorer.scene.row import RowFacts

if TYPE_CHECKING:
    from core.sources.fitted import FittedProblem
    from explorer.rows.data_row import DataRow


@dataclass(frozen=True)
class Row:
    """`edit`, `given` and `rules` are written as in a link. `bits` names nodes like `010`."""

    problem: Problem
    index: int
    edit: str = ""
    bits: bool = False
    given: str = ""
    rules: str = ""
    max_nodes: int | None = None

    @cached_property
    def _of_data(self) -> "DataRow | None":
        """None for a single tree, which then never loads scikit-learn."""
        if not self.problem.has_data:
            return None
        from explorer.rows.data_row import DataRow

        return DataRow(cast("FittedProblem", self.problem), self.index, self.edit)

    @cached_property
    def recipe(self) -> tuple[Asked, int]:
        """`asked, row`, such that `asked.tree(row)` makes a new tree in the data's own words."""
        of_data = self._of_data
        problem, row = of_data.edited if of_data else (self.problem, self.index)
        shown = problem.tree(row)
        other_looks = of_data.dress(shown) if of_data else []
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
        tree.budget = tree.budget.for_nodes(self.max_nodes)
        if isinstance(tree, MaskedTree) and _greedy(tree).log_probability == -math.inf:
            best = find_optimum(tree, tree.budget)
            if best.proven and best.log_probability == -math.inf:
                raise InputError("In this row, every label set that fits has the probability 0.")
        return tree

    @cached_property
    def facts(self) -> RowFacts:
        problem = self.problem
        if self._of_data:
            return self._of_data.facts(self.tree, _greedy, self.bits)
        if isinstance(problem, StoredRow):
            return replace(problem.facts, greedy=_greedy(self.tree))
        large = self.tree.wide  # a small tree shows greedy's path in any case
        return RowFacts(question=problem.question, greedy=_greedy(self.tree) if large else None)


def _greedy(tree: BaseTree) -> Result:
    return run_search(tree, Greedy(), tree.budget)[0]
