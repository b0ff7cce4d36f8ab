"""The list of studies: which one is shown, and stopping, resuming and deleting one's own."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

import streamlit as st

from core.errors import InputError
from core.progress import silent
from core.study.folder import Folder
from core.study.results import Results
from explorer.host.studies.request import Request
from explorer.host.studies.shelf import KeptStudy
from explorer.pages.experiments import study_shelf
from explorer.pages.experiments.study_links import check_plugins, data_in_picker
from explorer.scene.notation import counted
from explorer.widgets import library
from explorer.widgets.cache import remembered
from explorer.widgets.notices import notify
from explorer.widgets.session import session
from explorer.widgets.text import explained, message, plain
from explorer.widgets.workspace import workspace

STORED = Folder(str(files("sample_data") / "study"))
WATCH_SECONDS = 1
# Reading a long study's pieces after each new one would take the processor from it.
REDRAW_SECONDS = 10
SCROLLING_FROM, SCROLLING_HEIGHT = 4, 220  # studies, pixels


@dataclass
class StudyChoice:
    name: str | None = None
    just_started: bool = False
    needs_redraw: bool = False
    """Whether a button in the list has changed what the rest of the page shows."""


def chosen_study() -> Results:
    """The one that was picked; else the one named at launch, the newest, or the stored one."""
    own = _own_studies()
    folders = {"named": Folder(named)} if (named := workspace().study) else {}
    folders |= {study.name: study.folder for study in own} | {"stored": STORED}
    choice = session().own(StudyChoice)
    if choice.name is None or choice.name not in folders:
        choice.name = next(iter(folders))
    choice.needs_redraw = False
    chosen = choice.name
    if len(folders) > 1:
        every = WATCH_SECONDS if any(study.status.active for study in own) else None
        st.fragment(_lines, run_every=every)(own, chosen, time.monotonic())
    if own and workspace().folder is None:
        st.caption(
            "Only you see your studies, and they are gone once you reload or close this tab, so "
            "download what you need."
        )
    folder = folders[chosen]
    with workspace().hiding_paths("The study"):
        results = remembered(_version(folder), lambda progress: Results.of(folder), "large")
    _say_unfinished(results, next((study for study in own if study.name == chosen), None))
    return results


def _own_studies() -> list[KeptStudy]:
    with explained():
        return [] if workspace().limits.public else study_shelf.studies()
    return []


def _version(folder: Folder) -> object:
    try:
        saved = [folder.path / "study.json", *sorted(folder.path.glob("pieces/*.json"))]
        return folder.path, [(path.name, path.stat().st_mtime_ns) for path in saved]
    except OSError:  # reading the study says what is wrong
        return folder.path


def _say_unfinished(results: Results, study: KeptStudy | None) -> None:
    if not results.missing:
        return
    active = study is not None and study.status.active
    if results.folds.empty:
        st.write("The first figures appear here soon." if active else "It has no figures yet.")
        return
    pieces = len(results.about["pieces"])
    st.warning(
        f"This study is not finished. The figures below are from {pieces - results.missing:,} of "
        f"its {pieces:,} pieces. A piece is one fold of one data set, base model and noise."
    )
    if study is not None and study.status.state == "finished":
        st.button("Run the damaged pieces again", on_click=_act, args=(_resume, study))


def _lines(drawn: list[KeptStudy], chosen: str, drawn_at: float) -> None:
    """Drawn again and again while a study runs. The rest of the page follows when it must."""
    own = _own_studies() if drawn else []
    late = time.monotonic() - drawn_at > REDRAW_SECONDS

    def gist(studies: list[KeptStudy]) -> object:
        return [(s.name, s.status.state, late and s.name == chosen and s.done) for s in studies]

    if session().own(StudyChoice).needs_redraw or gist(own) != gist(drawn):
        st.rerun()
    height: Any = SCROLLING_HEIGHT if len(own) >= SCROLLING_FROM else "content"
    with st.container(border=True, height=height, gap="xxsmall", key="studies"):
        if named := workspace().study:
            _pick("named", named.name, chosen)
        for study in own:
            with st.container(horizontal=True, vertical_alignment="center", gap="small"):
                _pick(study.name, study.title, chosen)
                _state(study)
                _actions(study)
        _pick("stored", "The stored study of three samples", chosen)


def _pick(name: str, title: str, chosen: str) -> None:
    st.button(
        f"**{plain(title)}**" if name == chosen else plain(title),
        key=f"study-pick:{name}",
        type="tertiary",
        icon=f":material/radio_button_{'checked' if name == chosen else 'unchecked'}:",
        on_click=_choose,
        args=(name,),
    )


def _choose(name: str) -> None:
    choice = session().own(StudyChoice)
    choice.name = name
    choice.needs_redraw = True


def _state(study: KeptStudy) -> None:
    status, so_far = study.status, f"{study.done:,} of {counted(study.pieces, 'piece')}"
    if status.state == "running":
        st.progress(min(1.0, max(0.0, status.share)), plain(f"Running. {status.text}"))
    elif status.state == "failed":
        st.markdown(f":red[**Failed.**] {message(status.text)}", width="stretch")
    elif status.state == "waiting":
        st.caption("Waiting for its turn.", width="stretch")
    else:
        text = "Finished" if status.state == "finished" else f"Stopped after {so_far}"
        st.caption(f"{text}. Begun {study.made}.", width="stretch")


def _actions(study: KeptStudy) -> None:
    def button(label: str, action: Callable[[KeptStudy], object]) -> None:
        st.button(label, f"study-{label}:{study.name}", on_click=_act, args=(action, study))

    if study.status.active:
        button("Stop", lambda study: study_shelf.shelf().stop(study.folder))
    elif study.status.state != "finished":
        button("Resume", _resume)
    with st.popover("Delete", type="tertiary", key=f"study-ask:{study.name}"):
        st.write("Its results cannot be brought back.")
        button("Delete this study", lambda study: study_shelf.shelf().delete(study.folder))


def _act(action: Callable[[KeptStudy], object], study: KeptStudy) -> None:
    session().own(StudyChoice).needs_redraw = True
    try:
        action(study)
    except InputError as error:
        notify(str(error))


def _resume(study: KeptStudy) -> None:
    session().own(StudyChoice).name = study.name
    if not study.folder.path.exists():
        raise InputError("This study has been deleted.")
    try:
        request = Request.of(study.folder)
        check_plugins(request.bases, request.methods)
        datasets = [
            replace(library.dataset(data_in_picker(study.folder, name), silent), name=name)
            for name in study.folder.about()["datasets"]
        ]
        study_shelf.shelf().resume(study.folder, datasets, workspace())
    except InputError as error:
        raise InputError(f"This study cannot be resumed, but its results stay. {error}") from error
