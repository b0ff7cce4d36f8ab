"""Choosing which study is shown, and running one from the page."""

import tempfile
from importlib.resources import files
from typing import Any

import streamlit as st

from core.catalogue import KINDS, PAPERS_METHODS
from core.data.samples import SAMPLES
from core.problems.protocols import PROTOCOLS
from core.study.folder import Folder
from core.study.plan import Plan
from core.study.results import Results
from core.study.runner import run_plan
from explorer.view import View
from explorer.widgets import library, state
from explorer.widgets.cache import progress_bar, remembered
from explorer.widgets.settings import design_titles
from explorer.widgets.text import explained, plain, warn
from explorer.widgets.wording import plain_title
from explorer.widgets.workspace import catalogue, limits, workspace

STORED = Folder(str(files("sample_data") / "study"))
BASE_HELP = "The kind of classifier that predicts each label."
NOISE_HELP = "Before the split, each label cell is changed with this probability."
_DESIGN_HELP = {
    "order": "The order in which the chain decides the labels.",
    "structure": "Which of the earlier labels each label’s classifier sees.",
}


def chosen_study() -> Results:
    """The visitor's own run if there is one, else the one named at launch, else the stored one."""
    if limits().public:
        st.caption("This public host runs no studies. On your own machine, this page does.")
    else:
        with st.expander("Run a study", icon=":material/play_arrow:"):
            _form()
    folders = {"The stored study": STORED}
    if (named := workspace().study) is not None:
        folders = {named.name: Folder(named)} | folders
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
            **state.kept(
                f"study:{st.session_state.get('study-runs')}"
            ),  # a new run is shown at once
        )
    folder = folders[title]
    saved = [(path.name, path.stat().st_mtime_ns) for path in sorted(folder.path.rglob("*.json"))]
    with workspace().discreet("The study"):
        return remembered((folder.path, saved), lambda progress: Results.of(folder), "large")


def _form() -> None:
    """It starts from what the other pages show."""
    view = state.current()
    with st.form("study", border=False):
        with st.container(horizontal=True):
            wanted = _subjects(view)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            wanted |= _settings(view)
            run = st.form_submit_button("Run", type="primary")
    if run and not (wanted["data"] and wanted["bases"]):
        warn("A study needs at least one data set and one base model.")
    elif run:
        st.session_state["study-wanted"], st.session_state["study-running"] = wanted, True
        st.session_state["study-runs"] = st.session_state.get("study-runs", 0) + 1
        # It lasts as long as this visitor does.
        st.session_state.setdefault("study-folder", tempfile.TemporaryDirectory())
    st.caption(
        "Quick takes about half a minute on yeast; the paper’s protocol, several minutes. A run "
        "from here lasts as long as this tab: to keep one, use `pcc-explorer study`."
    )


def _subjects(view: View) -> dict[str, Any]:
    names = [name for name in library.titles() if name not in SAMPLES or SAMPLES[name].read]
    data = view.data if view.data in names else "yeast"
    bases, method = workspace().bases, catalogue().method
    base = view.base if view.base in bases else View.base
    known = (view.method, *catalogue().own_names, *(kind.default for kind in KINDS))
    others = {
        m.name: plain_title(m.title) for m in map(method, known) if m.name not in PAPERS_METHODS
    }
    now = others.keys() & {method(view.method).name}
    return {
        "data": st.multiselect("Data sets", names, [data], library.titles().__getitem__),
        "bases": st.multiselect(
            "Base models", list(bases), [base], lambda b: bases[b].title, help=BASE_HELP
        ),
        "more": st.multiselect(
            "Beside the paper’s methods",
            list(others),
            list(now),
            others.__getitem__,
            help="More ways to search. Those that the paper compares are always run.",
        ),
    }


def _settings(view: View) -> dict[str, Any]:
    def design(field: str) -> str:
        titles = design_titles(view, field)
        now = list(titles).index(getattr(view, field))
        return st.selectbox(
            field.capitalize(),
            list(titles),
            now,
            titles.__getitem__,
            help=_DESIGN_HELP[field],
            width=200,
        )

    protocols = " ".join(f"**{name}**: {protocol.about}." for name, protocol in PROTOCOLS.items())
    return {
        "protocol": st.selectbox("Protocol", list(PROTOCOLS), help=protocols, width=110),
        "design": {field: design(field) for field in ("order", "structure")},
        "noise": st.checkbox("With noise, 0 to 26%", help=NOISE_HELP),
    }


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
            [*PAPERS_METHODS, *wanted["more"]],
            workspace=workspace(),
            **wanted["design"],
        )
        with progress_bar(watching=True) as progress:
            run_plan(plan, folder, "the Experiments page", table=False, progress=progress)
    except ValueError:
        st.session_state["study-running"] = False
        place.empty()
        raise
    st.session_state["study-running"] = False
    place.empty()
