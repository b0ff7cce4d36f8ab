"""Where this visitor's studies are kept: in the workspace, or for as long as the visit lasts."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from explorer.host.studies.store import StudyStore
from explorer.widgets.workspace import workspace


def study_store() -> StudyStore:
    folder = workspace().folder
    if folder is None:
        return StudyStore(Path(guests_folder().name))
    return StudyStore(folder / "studies")


def _remove(folder: TemporaryDirectory[str]) -> None:
    store = StudyStore(Path(folder.name))
    with folder:
        for study in store.studies():
            store.stop(study.folder)


@st.cache_resource(scope="session", on_release=_remove, show_spinner=False)
def guests_folder() -> TemporaryDirectory[str]:
    """Each tab has its own. Streamlit releases it when the tab disconnects."""
    return TemporaryDirectory(prefix="pcc-studies-")
