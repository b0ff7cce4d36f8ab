"""Hunting for a heuristic's failures, and shrinking one."""

from typing import Any

import pandas as pd
import streamlit as st

from core.auditing.audit import Audit
from core.auditing.counterexamples import shrink, try_random_trees
from core.auditing.hunt import Finding, hunt
from core.auditing.regression import pytest_file
from core.searching.heuristic import Heuristic
from core.searching.own_trees import TableTree
from core.searching.tree_text import MOST_CHARACTERS, spell_tree
from core.sources.problem import Problem
from explorer.pages.lab.heuristics import mistyped, title_of
from explorer.scene.findings import skipped
from explorer.scene.notation import counted
from explorer.scene.numbers import DASH, told_apart
from explorer.searches import PageSearch
from explorer.view import View
from explorer.widgets.cache import on_request, remembered
from explorer.widgets.changes import change
from explorer.widgets.player import scroll_to_player
from explorer.widgets.session import widget_value
from explorer.widgets.text import code, warn
from explorer.widgets.tree_editor import open_tree
from explorer.widgets.workspace import limits, workspace

ROW_COUNTS = (10, 20, 50, 200)
RANDOM_TREES = 1_000
_YES_OR_NO = {True: "yes", False: "no", None: "not known"}
_COUNTS = ("Violations", "Nodes checked")
_HELP = {
    "Changed the answer": "Whether A\\* missed the optimum with this heuristic.",
    "Answer ÷ optimum": "The probability of A\\*’s answer, as a share of the best one’s.",
    "Violations": "Nodes where the estimate h is below the true best product.",
    "Least slack": "The smallest ratio of the estimate to the truth. Below 1, it is a violation.",
}


def hunt_rows(problem: Problem, view: View, heuristic: Heuristic) -> None:
    st.write(
        f"Audit {code(title_of(heuristic))} on many rows. If they show nothing, random small "
        "trees are tried too."
    )
    if mistyped("method"):
        warn(f"The formula that you typed has an error, so a hunt uses {title_of(heuristic)}.")
    count: int | None = 1
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(problem.held_out) > 1:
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
    if failing := [finding for finding in findings if finding.violations]:
        changed = sum(bool(finding.report.changed_answer) for finding in findings)
        text = (
            f"Violations in {len(failing)} of {counted(len(rows), 'row')}; they changed the answer "
            f"in {changed}."
        )
        if len(failing) > 1:
            text += " The worst comes first."
        st.write(text)
        _table(failing)
        return
    nodes = sum(finding.report.nodes_checked for finding in findings)
    st.write(f"No violation in the {nodes:,} nodes checked in {counted(len(rows), 'row')}.")
    _random_trees(heuristic, view.seed)


def _line(finding: Finding) -> dict[str, object]:
    answer_share = DASH
    if finding.log_kept is not None:
        answer_share = _ratio(finding.log_kept)
    least_slack = None
    if worst := finding.worst:
        least_slack = _ratio(worst.log_h - worst.log_h_star)
    return {
        "Row": finding.row,
        "Changed the answer": _YES_OR_NO[finding.report.changed_answer],
        "Answer ÷ optimum": answer_share,
        "Violations": finding.violations,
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


def _random_trees(heuristic: Heuristic, seed: int) -> None:
    trial = remembered(
        ("random", heuristic.name, seed),
        lambda progress: try_random_trees(heuristic, RANDOM_TREES, seed, progress),
    )
    if tree := trial.failing:
        st.write(f"But it fails on a random tree of {counted(tree.depth, 'label')}.")
        _open_and_download_buttons(tree, heuristic, "random")
    elif checked := trial.checked:
        st.write(f"Nor in {checked:,} random trees of up to five labels. That is still no proof.")
    if trial.skipped:
        warn(skipped(trial))


def shrink_failure(audit: Audit, shown: PageSearch, heuristic: Heuristic) -> None:
    if not audit.report.violations:
        st.write("There is no violation in this tree to shrink.")
        return
    st.write(
        f"Cut this failure of {code(title_of(heuristic))} down to a tree that is small enough to "
        "read and to keep as a test."
    )
    key = "shrink", shown.tree_key, heuristic.name
    seed = shown.view.seed
    if on_request("Shrink", key):
        tree = remembered(
            key, lambda progress: shrink(audit.tree, heuristic, audit.report, seed, progress)
        )
        labels = counted(sum(arity > 1 for arity in tree.arities), "label")
        forced = sum(arity == 1 for arity in tree.arities)
        ending = f", with {forced} more that have one value each." if forced else "."
        st.write(f"It still fails on a tree of {labels}{ending}")
        _open_and_download_buttons(tree, heuristic, "shrunk")


def _open_and_download_buttons(tree: TableTree, heuristic: Heuristic, key: str) -> None:
    def opened() -> None:
        open_tree(tree)
        scroll_to_player()

    with st.container(horizontal=True):
        too_long = len(spell_tree(tree)) > MOST_CHARACTERS
        st.button("Open it", key=f"open:{key}", type="primary", on_click=opened, disabled=too_long)
        st.download_button(
            "Download as a pytest file",
            pytest_file(tree, heuristic, workspace().plugins.function_files),
            "test_heuristic.py",
            key=f"download:{key}",
            icon=":material/download:",
            on_click="ignore",
        )
