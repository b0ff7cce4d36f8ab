"""The visitor's view: read from the link, changed by the controls, written back to the URL."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any
from uuid import uuid4

import streamlit as st

from core.catalogue import built_in_kind
from core.chains.estimators.structures import check_columns
from core.data.samples import NEXT_WORDS, SAMPLES, TEXT_SOURCES
from core.errors import InputError
from core.fitting.protocols import under_protocol
from core.predicting.saved_chain import SAVED_BASE
from core.progress import silent
from core.searching.kinds import MethodKind
from core.sources.edits import edited_cells, parse_edits
from core.sources.problem import PROMPTING, Setup, held_out_rows
from explorer.openings import OPENINGS
from explorer.view import TEXT_METHODS, View
from explorer.widgets import address, library, work
from explorer.widgets.text import warn
from explorer.widgets.workspace import workspace

_IN_POPOVER = ContextVar("in popover", default=False)


def current() -> View:
    if "view" not in st.session_state:
        _open_link()
    view: View = st.session_state.view
    return view


def _open_link(query: dict[str, str] | None = None) -> None:
    session, opening = st.session_state, _opening()
    query = query or st.query_params.to_dict()
    bare = not query.keys() & {*vars(View()), "step"}
    query = opening if bare else query
    query = query if "data" in query else workspace().start | query
    view, notices = View.from_query(query, workspace(), library.titles())
    session.view, session.spelt_for = _fitting_parts(view, notices), {}
    session.chosen = not bare and session.view != View.from_query(opening, workspace())[0]
    session.asked = {"step": whole_number("step", query)}
    session.pop("on-screen", None)
    for notice in notices:
        notify(notice)


def _fitting_parts(view: View, notices: list[str]) -> View:
    """A link's view, less each value that does not suit its data. That adds to the `notices`."""
    fields = "protocol", "fold", "order", "structure", "edit"
    usual: dict[str, Any] = {field: getattr(View, field) for field in fields}
    kept = replace(view, **usual)
    for field in fields:
        try:
            kept = _fitting(replace(kept, **{field: getattr(view, field)}))
        except InputError as error:
            notices.append(f"The link’s {field} was ignored. {error}")
    return kept


def _opening() -> dict[str, str]:
    """Data that the app was started with comes before any sample."""
    return workspace().start or OPENINGS.get(st.session_state.get("page", "no page"), {})


def whole_number(name: str, query: Mapping[str, str]) -> int | None:
    """The link's step or slide, if it has a good one."""
    text = query.get(name, "")
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    if text:
        notify(f"The link’s {name} was ignored. {text!r:.40} is not a whole number.")
    return None


def ask(**values: Any) -> None:
    """Have the player open at a `step` or a `node` of the search that is on screen."""
    st.session_state.asked = values


def asked(search: object) -> dict[str, Any]:
    """What the link or a click asked for, until another search comes on screen."""
    if st.session_state.setdefault("on-screen", search) != search:
        st.session_state["on-screen"], st.session_state.asked = search, {}
    return dict(st.session_state.asked)


def change(**values: Any) -> None:
    """Change the view, or say why not and leave it as it is.

    To name `data` or `row` is to open it anew. Any other change keeps all of the visitor's work.
    """
    st.session_state.pop("refused", None)
    st.session_state.pop("refusal", None)
    view = current()
    for name in (view.versus, view.method):
        if found := built_in_kind(name):
            st.session_state.setdefault("last", {})[found[0].key] = name
    lost = work.left_behind(view, values)
    emptied: dict[str, Any] = dict.fromkeys(lost, "")
    try:
        new = _fitting(replace(view, **emptied | values).checked(workspace()))
        if not values.keys() & {"data", "row"}:
            new = _on_same_row(view, new)
    except InputError as error:
        refuse(values, error)
        return
    st.session_state.view = new
    st.session_state.chosen |= bool(values)
    for field in ("given", "why"):
        if field in values or not getattr(new, field):
            spelt_for().pop(field, None)
        elif new.setup != view.setup and new.setup.has_rows:
            spelt_for().setdefault(field, view.setup)
    if lost:
        notify(work.farewell(list(lost.values())))


def _on_same_row(view: View, new: View) -> View:
    """Another split has another first row, but the visitor's work stays on its own row."""
    worked_on = view.edit or view.given or view.why or view.rules
    if view.row is not None or not (worked_on and view.setup.has_rows) or new.setup == view.setup:
        return new
    data = library.dataset(view.data, silent)
    before, after = (held_out_rows(each.setup, data)[0] for each in (view, new))
    return new if before == after else replace(new, row=before)


def spelt_for() -> dict[str, Setup]:
    """For `given` and `why`, the earlier setup whose positions they use, until the next fit."""
    setups: dict[str, Setup] = st.session_state.setdefault("spelt_for", {})
    return setups


def correct(view: View, notices: list[str]) -> None:
    """Replace the published view by one that suits its fit, with no step for Back to undo."""
    session = st.session_state
    session.spelt_for = {}
    if view != current():
        session.view, session.published = view, (view.to_query(workspace()), view)
        session.notices = session.last_notices + notices
        st.rerun()


def refuse(values: dict[str, Any], error: InputError) -> None:
    st.session_state.refused = values
    st.session_state.refusal = f"{error} The page still shows what it showed before."


