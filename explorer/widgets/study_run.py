"""Choosing which study is shown, and running one from the page."""

import tempfile
from importlib.resources import files
from typing import Any

import streamlit as st

from core.data.samples import SAMPLES
from core.study.bases import BASES
from core.study.folder import Folder
from core.study.plan import Plan
from core.study.protocols import PROTOCOLS
from core.study.results import Results
from core.study.runner import run_study
from explorer.launch import LAUNCH
from explorer.widgets import library
from explorer.widgets.cache import progress_bar, remembered
from explorer.widgets.settings import ORDERS, STRUCTURES
from explorer.widgets.text import explained, plain

STORED = Folder(str(files("sample_data") / "study"))


def chosen_study() -> Results:
    """The visitor's own run if there is one, else the one named at launch, else the stored one."""
    with st.expander("Run a study", icon=":material/play_arrow:"):
        _form()
    folders = {"The stored study": STORED}
    if LAUNCH.study is not None:
        folders = {LAUNCH.study.name: Folder(LAUNCH.study)} | folders
    if (scratch := st.session_state.get("study-folder")) is not None:
        own = Folder(scratch.name)
        with explained():
            _go_on(own)
        folders = ({"Your run": own} if own.begun else {}) | folders
    title = next(iter(folders))
    if len(folders) > 1:
        title = st.segmented_control(
            "Study",
            list(folders),
            format_func=plain,
            default=title,
            required=True,
            key=f"study:{st.session_state.get('study-runs')}",  # a new run is shown at once
        )
    folder = folders[title]
    state = [(path.name, path.stat().st_mtime_ns) for path in sorted(folder.path.rglob("*.json"))]
    return remembered((folder.path, state), lambda progress: Results.of(folder), "large")


def _form() -> None:
    names = [name for name in library.names() if name not in SAMPLES or SAMPLES[name].read]
    with st.form("study", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        wanted: dict[str, Any] = {
            "data": st.multiselect("Data sets", names, ["yeast"], format_func=library.title),
            "bases": st.multiselect(
                "Base models", list(BASES), ["logistic"], lambda b: BASES[b].title
            ),
            "protocol": st.selectbox("Protocol", list(PROTOCOLS), width=110),
            "noise": st.checkbox("With noise, 0 to 26%"),
        }
        wanted["design"] = {
            "order": st.selectbox("Order", list(ORDERS), format_func=ORDERS.__getitem__, width=150),
            "structure": st.selectbox(
                "Structure", list(STRUCTURES), format_func=STRUCTURES.__getitem__, width=190
            ),
        }
        if st.form_submit_button("Run", type="primary") and wanted["data"] and wanted["bases"]:
            st.session_state["study-wanted"], st.session_state["study-running"] = wanted, True
            st.session_state["study-runs"] = st.session_state.get("study-runs", 0) + 1
            # It lasts as long as this visitor does.
            st.session_state.setdefault("study-folder", tempfile.TemporaryDirectory())
    st.caption(
        "Quick takes about half a minute on yeast; the paper’s protocol, several minutes. A run "
        "from here lasts as long as this tab: to keep one, use `pcc-explorer study`."
    )


def _go_on(folder: Folder) -> None:
    """Any click interrupts the run, and it resumes with the piece that it was in."""
    if not st.session_state.get("study-running"):
        return
    wanted, place = st.session_state["study-wanted"], st.empty()
    place.button("Cancel", on_click=st.session_state.update, args=({"study-running": False},))
    try:
        datasets = list(map(library.dataset, wanted["data"]))
        plan = Plan(
            datasets,
            wanted["bases"],
            None if wanted["noise"] else [0],
            wanted["protocol"],
            **wanted["design"],
        )
        with progress_bar() as progress:
            run_study(plan, folder, "the Experiments page", progress=progress)
    except ValueError:
        st.session_state["study-running"] = False
        place.empty()
        raise
    st.session_state["study-running"] = False
    place.empty()
