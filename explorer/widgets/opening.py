"""Getting the tree on screen before the rest of its page.

The first tree after a launch is searched in a stored row, while no chain can be fitted.
"""

from dataclasses import dataclass
from time import sleep

import streamlit as st

from core.sources.problem import Problem
from explorer.openings import OPENING_VIEW
from explorer.rows.stored_row import StoredRow, opening_row
from explorer.widgets.loading import libraries_are_loaded, load_libraries
from explorer.widgets.notices import repeat_notices
from explorer.widgets.session import session
from explorer.widgets.workspace import limits

# The browser has yet to fetch some of Streamlit's scripts, and loading would slow the server down.
FIRST_TREE_SECONDS = 0.75
# Streamlit starts a component only after it has drawn any chart that arrived along with it.
NEW_TREE_SECONDS = 0.1


@dataclass
class _OnScreen:
    page_and_view: object = None


def stored_row() -> StoredRow | None:
    """The row on screen, if it is the stored one and the real one would mean a wait."""
    if libraries_are_loaded() or limits().public:  # a public host needs them to limit its work
        return None
    visit = session()
    return opening_row() if (visit.position.page, visit.view) == ("", OPENING_VIEW) else None


def go_on_with_real_row(problem: Problem) -> None:
    """Give a new tree time to be drawn. The rest of its page then needs the fitted chain."""
    visit = session()
    on_screen = visit.own(_OnScreen)
    before = on_screen.page_and_view
    on_screen.page_and_view = visit.position.page, visit.view
    if isinstance(problem, StoredRow):
        sleep(FIRST_TREE_SECONDS)
        load_libraries()
        repeat_notices()
        st.rerun()
    if on_screen.page_and_view != before:
        sleep(NEW_TREE_SECONDS)
