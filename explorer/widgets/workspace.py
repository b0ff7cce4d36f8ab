"""The workspace that the entry script has handed to this visit, and the watch on its plug-ins."""

import streamlit as st

from core.catalogue import Catalogue
from explorer.host.limits import Limits
from explorer.host.workspace import Workspace
from explorer.widgets.session import session
from explorer.widgets.text import warn

WATCH_SECONDS = 1


def workspace() -> Workspace:
    return session().workspace


def catalogue() -> Catalogue:
    return workspace().catalogue


def limits() -> Limits:
    return workspace().limits


def watch_plugins() -> None:
    """Draw the page again whenever a plug-in or a graph is saved. If a plug-in breaks, say why."""
    plugins = workspace().plugins
    if not (plugins.paths or workspace().own_graphs()):
        return
    with st.container(key="unseen"):
        _watch(_refreshed())
    if plugins.error:
        why = plugins.error if workspace().shows_paths else "A plug-in of this host is broken."
        warn(f"{why} The page goes on when the file is saved again.")
        st.stop()


@st.fragment(run_every=WATCH_SECONDS)
def _watch(version: object) -> None:
    if _refreshed() != version:
        st.rerun()


def _refreshed() -> object:
    return workspace().plugins.refresh(), workspace().version
