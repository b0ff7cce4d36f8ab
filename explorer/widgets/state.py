"""The visitor's view: read from the link once, changed by the controls, written back to the URL."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from core.errors import InputError
from explorer.view import View
from explorer.widgets.text import warn


def current() -> View:
    if "view" not in st.session_state:
        st.session_state.view, notices = View.from_query(st.query_params.to_dict())
        step = st.query_params.get("step", "")
        if step.isascii() and step.isdigit() and len(step) < 10:
            st.session_state.step = int(step)
        elif step:
            notices.append(f"The link’s step was ignored. {step!r:.40} is not a step’s number.")
        for notice in notices:
            notify(notice)
    view: View = st.session_state.view
    return view


def opening_step() -> int | None:
    """The step that the link asked for, for as long as the view is the link's."""
    return st.session_state.get("step")


def change(**values: Any) -> None:
    """Change the view, or say why not and leave it as it is."""
    st.session_state.pop("refused", None)
    try:
        st.session_state.view = replace(current(), **values)
        st.session_state.pop("step", None)
    except InputError as error:
        st.session_state.refused = values
        notify(str(error))


def bound(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and report a new one."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def refused(field: str) -> Any:
    """What the last change asked of `field`, if it was refused: typed text must not be lost."""
    return st.session_state.get("refused", {}).get(field)


def notify(text: str) -> None:
    st.session_state.setdefault("notices", []).append(text)


def publish() -> None:
    """Put the view in the address bar, and show the notices that have gathered."""
    step = opening_step()
    query = current().to_query() | ({} if step is None else {"step": str(step)})
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
    place = st.empty()  # always there, so that the player below keeps its place
    if notices := st.session_state.pop("notices", []):
        with place:
            warn(" ".join(notices))
