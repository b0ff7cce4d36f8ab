"""Fitted chains, each made once."""

from dataclasses import replace

from core.problems.problem import Problem, Setup, prepare
from core.problems.saved_chain import SAVED_BASE
from core.progress import Progress, silent
from explorer.widgets import library
from explorer.widgets.cache import remembered
from explorer.widgets.workspace import limits, workspace


def fitted(setup: Setup, progress: Progress | None = None) -> Problem:
    def fit(progress: Progress) -> Problem:
        data = library.dataset(setup.data, progress) if setup.has_rows else None
        if data is not None and setup.base != SAVED_BASE:
            limits().check_fit(setup, data)
        return replace(prepare(setup, workspace(), progress, data), budget=limits().budget)

    if setup.is_text:  # it costs nothing to make, and would push a fit out of the memory
        return fit(silent)
    plugins = workspace().plugins
    return remembered((setup, setup.base in plugins.bases and plugins.digest), fit, "fit", progress)
