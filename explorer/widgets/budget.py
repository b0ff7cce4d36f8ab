"""The owner's control of how far a search may go, and the way to stop one that goes far."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from explorer.view import MOST_NODES, View
from explorer.widgets.binding import bound
from explorer.widgets.changes import change
from explorer.widgets.workspace import workspace

_OFFERED = 100_000, 300_000, MOST_NODES


def budget_control(view: View) -> None:
    if not workspace().sets_budget:
        return
    budgets = {"Usual": None} | {
        f"{n:,}": n for n in sorted({*_OFFERED, view.max_nodes or MOST_NODES})
    }
    st.segmented_control(
        "Most nodes to visit",
        list(budgets),
        required=True,
        help="The usual budget keeps a search to seconds. A million nodes can take minutes, and "
        "gigabytes of memory.",
        **bound(
            "max_nodes",
            next(title for title, nodes in budgets.items() if nodes == view.max_nodes),
            lambda title: change(max_nodes=budgets[title]),
        ),
    )


@contextmanager
def stoppable(view: View) -> Iterator[None]:
    """Under a budget of the owner's, a button goes back to the usual one while the work lasts."""
    place = st.empty()  # always there, so that the player keeps its place
    if view.max_nodes is not None:
        place.button(
            "Stop, and go back to the usual budget",
            icon=":material/stop_circle:",
            on_click=change,
            kwargs={"max_nodes": None},
        )
    yield
    place.empty()
