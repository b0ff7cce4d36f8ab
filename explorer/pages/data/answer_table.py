"""The table of predictions, its downloads, and the way from a row to its search."""

import re
from typing import Any

import pandas as pd
import streamlit as st

from core.catalogue import DEFAULT_METHOD
from core.sources.names import SAVED_BASE
from explorer.pages.data.answers import NO_LABEL, Answers, Question
from explorer.pages.data.summary import summarised
from explorer.pages.data.upload import show_notes
from explorer.scene.notation import counted
from explorer.searches import SingleSearch
from explorer.widgets import library
from explorer.widgets.changes import change
from explorer.widgets.downloads import download_button
from explorer.widgets.session import session
from explorer.widgets.text import plain, warn

MOST_SHOWN = 20_000
ROW_HEIGHT, ROWS_AT_ONCE = 28, 10
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# The table's own download has only what is on screen, and lets a spreadsheet run a text.
_ONE_DOWNLOAD = """<style>
[class*="st-key-answers"] [data-testid="stElementToolbarButton"]:has([aria-label^="Download"]) {
  display: none;
}
</style>"""
_PROBABILITY = (
    "The chain’s probability of this whole set of labels, any known ones included. "
    "It is not scaled up for what the rules bar."
)
_PROVEN = "Whether the chain is known to have no more probable answer. It may still be wrong."


def answer_table(question: Question, found: Answers) -> None:
    lines, columns = _lines(question, found)
    buttons = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    if unfit := found.file.unfit:
        row, why = next(iter(unfit.items()))
        warn(f"There is no answer for {counted(len(unfit), 'row')}. Row {row}: {why}")
    show_notes(found.notes + _hints(question, found))
    picked = st.dataframe(
        lines,
        column_config=columns,
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=ROW_HEIGHT * min(len(lines), ROWS_AT_ONCE) + 38,
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"answers:{hash(question)}",
    )
    at = int(lines.index[(picked["selection"]["rows"] or [0])[0]])
    with buttons:
        _downloads(question, found)
        _watch(found, at)
        st.markdown(_gist(found), width="content")
        st.html(_ONE_DOWNLOAD)


def _hints(question: Question, found: Answers) -> list[str]:
    """An empty answer is a surprise only in data that has none."""
    bare = found.predicted.count(NO_LABEL)
    if not (bare and summarised(library.trained_on(question.source.name))[1].on.any(axis=1).all()):
        return []
    return [
        f"For {counted(bare, 'row')}, the most probable answer is no label at all. To ask for one, "
        "tick “At least one label” under Rules."
    ]


def _lines(question: Question, found: Answers) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Least certain first. The columns have keys of ours, as the user's may be called anything."""
    frame, config = found.file.frame, st.column_config
    columns: dict[str, tuple[Any, Any]] = {
        "row": (frame["row"], config.NumberColumn("Row", format="%d", width=56))
    }
    for at, (name, cells) in enumerate(found.inputs.items()):
        widest = 320 if at == len(found.inputs) - 1 else 150
        width = None if max(map(len, cells)) < 20 else widest
        columns[f"input {at}"] = cells, config.TextColumn(name, width=width)
    columns["predicted"] = found.predicted, config.TextColumn("Predicted")
    columns["probability"] = (
        frame["probability"],
        config.NumberColumn("Probability", format="%.3g", help=_PROBABILITY),
    )
    if found.truth is not None:
        noisy = question.source.noise and question.source.base != SAVED_BASE
        columns["truth"] = found.truth, config.TextColumn("Noisy truth" if noisy else "Truth")
        columns["right"] = found.right, config.CheckboxColumn("Right")
    if not frame["proven_optimal"].all():
        heading = config.CheckboxColumn("Proven likeliest", help=_PROVEN)
        columns["proven"] = frame["proven_optimal"], heading
    if unfit := found.file.unfit:
        columns["why"] = [unfit.get(row, "") for row in frame["row"]], config.TextColumn("Note")
    lines = pd.DataFrame({key: cells for key, (cells, _) in columns.items()})
    lines = lines.sort_values("probability", kind="stable").head(MOST_SHOWN)
    return lines, {key: column for key, (_, column) in columns.items()}


def _gist(found: Answers) -> str:
    frame, unfit = found.file.frame, found.file.unfit
    text = f"{counted(len(frame), 'row')}, the least certain first."
    if len(frame) > MOST_SHOWN:
        text += f" The table has {MOST_SHOWN:,} of them, and the files have all."
    if found.truth is not None:
        judged = frame["probability"][list(map(bool, found.truth))]
        right = sum(found.right)
        text += (
            f" All labels are right in {right:,} of {len(judged):,} ({right / len(judged):.0%}); "
            f"the chain expected {judged.mean():.0%}."
        )
    if unproven := int((~frame["proven_optimal"] & ~frame["row"].isin(list(unfit))).sum()):
        text += f" In {unproven:,} the search ran out of budget, and gives the best that it found."
    return text


def _downloads(question: Question, found: Answers) -> None:
    words = (
        library.title(name := question.source.name)[:80],
        question.rows * (question.rows != name),
    )
    stem = re.sub(r"\W+", "-", " ".join([*words, "predictions"])).strip("-")
    icon = ":material/download:"
    download_button("CSV", found.file.csv, f"{stem}.csv", type="primary", icon=icon)
    why_not = found.file.why_no_xlsx
    look = {
        "mime": _XLSX,
        "icon": icon,
        "disabled": bool(why_not),
        "help": why_not and plain(why_not),
    }
    download_button("xlsx", found.file.xlsx, f"{stem}.xlsx", **look)


def _watch(found: Answers, at: int) -> None:
    row = int(found.file.frame["row"].iloc[at])
    if st.button(
        f"Watch the search for row {row}",
        icon=":material/play_arrow:",
        help="Tick another row in the table to watch its search.",
        disabled=row in found.file.unfit,
        key="watch-row",
    ):
        # An exact method, since any other may end at another answer.
        change(row=row, given=found.given[at], method=DEFAULT_METHOD)
        if explore := session().pages.get(SingleSearch.path):
            st.switch_page(explore)
