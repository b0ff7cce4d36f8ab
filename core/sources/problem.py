"""What an opened source gives: a tree for each of its rows."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass
from typing import ClassVar, Protocol

from core.errors import InputError
from core.rules.mask import Mask, MaskedTree
from core.searching.budget import Budget
from core.searching.own_trees import adapt
from core.searching.tree import BaseTree, Tree


class HasTrees(Protocol):
    def tree(self, row: int) -> BaseTree: ...


@dataclass(frozen=True, kw_only=True)
class Problem(ABC):
    held_out: tuple[int, ...] = (0,)
    """The rows on offer. The first is the default."""
    question: str = ""
    """What a search of its tree answers, in words for the top of the page."""
    budget: Budget | None = None
    """A cap on the budgets that its trees have."""

    has_data: ClassVar[bool] = False
    """Whether it is a `FittedProblem`. To ask with `isinstance` would load scikit-learn."""

    @property
    @abstractmethod
    def instant(self) -> bool:
        """Whether searches are so quick that a page may run many without being asked."""

    @abstractmethod
    def new_tree(self, row: int) -> BaseTree:
        """A tree that the caller may change."""

    def tree(self, row: int) -> BaseTree:
        tree = self.new_tree(row)
        if self.budget is not None:
            nodes = min(tree.budget.nodes, self.budget.nodes)
            evaluations = min(tree.budget.evaluations, self.budget.evaluations)
            tree.budget = Budget(nodes, evaluations)
        return tree

    @property
    def spellings(self) -> list[dict[int, str]]:
        """For each label, the training file's words for its values, where they are known."""
        return []

    def masked(self, tree: BaseTree, mask: Mask) -> BaseTree:
        """One of its trees, with the barred edges set to 0."""
        return MaskedTree(tree, mask) if mask else tree


@dataclass(frozen=True)
class SingleTree(Problem):
    """One tree, with no data and no true labels behind it."""

    original: Tree
    slow: bool = False

    @property
    def instant(self) -> bool:
        return not self.slow

    def new_tree(self, row: int) -> BaseTree:
        if row != 0:
            raise InputError(f"There is no row {row}: a single tree has only row 0.")
        return copy(adapt(self.original))
