"""Fitted chains, each made once."""

from dataclasses import replace

from core.problems.problem import Problem, Setup, prepare
from core.problems.saved_chain import SAVED_BASE
from core.progress import Progress
from explorer.widgets import library
from explorer.widgets.cache import remembered
from explorer.widgets.workspace import limits, workspace


def fitted(setup: Setup, progress: Progress | None = None) -> Problem:
    def fit(progress: Progress) -> Problem:
        data = None if setup.worked_tree else library.dataset(setup.data, progress)
        if data is not None and setup.base != SAVED_BASE:
            limits().check_fit(setup, data)
        return replace(prepare(setup, workspace(), progress, data), budget=limits().budget)

    plugins = workspace().plugins
    return remembered((setup, setup.base in plugins.bases and plugins.digest), fit, "fit", progress)
