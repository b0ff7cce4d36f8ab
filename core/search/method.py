"""What every search method provides."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal, NamedTuple

from core.search.cache import OutOfBudget
from core.search.heuristic import Heuristic
from core.search.run import Budget, Node, Run, best_first
from core.search.trace import Hook, Result
from core.search.tree import BaseTree

Moment = Literal["start", "expand", "prune", "leaf", "complete", "sample", "answer"]


class Line(NamedTuple):
    """A line of pseudocode, and the kind of step that ends on it."""

    text: str
    moment: Moment | None = None


class Method(ABC):
    """A way to search a tree: `solve`, and the words that pages use to present it."""

    pseudocode: ClassVar[tuple[Line, ...]]
    frontier: ClassVar[str] = "queue"
    """What the nodes waiting for a visit are called."""
    why: ClassVar[str] = "it is next in line"
    """Why a node is visited, to follow "Visited 10, as "."""
    why_dropped: ClassVar[str] = ""
    """Why a node is pruned, to follow "dropped 10 "."""
    priority: ClassVar[Literal["g", "e"] | None] = None
    """The number by which all waiting nodes compete for the next visit, if they do."""

    heuristic: Heuristic | None = None

    @property
    def exact(self) -> bool:
        """Whether it always finds the optimum, given the budget. Studies take this on trust."""
        return False

    @property
    @abstractmethod
    def name(self) -> str:
        """The text that `search` takes for this method."""

    @property
    @abstractmethod
    def title(self) -> str:
        """Its name for people."""

    @abstractmethod
    def solve(self, run: Run) -> Result:
        """Search from `run.root`, and return `run.finish(...)`."""

    def rank(self, node: Node) -> tuple[object, ...]:
        """Waiting nodes are visited in ascending order of this key."""
        return best_first(node)

    def check(self, tree: BaseTree, budget: Budget) -> None:
        """Raise `UnaffordableError` if the search is sure not to fit the budget."""
        if self.heuristic is not None:
            self.heuristic.check(tree, budget.evaluations)

    def search(
        self, tree: BaseTree, budget: Budget, seed: int = 0, hook: Hook | None = None
    ) -> Result:
        """One run, without `check`."""
        return self.execute(Run(tree, self.heuristic, budget, hook, seed))

    def execute(self, run: Run) -> Result:
        """`solve`, with an answer even when a budget runs out."""
        try:
            return self.solve(run)
        except OutOfBudget as spent:
            return run.give_up(spent.budget)
