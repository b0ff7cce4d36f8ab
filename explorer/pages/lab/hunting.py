"""Hunting for a heuristic's flaws in many rows."""

from typing import Any

import pandas as pd
import streamlit as st

from core.auditing.hunt import Finding, hunt
from core.searching.heuristic import Heuristic
from core.sources.problem import Problem
from explorer.pages.lab.heuristics import mistyped, title_of
from explorer.scene.notation import counted
from explorer.scene.numbers import DASH, told_apart
from explorer.view import View
from explorer.widgets.cache import on_request, remembered
from explorer.widgets.changes import change
from explorer.widgets.player import scroll_to_player
from explorer.widgets.session import widget_value
from explorer.widgets.text import code, warn
from explorer.widgets.workspace import limits

ROW_COUNTS = (10, 20, 50, 200)
_YES_OR_NO = {True: "yes", False: "no", None: "not known"}
_COUNTS = ("Violations", "Claims too much", "Nodes checked")
_HELP = {
    "Changed the answer": "Whether A\\* missed the optimum with this heuristic.",
    "Answer ÷ optimum": "The probability of A\\*’s answer, as a share of the best one’s.",
    "Violations": "Nodes where the estimate h is below the true best product.",
    "Claims too much": "Nodes where h is below what its reads allow, so it fails on some tree.",
    "Least slack": "The smallest ratio of the estimate to the truth. Below 1, it is a violation.",
}


def hunt_rows(problem: Problem, view: View, heuristic: Heuristic) -> None:
    st.write(f"Audit {code(title_of(heuristic))} on many rows, and list those with a flaw.")
    if mistyped("method"):
        warn(f"The formula that you typed has an error, so a hunt uses {title_of(heuristic)}.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.segmented_control(
            "Held-out rows",
            limits().row_counts(ROW_COUNTS),
            default=10,
            required=True,
            help="How many to audit, of the rows that the chain was not trained on.",
        )
        rows = problem.held_out[:count]
        key = "hunt", view.source, heuristic.name, rows
        if not on_request("Hunt", key):
            return
    findings = remembered(
        key, lambda progress: hunt(problem.tree, rows, heuristic, view.seed, progress)
    )
    st.write(_summary(findings))
    if flawed := [finding for finding in findings if finding.violations or finding.unjustified]:
        _table(flawed)


def _summary(findings: list[Finding]) -> str:
    rows = counted(len(findings), "row")
    violated = sum(bool(finding.violations) for finding in findings)
    lucky = sum(bool(finding.unjustified) and not finding.violations for finding in findings)
    if violated:
        changed = sum(bool(finding.report.changed_answer) for finding in findings)
        text = f"Violations in {violated} of {rows}; they changed the answer in {changed}."
    else:
        nodes = sum(finding.report.nodes_checked for finding in findings)
        text = f"No violation in the {nodes:,} nodes checked in {rows}."
    if lucky:
        which = f"{lucky} more" if violated else f"{lucky} of them"
        text += f" In {which}, h claims more than its reads justify."
    if violated + lucky > 1:
        text += " The worst comes first."
    if not violated + lucky:
        text += " That says nothing of other trees, which **Prove** looks at."
    return text


def _line(finding: Finding) -> dict[str, object]:
    answer_share = DASH
    if finding.log_kept is not None:
        answer_share = _ratio(finding.log_kept)
    least_slack = DASH
    if worst := finding.worst:
        least_slack = _ratio(worst.log_h - worst.log_h_star)
    return {
        "Row": finding.row,
        "Changed the answer": _YES_OR_NO[finding.report.changed_answer],
        "Answer ÷ optimum": answer_share,
        "Violations": finding.violations,
        "Claims too much": finding.unjustified,
        "Least slack": least_slack,
        "Nodes checked": finding.report.nodes_checked,
    }


def _ratio(log_ratio: float) -> str:
    """With enough digits to tell it from 1."""
    return told_apart(log_ratio, 0)[0]


def _column(name: str) -> Any:
    if name in _COUNTS:
        return st.column_config.NumberColumn(help=_HELP.get(name), format="%,d")
    return st.column_config.Column(help=_HELP.get(name), alignment="right")


def _table(findings: list[Finding]) -> None:
    lines = [_line(finding) for finding in findings]

    def picked() -> None:
        for position, _ in widget_value("findings")["selection"]["cells"]:
            change(row=findings[position].row)
            scroll_to_player()

    st.dataframe(
        pd.DataFrame(lines),
        hide_index=True,
        column_config={name: _column(name) for name in lines[0]},
        key="findings",
        on_select=picked,
        selection_mode="single-cell",
    )
    st.caption("Click a row to open it.")
