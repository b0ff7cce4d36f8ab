"""What a search method provides, and the one way to start one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from core.errors import InputError, line_of
from core.searching.budget import Budget, OnStep, OutOfBudget
from core.searching.completion import give_up
from core.searching.events import Hook, Result
from core.searching.garbage import young_garbage_only
from core.searching.heap import NodeHeap
from core.searching.heuristic import Heuristic
from core.searching.nodes import Ranking, ranking
from core.searching.run import Run
from core.searching.tree import BaseTree


@dataclass(frozen=True)
class Line:
    """A line of pseudocode, and the kind of step that marks it."""

    text: str
    moment: str | None = None


@dataclass(frozen=True)
class MethodInfo:
    """All that a picture or a table says of a method. `Method` explains the fields."""

    title: str
    pseudocode: tuple[Line, ...] = ()
    frontier: str = "queue"
    why: str = ""
    why_pruned: str = ""
    priority: str | None = None
    weight: float = 1.0
    heuristic: str | None = None
    exact: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.weight < math.inf or self.priority not in (None, "g", "e"):
            raise InputError('A method’s weight is above 0, and its priority "g", "e" or None')

    @property
    def rank(self) -> Ranking:
        return ranking(self.weight, deepest_first=self.frontier == "stack")


class Method(ABC):
    """A way to search a tree. Subclass it and write `solve`; all else has a default.

    Attributes
    ----------
    name, title : str
        What commands and links call it, and what a picture does. By default both are the class's
        name in lower case.
    heuristic : str or function, optional
        Gives each node its h: a name such as "h_nl:2", a formula, or a function of (tree, prefix).
    pseudocode : list
        The lines that the player shows. A line given as a pair (line, moment) is highlighted on
        each step of that kind: "start", "expand", "prune", "leaf", "again", "complete", "sample"
        or "answer".
    frontier : str
        What the queued nodes are called. With "stack", `run.queue` takes the deepest node first.
    priority : "g" or "e", optional
        Set it if each step visits the queued node with the highest g, its probability, or with the
        highest e = g · h. The step's sentence then names the runner-up too.
    weight : float
        With a weight other than 1, `run.queue` orders the nodes by e = g · h^weight.
    why, why_pruned : str
        The reasons in a step's sentence, which complete "Visited 10, as …" and "pruned 10 …". In
        them, {highest} and {e} become "lowest" and "f" when the picture shows costs.
    exact : bool
        Whether it always finds the optimum. A study takes this on trust.

    Examples
    --------
    >>> from core import TableTree, search
    >>> class Timid(Method):
    ...     name = "timid"
    ...     def solve(self, run):
    ...         node = run.root
    ...         run.visit(node)
    ...         while not run.is_leaf(node):
    ...             node, other = run.expand(node)
    ...             run.prune(other, "it is not the first")
    ...             run.visit(node)
    ...         return run.finish(node)
    >>> search(TableTree({"": 0.6, "0": 0.8, "1": 0.6}), Timid()).prefix
    (0, 0)
    """

    heuristic: Heuristic | None = None
    pseudocode: Sequence[str | tuple[str, str]] = ()
    frontier = "queue"
    priority: str | None = None
    weight = 1.0
    why = ""
    why_pruned = ""

    @cached_property
    def name(self) -> str:
        return type(self).__name__.lower()

    @cached_property
    def title(self) -> str:
        return self.name

    @cached_property
    def exact(self) -> bool:
        return False

    @abstractmethod
    def solve(self, run: Run) -> Result:
        """Search from `run.root`, and return `run.finish(leaf)`."""

    def check(self, tree: BaseTree, budget: Budget) -> None:
        """Raise `UnaffordableError` if the search is sure not to fit the budget."""
        if self.heuristic is not None:
            self.heuristic.check(tree, budget.evaluations)

    def suited_to(self, tree: BaseTree) -> "Method":
        """The form of this method that searches that tree. Nearly always that is itself."""
        return self


def info_of(method: Method) -> MethodInfo:
    lines = method.pseudocode
    if isinstance(lines, str):
        lines = lines.strip("\n").splitlines()
    return MethodInfo(
        title=str(method.title),
        pseudocode=tuple(Line(line) if isinstance(line, str) else Line(*line) for line in lines),
        frontier=str(method.frontier),
        why=str(method.why),
        why_pruned=str(method.why_pruned),
        priority=method.priority,
        weight=float(method.weight),
        heuristic=method.heuristic.name if method.heuristic else None,
        exact=bool(method.exact),
    )


@young_garbage_only()
def run_search(
    tree: BaseTree,
    method: Method,
    budget: Budget,
    seed: int = 0,
    hook: Hook | None = None,
    on_step: OnStep | None = None,
    explained: int | None = None,
) -> tuple[Result, Run]:
    """Every search starts here. It gives an answer even when a budget runs out.

    If `explained` is given, the `hook` gets no more than so many `Estimated` events.
    """
    method = method.suited_to(tree)
    new_heap = partial(NodeHeap, method.weight, deepest_first=method.frontier == "stack")
    run = Run(tree, budget, method.heuristic, new_heap, seed, hook, on_step, explained)
    try:
        result = method.solve(run)
    except OutOfBudget as spent:
        result = give_up(run, spent.budget)
    except Exception as error:
        built_in = type(method).__module__.partition(".")[0] == "core"
        if isinstance(error, InputError) or built_in:
            raise
        where = line_of(error, method.solve.__code__.co_filename)
        message = f"The method {method.name} raised {type(error).__name__}{where}: {error}"
        raise InputError(message) from error
    if not isinstance(result, Result):
        raise InputError(f"The method {method.name} must end with `return run.finish(leaf)`.")
    return result, run
