"""Fitted chains, each made once."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import streamlit as st

from core.progress import Progress, silent
from core.sources.kinds.data_set import DataSource
from core.sources.problem import Problem
from core.sources.source import Source
from explorer.widgets import library
from explorer.widgets.cache import progress_bar, remembered, workspace_for_fitting
from explorer.widgets.session import session
from explorer.widgets.text import message
from explorer.widgets.workspace import limits, workspace

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.sources.fitted import FittedProblem


@dataclass
class _ChangesTold:
    datasets: set[str] = field(default_factory=set)


def fitted(source: Source, progress: Progress | None = None, row: int | None = None) -> Problem:
    """Pass the `row` to be searched: an unlabelled row gets a chain fitted on all the data."""
    if isinstance(source, DataSource):
        return fitted_chain(source, progress, row)
    with progress_bar() if progress is None else nullcontext(progress) as report:
        return replace(source.open(workspace(), report), budget=limits().budget)


def fitted_chain(
    source: DataSource, progress: Progress | None = None, row: int | None = None
) -> "FittedProblem":
    data = library.dataset(source.name, progress or silent)
    from core.fitting.split import lacks_label

    _tell_changes(source.name, data)

    def fit(progress: Progress) -> "FittedProblem":
        if not source.saved:
            limits().check_fit(source, data)
        problem = source.fit(data, workspace_for_fitting(source.name), progress, row)
        return replace(problem, budget=limits().budget)

    plugins = workspace().plugins
    plugin_version = plugins.digest if source.base in plugins.bases else None
    key = source, lacks_label(data, row), plugin_version
    return remembered(key, fit, "fit", progress)


def _tell_changes(name: str, data: "Dataset") -> None:
    """Say once in each visit that an old upload is now read differently.

    The Data page says so too, but a saved link may lead straight to another page.
    """
    from core.stored.first_uploads import CHANGED

    told = session().own(_ChangesTold).datasets
    changes = [note.removeprefix(CHANGED) for note in data.notes if note.startswith(CHANGED)]
    if changes and name not in told:
        told.add(name)
        st.toast(message(f"{data.name}: {CHANGED}{''.join(changes)}"), duration="infinite")
