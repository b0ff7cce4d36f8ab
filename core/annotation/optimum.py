"""A row's best leaf, against which every method's answer is judged."""

from dataclasses import dataclass
from typing import Any

from core.chains.coding import take
from core.inference import search
from core.problems.problem import FittedProblem, Problem
from core.search.run import exceeds
from core.search.trace import Result
from core.search.tree import Prefix


@dataclass(frozen=True)
class Optimum:
    """Only the best leaf found, where the budget did not suffice to have it `proven`."""

    prefix: Prefix
    labels: tuple[Any, ...]
    log_probability: float
    proven: bool

    def reached_by(self, result: Result) -> bool | None:
        """Whether `result` is as probable as the optimum; None if nothing proves either way."""
        if exceeds(self.log_probability, result.log_probability):
            return False
        return True if result.proven_optimal or self.proven else None


def optimum(problem: Problem, row: int) -> Optimum:
    """By the chain's own exact search, which is far quicker than any traced one."""
    tree, budget = problem.tree(row), problem.budget
    if isinstance(problem, FittedProblem):
        # A node of that search costs no more than an evaluation.
        found = problem.chain._exact(take(problem.X, [row]), budget.evaluations)
        leaf = tuple(found.best[0].tolist())
        return Optimum(leaf, tree.labels(leaf), float(found.log_best[0]), bool(found.proven[0]))
    # The tail bound pays only where it is one vector operation.
    method = "astar:h_l:all" if all(tree.monotone) else "uniform-cost"
    best = search(tree, method, max_nodes=budget.nodes, max_evaluations=budget.evaluations)
    return Optimum(best.prefix, best.labels, best.log_probability, best.proven_optimal)
