"""The visitor's view: read from the link, changed by the controls, written back to the URL."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from core.catalogue import MethodKind, built_in_kind
from core.errors import InputError
from explorer.view import View
from explorer.widgets import library
from explorer.widgets.text import warn
from explorer.widgets.workspace import workspace


def current() -> View:
    if "view" not in st.session_state:
        _open_link()
    view: View = st.session_state.view
    return view


def _open_link(query: dict[str, str] | None = None) -> None:
    query = query or st.query_params.to_dict()
    query = query if "data" in query else workspace().start | query
    st.session_state.view, notices = View.from_query(query, workspace(), library.titles())
    st.session_state.asked = {"step": whole_number("step")}
    st.session_state.pop("on-screen", None)
    for notice in notices:
        notify(notice)


def _address() -> dict[str, str]:
    """Less the player's step or slide, which it adds without the server."""
    return {key: value for key, value in st.query_params.items() if key not in ("step", "slide")}


def whole_number(name: str) -> int | None:
    """The link's step or slide, if it has a good one."""
    text = st.query_params.get(name, "")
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
    """Change the view, or say why not and leave it as it is."""
    st.session_state.pop("refused", None)
    st.session_state.pop("refusal", None)
    view = current()
    for name in (view.versus, view.method):
        if found := built_in_kind(name):
            st.session_state.setdefault("last", {})[found[0].key] = name
    try:
        st.session_state.view = replace(view, **values).checked(workspace())
    except InputError as error:
        st.session_state.refused = values
        st.session_state.refusal = f"{error} The page still shows what it showed before."


def change_data(name: str) -> None:
    """An order or a structure that was typed fits only the labels that it was typed for."""
    typed = (field for field in ("order", "structure") if getattr(current(), field)[:1].isdigit())
    change(data=name, row=None, **{field: getattr(View, field) for field in typed})


def last_of(kind: MethodKind) -> str:
    """The method as the visitor last had it, so that a typed formula outlasts trying another."""
    name: str = st.session_state.get("last", {}).get(kind.key, kind.default)
    return name


def kept(key: str) -> dict[str, Any]:
    """The arguments that make a page's own control outlast a change of page."""
    return {"key": key, "persist_state": "session"}


def bound(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and report a new one."""
    st.session_state[key] = value

    def changed() -> None:
        # A widget that has just left the page may still report the value that it had.
        if (new := st.session_state.get(key, value)) != value:
            on_change(new)

    return {"key": key, "on_change": changed}


def arrive(page: str) -> None:
    """Follow the browser's Back and Forward. A refused entry stays behind with its page."""
    session, address = st.session_state, _address()
    try:
        current().checked(workspace())
    except InputError:  # a plug-in has lost what the view names
        _open_link(current().to_query(workspace()))
    moved, session.page = session.get("page", page) != page, page
    # The menu's links have no parameters, and yet the browser remembers them.
    view, by_menu = current(), session.setdefault("by-menu", {})
    written, of_view = session.get("published", (address, view))
    if moved:
        change()
    if moved and not address:
        by_menu[page] = view
    # While a change waits to be published, the address is merely behind.
    elif (moved or address != written) and view == of_view:
        if not address and page in by_menu:
            session.view = by_menu.pop(page)
        elif "lesson" in (address or written):
            session.pop("lesson", None)
        else:
            _open_link()


def refused(field: str) -> Any:
    """What the last change asked of `field`, if it was refused: typed text must not be lost."""
    return st.session_state.get("refused", {}).get(field)


def notify(text: str) -> None:
    st.session_state.setdefault("notices", []).append(text)


def publish(query: dict[str, str], apart: str = "") -> None:
    """Put `query` in the address bar, and show the notices that have gathered.

    A refusal of the field `apart` is left to be shown beside its own control.
    """
    st.session_state.published = query, current()
    if not query:  # so this page's bare address stands for its defaults again
        st.session_state.get("by-menu", {}).pop(st.session_state.get("page"), None)
    if query != _address():
        st.query_params.from_dict(query)
    place = st.empty()  # always there, so that the player below keeps its place
    notices = st.session_state.pop("notices", [])
    if "refusal" in st.session_state and not refused(apart):
        notices.append(st.session_state.refusal)
    if notices:
        with place:
            warn(" ".join(notices))
