"""The form that starts a study."""

from dataclasses import dataclass

import streamlit as st

from core.catalogue import KINDS, PAPERS_METHODS
from core.errors import InputError
from core.fitting.protocols import PROTOCOLS
from core.sources.finding import is_single_tree
from core.sources.kinds.data_set import DataSource
from explorer.host.studies.request import Request
from explorer.pages.experiments.study_list import StudyChoice
from explorer.pages.experiments.visitors_store import study_store
from explorer.scene.notation import listed
from explorer.scene.titles import plain_title
from explorer.view import View
from explorer.widgets import library
from explorer.widgets.changes import current_view
from explorer.widgets.session import session, set_widget_value
from explorer.widgets.settings import about, unusual_design
from explorer.widgets.text import explained
from explorer.widgets.workspace import catalogue, limits, workspace

_FORM = "study-form"
_FIRST_DATA = "yeast"
_FOR_THE_OWNER = "A study goes on if you leave this page or close the tab, and is kept."
_FOR_A_GUEST = (
    "A study goes on while you are on other pages, and is gone once you reload. "
    "Only the owner can study an upload."
)


@dataclass(frozen=True)
class _Subjects:
    data: list[str]
    bases: list[str]
    more_methods: list[str]
    """Those beside the paper's."""


@dataclass(frozen=True)
class _Settings:
    protocol: str
    order: str
    structure: str
    noise: bool


def new_study() -> None:
    """The form starts from what the other pages show."""
    if limits().public:
        st.caption("This public host runs no studies. On your own machine, this page does.")
        return
    view = current_view()
    choice = session().own(StudyChoice)
    if choice.just_started:
        choice.just_started = False
        set_widget_value(_FORM, False)  # the form closes, to make way for the study
    with st.expander("Run a study", icon=":material/play_arrow:", key=_FORM, on_change="rerun"):
        with st.form("study", border=False):
            with st.container(horizontal=True):
                subjects = _subjects(view)
            with st.container(horizontal=True, vertical_alignment="bottom"):
                settings = _settings()
                run = st.form_submit_button("Run", type="primary")
        if run:
            with explained():
                _start(subjects, settings)
        lasting = _FOR_A_GUEST if workspace().folder is None else _FOR_THE_OWNER
        st.caption(
            "Quick takes about half a minute on yeast; the paper’s protocol, several minutes. "
            + lasting
        )


def _start(subjects: _Subjects, settings: _Settings) -> None:
    if not (subjects.data and subjects.bases):
        raise InputError("A study needs at least one data set and one base model.")
    request = Request(
        title=_title(subjects, settings),
        data=tuple(subjects.data),
        bases=tuple(subjects.bases),
        methods=(*PAPERS_METHODS, *subjects.more_methods),
        noise=settings.noise,
        protocol=settings.protocol,
        order=settings.order,
        structure=settings.structure,
    )
    datasets = [library.dataset(name) for name in request.data]
    choice = session().own(StudyChoice)
    choice.name = study_store().start(request, datasets, workspace())
    choice.just_started = True
    st.rerun()


def _title(subjects: _Subjects, settings: _Settings) -> str:
    """The data and the models, and then whatever is not as usual."""
    parts = [
        listed([library.title(name) for name in subjects.data]),
        listed([workspace().base(name).title for name in subjects.bases]),
    ]
    if settings.protocol == "paper":
        parts.append("the paper’s protocol")
    if settings.noise:
        parts.append("with noise")
    parts += [text.lower() for text in unusual_design(settings.order, settings.structure)]
    if subjects.more_methods:
        titles = [plain_title(catalogue().method(name).title) for name in subjects.more_methods]
        parts.append(f"also {listed(titles, 2)}")
    return " · ".join(parts)


def _subjects(view: View) -> _Subjects:
    return _Subjects(_pick_data(view), _pick_bases(), _pick_more_methods(view))


def _last_data_source() -> DataSource:
    """The form starts with the settings that the visitor last gave to a data set."""
    source = current_view().source
    if not isinstance(source, DataSource):
        source = session().last_sources.get(DataSource, source)
    return source if isinstance(source, DataSource) else DataSource(_FIRST_DATA)


def _pick_data(view: View) -> list[str]:
    titles = library.titles()
    names = [name for name in titles if _can_be_studied(name)]
    default = view.data if view.data in names else _FIRST_DATA
    return st.multiselect("Data sets", names, [default], titles.__getitem__)


def _can_be_studied(name: str) -> bool:
    if is_single_tree(name):
        return False
    if library.trained_on(name) != name:  # new rows for another data set
        return False
    # A study is written to the disk, where nothing of an upload that ends with the visit may go.
    return not library.is_in_memory(name)


def _pick_bases() -> list[str]:
    titles = {name: base.title for name, base in workspace().bases.items()}
    base = _last_data_source().base
    default = base if base in titles else DataSource.base
    return st.multiselect(
        "Base models", list(titles), [default], titles.__getitem__, help=about("base")
    )


def _pick_more_methods(view: View) -> list[str]:
    titles = {}
    for name in (view.method, *catalogue().own_names, *(kind.default for kind in KINDS)):
        method = catalogue().method(name)
        if method.name not in PAPERS_METHODS:
            titles[method.name] = plain_title(method.title)
    on_screen = catalogue().method(view.method).name
    return st.multiselect(
        "Beside the paper’s methods",
        list(titles),
        [on_screen] if on_screen in titles else [],
        titles.__getitem__,
        help="More ways to search. Those that the paper compares are always run.",
    )


def _settings() -> _Settings:
    protocols = " ".join(f"**{name}**: {protocol.about}." for name, protocol in PROTOCOLS.items())
    return _Settings(
        protocol=st.selectbox("Protocol", list(PROTOCOLS), help=protocols, width=110),
        order=_pick_design("order"),
        structure=_pick_design("structure"),
        noise=st.checkbox("With noise, 0 to 26%", help=about("noise")),
    )


def _pick_design(field: str) -> str:
    source = _last_data_source()
    value: str = getattr(source, field)
    titles = dict(source.choices(field, workspace()))
    titles.setdefault(value, value)  # one that was typed
    picked: str = st.selectbox(
        field.capitalize(),
        list(titles),
        index=list(titles).index(value),
        format_func=titles.__getitem__,
        help=about(field),
        width=200,
    )
    return picked
