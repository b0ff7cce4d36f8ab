"""Fitted chains, each made once."""

from dataclasses import dataclass, field, replace

import streamlit as st

from core.data.dataset import Dataset
from core.predicting.saved_chain import SAVED_BASE
from core.progress import Progress, silent
from core.sources.problem import Problem, Setup, lacks_label, prepare
from core.stored.first_uploads import CHANGED
from explorer.widgets import library
from explorer.widgets.cache import remembered, workspace_for_fitting
from explorer.widgets.session import session
from explorer.widgets.text import message
from explorer.widgets.workspace import limits, workspace


@dataclass
class _ChangesTold:
    datasets: set[str] = field(default_factory=set)


def fitted(setup: Setup, progress: Progress | None = None, row: int | None = None) -> Problem:
    """Give the `row` that is to be searched: one that lacks a label has another chain."""
    data = library.dataset(setup.data, progress or silent) if setup.has_rows else None

    if data is not None:
        _tell_changes(setup.data, data)

    def fit(progress: Progress) -> Problem:
        if data is not None and setup.base != SAVED_BASE:
            limits().check_fit(setup, data)
        problem = prepare(setup, workspace_for_fitting(setup.data), progress, data, row)
        return replace(problem, budget=limits().budget)

    if setup.is_text:  # it costs nothing to make, and would push a fit out of the memory
        return fit(silent)
    plugins = workspace().plugins
    on_all_rows = data is not None and lacks_label(data, row)
    key = setup, on_all_rows, setup.base in plugins.bases and plugins.digest
    return remembered(key, fit, "fit", progress)


def _tell_changes(name: str, data: Dataset) -> None:
    """Once in a visit, since an old link leads past the Data page, where these notes stand."""
    told = session().own(_ChangesTold).datasets
    changes = [note.removeprefix(CHANGED) for note in data.notes if note.startswith(CHANGED)]
    if changes and name not in told:
        told.add(name)
        st.toast(message(f"{data.name}: {CHANGED}{''.join(changes)}"), duration="infinite")
