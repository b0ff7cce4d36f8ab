"""A study's tables as text, CSV and LaTeX. A published figure stands beside ours, in brackets."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from core.spreadsheet import csv_text
from core.study.results import Results
from core.study.tables import EXACT, Figures
from explorer.exports.quoting import latex_table, latex_text
from explorer.scene.notation import counted, not_comparable
from explorer.scene.numbers import DASH

Form = str | Mapping[str, str]
"""A format string, or one for each column."""

PROPERTIES = {
    "rows": "{:,.0f}",
    "features": "{:,.0f}",
    "labels": "{:,.0f}",
    "cardinality": "{:.2f}",
}


def shown(figures: Figures, form: Form) -> pd.DataFrame:
    """The table with each cell as text."""

    def cell(ours: Any, paper: Any, form: str) -> str:
        text = DASH if pd.isna(ours) else form.format(ours)
        return text if pd.isna(paper) else f"{text} ({form.format(paper)})"

    columns = {}
    for name in figures.ours:
        column_form = form if isinstance(form, str) else form[str(name)]
        pairs = zip(figures.ours[name], figures.paper[name], strict=True)
        columns[name] = [cell(ours, paper, column_form) for ours, paper in pairs]
    return pd.DataFrame(columns, index=list(figures.ours.index))


def about_optimal(folds: pd.DataFrame) -> list[str]:
    """Notes on what the share of optimal answers leaves out, for lines of `Results.folds`."""
    unproven = folds.drop_duplicates(["dataset", "base", "noise", "fold"])["unproven_rows"]
    notes = []
    if unproven.isna().any():
        notes.append(
            "An earlier release did not record which answers were optimal. To see that, run the "
            "study in a new folder."
        )
    if count := int(unproven.sum()):
        notes.append(
            f"The share of optimal answers leaves out {counted(count, 'timed row')} whose optimum "
            "could not be proven within the budget."
        )
    return notes


def about_evaluations(results: Results, lines: pd.DataFrame) -> list[str]:
    """A note for each method that has no evaluations in these lines of `folds` or of `rows`."""
    methods = lines[lines["evaluations"].isna()]["method"].unique()
    return [not_comparable(results.info(method).title) for method in methods]


def csv(figures: Figures, settings: Mapping[str, object]) -> str:
    """Each published column follows ours, and the `settings` come last."""
    columns: dict[str, list[Any]] = {"": list(figures.ours.index)}
    for name in figures.ours:
        columns[str(name)] = figures.ours[name].tolist()
        if figures.paper[name].notna().any():
            columns[f"{name} (published)"] = figures.paper[name].tolist()
    lines = []
    for row in zip(*columns.values(), strict=True):
        cells = ["" if pd.isna(value) else value for value in row]
        lines.append([*cells, *settings.values()])
    return csv_text([*columns, *settings], lines, marked=True)


def heading(results: Results, column: str) -> str:
    if column == EXACT or column in PROPERTIES:
        return column.capitalize()
    return results.info(column).title.removeprefix("A* with ").removeprefix("ε-approximate, ")


def latex(
    results: Results, title: str, figures: Figures, form: Form, settings: Mapping[str, object]
) -> str:
    table = shown(figures, form)
    rows = [[latex_text(str(cell)) for cell in line] for line in table.itertuples()]
    head = ["", *(_latex_heading(heading(results, str(name))) for name in table)]
    about = ", ".join(f"{name} {value}" for name, value in settings.items())
    brackets = " In brackets: the published figure." if figures.published else ""
    note = f"% {latex_text(f'{title}; {about}')}.{brackets}\n"
    return note + latex_table("l" + "r" * table.shape[1], head, rows)


def _latex_heading(text: str) -> str:
    if bound := re.fullmatch(r"h_(n?l)\^([0-9]+|all)", text):
        return f"$h_{{{bound[1]}}}^{{{bound[2]}}}$"
    return latex_text(text)
