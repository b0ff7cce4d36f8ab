"""The first tree after a launch, which is searched in a stored row while no chain can be fitted."""

import streamlit as st

from core.sources.problem import Problem
from explorer.openings import OPENING_VIEW
from explorer.rows.stored_row import StoredRow, opening_row
from explorer.widgets.head_start import pause_for_new_tree
from explorer.widgets.loading import libraries_are_loaded, load_libraries
from explorer.widgets.notices import repeat_notices
from explorer.widgets.session import session
from explorer.widgets.workspace import limits


def stored_row() -> StoredRow | None:
    """The row on screen, if it is the stored one and the real one would mean a wait."""
    if libraries_are_loaded() or limits().public:  # a public host needs them to limit its work
        return None
    visit = session()
    return opening_row() if (visit.position.page, visit.view) == ("", OPENING_VIEW) else None


def go_on_with_real_row(problem: Problem) -> None:
    """Once the tree is drawn, since the rest of a page needs the fitted chain."""
    pause_for_new_tree()
    if isinstance(problem, StoredRow):
        load_libraries()
        repeat_notices()
        st.rerun()