def _fitting(view: View) -> View:
    """Itself, if its protocol fits its model, and what was typed or changed fits its data."""
    if view.base != SAVED_BASE:
        under_protocol(view.base, workspace().base(view.base), view.protocol, two_valued=True)
    if view.edit and not view.setup.has_rows:
        raise InputError("A single tree has no features to change.")
    if view.setup.has_rows and (view.edit or _typed(view)):
        data = library.dataset(view.data, silent)
        design = view.setup.design
        check_columns(design["order"], design["structure"], data.Y.shape[1], data.label_names)
        edited_cells(data, 0, parse_edits(view.edit))
    return view


def _typed(view: View) -> list[str]:
    return [field for field in ("order", "structure") if getattr(view, field)[:1].isdigit()]


def change_data(name: str, **others: Any) -> None:
    """An order or a structure that was typed fits only the labels that it was typed for."""
    view = current()
    usual = {field: getattr(View, field) for field in _typed(view)}
    if name == NEXT_WORDS:
        usual |= {field: getattr(View, field) for field in PROMPTING}
    typed = [field for field in ("order", "structure", "prompt") if field in usual]
    lost = [f"The {field} “{getattr(view, field):.80}”" for field in typed if getattr(view, field)]
    if name in TEXT_SOURCES and not view.setup.is_text:
        usual |= TEXT_METHODS
    change(data=name, row=library.first_row(name), **usual | others)
    for thing in lost if current().data != view.data else ():
        notify(f"{thing} was for {library.title(view.data)}, and is not used here.")
    if name in SAMPLES and (row := SAMPLES[name].row) is not None:
        held_out = held_out_rows(current().setup, library.dataset(name, silent))
        change(row=row if row in held_out else None)


def last_of(kind: MethodKind) -> str:
    """The method as the visitor last had it, so that a typed formula outlasts trying another."""
    name: str = st.session_state.get("last", {}).get(kind.key, kind.default)
    return name


def kept(key: str) -> dict[str, Any]:
    """The arguments that make a page's own control outlast a change of page."""
    return {"key": key, "persist_state": "session"}


@contextmanager
def popover(title: str, **look: Any) -> Iterator[None]:
    """`st.popover`, for one that holds `bound` widgets."""
    before = _IN_POPOVER.set(True)
    try:
        with st.popover(title, **look):
            yield
    finally:
        _IN_POPOVER.reset(before)


def _renewed(key: str, value: object) -> str:
    """A new key, and so a new widget, whenever something else has changed the widget's value.

    In a closed popover a widget hears of no change, and would report its old value as a new one.
    """
    keys: dict[str, str] = st.session_state.setdefault("renewed", {})
    if st.session_state.get(keys.get(key, key), value) != value:
        keys[key] = f"{key}:{uuid4().hex}"
    return keys.get(key, key)


def bound(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and report a new one."""
    key = _renewed(key, value) if _IN_POPOVER.get() else key
    st.session_state[key] = value

    def changed() -> None:
        # A widget that has just left the page may still report the value that it had.
        if (new := st.session_state.get(key, value)) != value:
            on_change(new)

    return {"key": key, "on_change": changed}


def arrive(page: str) -> None:
    """Follow the menu, a link, and the browser's Back and Forward.

    `publish` spells out every address, so one without parameters comes from the menu.
    """
    session, link = st.session_state, st.query_params.to_dict()
    first, moved, session.page = "page" not in session, session.get("page") != page, page
    try:
        view = current().checked(workspace())
        library.check(view.data)
    except InputError:  # a plug-in has lost what the view names, or another tab has deleted it
        _open_link(current().to_query(workspace()))
        view = current()
    written, of_view = session.get("published", ({}, view))
    # Streamlit goes on reporting an address until it writes or meets another one itself.
    stale, session.reported = link == session.get("reported"), link
    if moved:
        change()  # a refused entry stays behind with its page
        session.pop("published", None)
    if first or view != of_view:  # while a change waits to be published, the address is behind
        return
    if not address.read():
        if moved and not session.chosen and page in OPENINGS:
            _open_link()
    elif moved or not (stale or address.read() == written):
        session.pop("published", None)
        if "lesson" in link:
            session.pop("lesson", None)
        else:
            _open_link()


def refused(field: str) -> Any:
    """What the last change asked of `field`, if it was refused: typed text must not be lost."""
    return st.session_state.get("refused", {}).get(field)


def notify(text: str) -> None:
    st.session_state.setdefault("notices", []).append(text)


def publish(query: dict[str, str]) -> None:
    """Put `query` in the address bar, and show the notices that have gathered."""
    session, view = st.session_state, current()
    written, before = session.get("published", (query, view))
    # One Back undoes a whole drag on the row, not each value that it passed.
    dragged = bool(before.edit and view.edit) and replace(before, edit=view.edit) == view
    address.write(query, new_entry=query != written and not dragged)
    session.published, session.reported = (query, view), st.query_params.to_dict()
    place = st.empty()  # always there, so that the player below keeps its place
    session.last_notices = session.pop("notices", [])
    notices = list(session.last_notices)
    if "refusal" in st.session_state:
        notices.append(st.session_state.refusal)
    if notices:
        with place:
            warn(" ".join(notices))
