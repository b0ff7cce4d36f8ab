"""Fitted chains, each made once."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace

import streamlit as st

from core.data.dataset import Dataset
from core.fitting.split import lacks_label
from core.progress import Progress, silent
from core.sources.fitted import FittedProblem
from core.sources.kinds.data_set import DataSource
from core.sources.problem import Problem
from core.sources.source import Source
from core.stored.first_uploads import CHANGED
from explorer.widgets import library
from explorer.widgets.cache import progress_bar, remembered, workspace_for_fitting
from explorer.widgets.session import session
from explorer.widgets.text import message
from explorer.widgets.workspace import limits, workspace


@dataclass
class _ChangesTold:
    datasets: set[str] = field(default_factory=set)


def fitted(source: Source, progress: Progress | None = None, row: int | None = None) -> Problem:
    """Give the `row` that is to be searched: one that lacks a label has another chain."""
    if isinstance(source, DataSource):
        return fitted_chain(source, progress, row)
    with progress_bar() if progress is None else nullcontext(progress) as report:
        return replace(source.open(workspace(), report), budget=limits().budget)


def fitted_chain(
    source: DataSource, progress: Progress | None = None, row: int | None = None
) -> FittedProblem:
    data = library.dataset(source.name, progress or silent)
    _tell_changes(source.name, data)

    def fit(progress: Progress) -> FittedProblem:
        if not source.saved:
            limits().check_fit(source, data)
        problem = source.fit(data, workspace_for_fitting(source.name), progress, row)
        return replace(problem, budget=limits().budget)

    plugins = workspace().plugins
    own_code = plugins.digest if source.base in plugins.bases else None
    return remembered((source, lacks_label(data, row), own_code), fit, "fit", progress)


def _tell_changes(name: str, data: Dataset) -> None:
    """Once in a visit, since an old link leads past the Data page, where these notes stand."""
    told = session().own(_ChangesTold).datasets
    changes = [note.removeprefix(CHANGED) for note in data.notes if note.startswith(CHANGED)]
    if changes and name not in told:
        told.add(name)
        st.toast(message(f"{data.name}: {CHANGED}{''.join(changes)}"), duration="infinite")
