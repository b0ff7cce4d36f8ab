"""The row on which the visitor's own data opens: one where the search has something to show.

A link without a row still means the first held-out row.
"""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

import streamlit as st

from core.sources.problem import Problem
from explorer.navigation import names_a_view
from explorer.view import View
from explorer.widgets.address import correct_view
from explorer.widgets.cache import remembered
from explorer.widgets.session import session

if TYPE_CHECKING:
    from core.sources.fitted import FittedProblem


def turn_to_telling_row(view: View, problem: Problem) -> None:
    """Start the page again on such a row, if nobody has said which row to show."""
    if problem.has_data and view.row is None and (view == session().awaits_row or _is_start(view)):
        from core.sources.survey import telling_row

        find = partial(telling_row, cast("FittedProblem", problem))
        row = remembered(("telling row", view.source), find)
        session().awaits_row = None
        correct_view(replace(view, row=row), [])


def _is_start(view: View) -> bool:
    """Whether the view is on screen only because `--data` names its data."""
    is_asked_for = session().position.view_is_chosen or names_a_view(st.query_params.to_dict())
    return view.data in session().workspace.data and not is_asked_for
