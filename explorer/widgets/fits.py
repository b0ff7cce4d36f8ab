"""Fitted chains and audits, each made once."""

from functools import partial

from core.audit.audit import Audit
from core.problems.problem import Problem, Setup, prepare
from core.progress import Progress
from core.search.heuristic import Heuristic
from explorer.widgets import library
from explorer.widgets.cache import remembered


def fitted(setup: Setup, progress: Progress | None = None) -> Problem:
    def fit(progress: Progress) -> Problem:
        data = None if setup.worked_tree else library.dataset(setup.data, progress)
        return prepare(setup, progress, data)

    return remembered(setup, fit, "fit", progress)


def audited(
    problem: Problem, setup: Setup, row: int, heuristic: Heuristic, progress: Progress | None = None
) -> Audit:
    compute = partial(Audit, problem.tree(row), heuristic, problem.budget, setup.seed)
    return remembered((setup, row, heuristic.name), compute, "large", progress)
