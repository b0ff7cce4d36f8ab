"""The form that starts a study."""

from typing import Any

import streamlit as st

from core.catalogue import KINDS, PAPERS_METHODS
from core.data.samples import SAMPLES
from core.errors import InputError
from core.fitting.protocols import PROTOCOLS
from explorer.host.studies.request import Request
from explorer.pages.experiments import study_shelf
from explorer.pages.experiments.study_list import StudyChoice
from explorer.scene.notation import listed
from explorer.scene.titles import plain_title
from explorer.view import View
from explorer.widgets import library
from explorer.widgets.changes import current_view
from explorer.widgets.session import session, set_widget_value
from explorer.widgets.settings import (
    BASE_HELP,
    DESIGN_HELP,
    NOISE_HELP,
    design_titles,
    unusual_design,
)
from explorer.widgets.text import explained
from explorer.widgets.workspace import catalogue, limits, workspace


def new_study() -> None:
    """It starts from what the other pages show."""
    if limits().public:
        st.caption("This public host runs no studies. On your own machine, this page does.")
        return
    view, key = current_view(), "study-form"
    choice = session().own(StudyChoice)
    if choice.just_started:
        choice.just_started = False
        set_widget_value(key, False)  # it makes way for the study
    with st.expander("Run a study", icon=":material/play_arrow:", key=key, on_change="rerun"):
        with st.form("study", border=False):
            with st.container(horizontal=True):
                wanted = _subjects(view)
            with st.container(horizontal=True, vertical_alignment="bottom"):
                wanted |= _settings(view)
                run = st.form_submit_button("Run", type="primary")
        if run:
            with explained():
                _start(wanted)
        st.caption(
            "Quick takes about half a minute on yeast; the paper’s protocol, several minutes. "
            + (
                "A study goes on while you are on other pages, and is gone once you reload. "
                "Only the owner can study an upload."
                if workspace().folder is None
                else "A study goes on if you leave this page or close the tab, and is kept."
            )
        )


def _start(wanted: dict[str, Any]) -> None:
    if not (wanted["data"] and wanted["bases"]):
        raise InputError("A study needs at least one data set and one base model.")
    request = Request(
        _title(wanted),
        tuple(wanted["data"]),
        tuple(wanted["bases"]),
        (*PAPERS_METHODS, *wanted["more"]),
        wanted["noise"],
        wanted["protocol"],
        **wanted["design"],
    )
    datasets = list(map(library.dataset, request.data))
    name = study_shelf.shelf().start(request, datasets, workspace())
    choice = session().own(StudyChoice)
    choice.name = name
    choice.just_started = True
    st.rerun()


def _title(wanted: dict[str, Any]) -> str:
    """The data and the models, and then whatever is not as usual."""
    more = [plain_title(catalogue().method(name).title) for name in wanted["more"]]
    parts = [
        listed([library.title(name) for name in wanted["data"]]),
        listed([workspace().base(name).title for name in wanted["bases"]]),
        *["the paper’s protocol"] * (wanted["protocol"] == "paper"),
        *["with noise"] * wanted["noise"],
        *map(str.lower, unusual_design(**wanted["design"])),
        *[f"also {listed(more, 2)}"] * bool(more),
    ]
    return " · ".join(parts)


def _subjects(view: View) -> dict[str, Any]:
    names = [name for name in library.titles() if name not in SAMPLES or SAMPLES[name].read]
    names = [name for name in names if library.trained_on(name) == name]
    # A study is written to the disk, where nothing of such an upload may go.
    names = [name for name in names if not library.is_fleeting(name)]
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
            help=DESIGN_HELP[field],
            width=200,
        )

    protocols = " ".join(f"**{name}**: {protocol.about}." for name, protocol in PROTOCOLS.items())
    return {
        "protocol": st.selectbox("Protocol", list(PROTOCOLS), help=protocols, width=110),
        "design": {field: design(field) for field in ("order", "structure")},
        "noise": st.checkbox("With noise, 0 to 26%", help=NOISE_HELP),
    }
