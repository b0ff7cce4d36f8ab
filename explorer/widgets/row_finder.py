"""A dialog for finding the rows worth showing."""

from typing import Any

import streamlit as st

from explorer.view import View
from explorer.widgets.cache import remembered
from explorer.widgets.changes import change
from explorer.widgets.fits import fitted
from explorer.widgets.rules import say_rules_are_ignored
from explorer.widgets.text import explained

_PROBABILITY: dict[str, Any] = {"format": "%.3g"}
_COLUMNS = {
    "row": st.column_config.NumberColumn("Row", format="%d"),
    "optimum": st.column_config.NumberColumn("Optimum’s probability", **_PROBABILITY),
    "greedy": st.column_config.NumberColumn("Greedy’s probability", **_PROBABILITY),
    "greedy_misses": st.column_config.CheckboxColumn("Greedy is wrong"),
    "contenders": st.column_config.NumberColumn(
        "Contenders", help="Nodes whose g is at least the optimum’s: the more, the harder the row."
    ),
    "wrong_labels": st.column_config.NumberColumn(
        "Labels missed", help="Where the optimum differs from the true labels."
    ),
    "proven": st.column_config.CheckboxColumn("Proven likeliest"),
}


@st.dialog("Find a row", width="large")
def row_finder(view: View) -> None:
    with explained():
        _finder(view)


def _finder(view: View) -> None:
    from core.sources.fitted import FittedProblem
    from core.sources.survey import greedy_failures, hardest_row, survey_rows

    problem = fitted(view.source)
    assert isinstance(problem, FittedProblem)
    survey = remembered(("rows", view.source), lambda progress: survey_rows(problem, progress))
    failures = greedy_failures(survey)
    unproven = int((~survey["proven"]).sum())

    say_rules_are_ignored(view)
    with st.container(horizontal=True):
        if st.button("A row where greedy is wrong", disabled=not failures):
            # Asked again, it gives the next such row.
            after = failures.index(view.row) + 1 if view.row in failures else 0
            _open(failures[after % len(failures)])
        if st.button("The hardest row"):
            _open(hardest_row(survey))
        if st.button("The easiest row"):
            _open(int(survey["row"].iloc[survey["optimum"].argmax()]))
    text = f"Greedy misses the optimum on {len(failures)} of {len(survey)} rows."
    if unproven:
        text += (
            f" In {unproven} the budget ran out: they show the best leaf found, and have more "
            "contenders than it says."
        )
    st.write(text, "Click a heading to sort, or tick a row to open it.")
    table = st.dataframe(
        survey if unproven else survey.drop(columns="proven"),
        column_config=_COLUMNS,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row",
    )
    for position in table["selection"]["rows"]:
        _open(int(survey["row"].iloc[position]))


def _open(row: int) -> None:
    change(row=row)
    st.rerun()
