"""The Heuristic lab: where a heuristic is below the truth, and whether that changed the answer."""

from dataclasses import replace

import streamlit as st

from core.sources.kinds.data_set import DataSource
from explorer.openings import OPENINGS
from explorer.pages.lab import audit_views, failures, heuristics
from explorer.scene.notation import Labels
from explorer.searches import AuditedSearch
from explorer.widgets import controls
from explorer.widgets.cache import for_later, progress_bar
from explorer.widgets.changes import change, current_view
from explorer.widgets.fits import fitted
from explorer.widgets.notices import notify
from explorer.widgets.player import play, prepare_search
from explorer.widgets.rules import rules_control, say_rules_are_ignored
from explorer.widgets.settings import settings_menu
from explorer.widgets.text import explained
from explorer.widgets.workspace import catalogue

CHARTS = "Estimate against truth"
RIVALS = "Beside other heuristics"
FAILURES = "Hunt and shrink"


def show() -> None:
    if reason := current_view().source.why_no_audit:
        change(**OPENINGS["lab"])
        st.toast(f"{reason} So this is the paper’s tree.")
    with controls.toolbar():
        view = controls.data_controls()
        heuristic = view.heuristic(catalogue())
        heuristics.heuristic_controls(heuristic, "method", "Heuristic")
        heuristics.gallery_button()
        rules_control(view, known_labels=True)
        settings_menu(view)
        if not isinstance(view.source, DataSource):  # the controls of a data set need the room
            st.caption("Checks whether the estimate h is ever below the truth, h\\*.")

    if draft := heuristics.mistyped("method"):
        notify(draft.notice)
    shown = prepare_search(AuditedSearch)
    cached_audit = for_later((shown.tree_key, shown.method.name), shown.audited, "large")
    shown = replace(shown, audit=cached_audit)
    play(shown)
    with progress_bar(watching=True) as progress:
        audit = shown.audited(progress)
    labels = Labels.of(audit.tree)

    part = controls.which_part("lab", (CHARTS, RIVALS, FAILURES))
    if part == CHARTS:
        audit_views.charts(audit, view, labels)
    elif part == RIVALS:
        audit_views.beside_others(audit, view, heuristic, labels)
    else:
        left, right = st.columns([3, 2], gap="large")
        with left, explained():
            st.markdown("**Hunt for failures**")
            say_rules_are_ignored(view)
            failures.hunt_rows(fitted(view.source), view, heuristic)
        with right, explained():
            st.markdown("**Shrink this failure**")
            failures.shrink_failure(audit, shown, heuristic)
