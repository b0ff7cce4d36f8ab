"""Where a heuristic is inadmissible, and what that cost."""

import streamlit as st

from explorer.openings import OPENINGS
from explorer.pages.lab import audit_views, failures, heuristics
from explorer.scene.notation import Labels
from explorer.widgets import controls, state
from explorer.widgets.cache import progress_bar
from explorer.widgets.player import player
from explorer.widgets.rules import rules_control, say_unruled
from explorer.widgets.settings import rare_controls
from explorer.widgets.text import explained
from explorer.widgets.workspace import catalogue


def show() -> None:
    if state.current().setup.is_text:
        state.change(**OPENINGS["lab"])
        st.toast("A language model’s tree is too wide to audit, so this is the paper’s tree.")
    with controls.toolbar():
        view = controls.data_controls()
        heuristic = view.heuristic(catalogue())
        heuristics.heuristic_controls(heuristic, "method", "Heuristic")
        heuristics.gallery_button()
        rules_control(view, known_labels=True)
        rare_controls(view)

    if draft := heuristics.mistyped("method"):
        state.notify(draft.notice)
    shown = player("lab", view)
    with progress_bar(watching=True) as progress:
        problem, audit = shown.problem, shown.audited(progress)
    labels = Labels.of(audit.tree)

    st.subheader("The estimate against the truth", anchor=False)
    audit_views.charts(audit, view, labels)

    st.subheader("Beside other heuristics", anchor=False)
    audit_views.beside_others(audit, view, heuristic, labels)

    left, right = st.columns([3, 2], gap="large")
    with left, explained():
        st.subheader("Hunt for failures", anchor=False)
        say_unruled(view)
        failures.hunt_rows(problem, view, heuristic)
    with right, explained():
        st.subheader("Shrink this failure", anchor=False)
        failures.shrink_failure(audit, shown, heuristic)
