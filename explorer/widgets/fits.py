"""Fitted chains, each made once."""

from core.problems.problem import Problem, Setup, prepare
from core.progress import Progress
from explorer.widgets import library
from explorer.widgets.cache import remembered
from explorer.widgets.workspace import workspace


def fitted(setup: Setup, progress: Progress | None = None) -> Problem:
    def fit(progress: Progress) -> Problem:
        data = None if setup.worked_tree else library.dataset(setup.data, progress)
        return prepare(setup, workspace(), progress, data)

    plugins = workspace().plugins
    return remembered((setup, setup.base in plugins.bases and plugins.digest), fit, "fit", progress)
