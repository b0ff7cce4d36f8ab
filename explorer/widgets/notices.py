"""Notices for the visitor. They are collected during a run, and shown together in one warning."""

from dataclasses import dataclass, field

import streamlit as st

from explorer.widgets.session import session
from explorer.widgets.text import warn


@dataclass
class _Notices:
    waiting: list[str] = field(default_factory=list)
    on_screen: list[str] = field(default_factory=list)


def notify(*texts: str) -> None:
    session().own(_Notices).waiting.extend(texts)


def show_notices() -> None:
    """A notice is shown once, but a refusal stays until the next change."""
    notices = session().own(_Notices)
    notices.on_screen = notices.waiting
    notices.waiting = []
    texts = list(notices.on_screen)
    if refusal := session().refusal:
        texts.append(refusal.reason)
    place = st.empty()  # always there, so that the player below keeps its place
    if texts:
        with place:
            warn(" ".join(texts))


def repeat_notices() -> None:
    """Call it before starting the page again, which would wipe the notices before they are read."""
    notices = session().own(_Notices)
    notices.waiting = list(notices.on_screen)
