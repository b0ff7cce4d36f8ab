"""A study's tables as text, CSV and LaTeX. A published figure stands beside ours, in brackets."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from core.spreadsheet import csv_text
from core.study import tables
from core.study.results import Results
from core.study.tables import EXACT, Figures
from explorer.exports.quoting import latex_sentence, latex_table, latex_text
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

_BY_METHOD = {
    "subset_loss": ("Subset 0/1 loss: rows with any wrong label, in %", "{:.2f}"),
    "nodes": ("Nodes visited per row", "{:,.1f}"),
    "ms": ("Time (ms) per row", "{:,.2f}"),
    "optimal": ("Optimal answers, in % of the timed rows", "{:.1f}"),
    "out_of_budget": ("Timed rows that ran out of budget, counted above as they stood", "{:,.0f}"),
    "hamming_loss": ("Hamming loss: wrong labels, in %", "{:.2f}"),
    "evaluations": ("Evaluations per row", "{:,.1f}"),
}
WILCOXON = "Wilcoxon tests of exact against approximate methods"


@dataclass(frozen=True)
class StudyTable:
    title: str
    figures: Figures
    form: Form
    settings: Mapping[str, object]


def study_tables(results: Results, base: str, noise: float) -> dict[str, StudyTable]:
    """Each by its name. Those that would be empty are left out."""
    settings = {"protocol": results.about["protocol"], "base": base, "noise": noise}
    settings |= results.design
    found = {
        name: StudyTable(title, tables.by_method(results, base, name, noise), form, settings)
        for name, (title, form) in _BY_METHOD.items()
    }
    if not found["out_of_budget"].figures.ours.sum().sum():
        del found["out_of_budget"]
    if (significance := tables.significance(results, base, noise)) is not None:
        found["wilcoxon"] = StudyTable(WILCOXON, significance, "{:.4f}", settings)
    found["data_sets"] = StudyTable("The data sets", tables.properties(results), PROPERTIES, {})
    return found


def table_files(results: Results) -> Iterator[tuple[str, str]]:
    """All tables, for each base model and level of noise: a file's name, and its text."""
    for base, noise in results.folds[["base", "noise"]].drop_duplicates().itertuples(index=False):
        for name, table in study_tables(results, base, noise).items():
            words = [name, re.sub(r"\W+", "-", base)] if table.settings else [name]
            if table.settings and noise:
                words.append(f"noise-{noise:g}")
            stem = "-".join(words)
            yield f"{stem}.tex", latex(results, table)
            yield f"{stem}.csv", csv(table)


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


def csv(table: StudyTable) -> str:
    """Each published column follows ours, and the settings come last."""
    figures, settings = table.figures, table.settings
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


def latex(results: Results, table: StudyTable) -> str:
    texts = shown(table.figures, table.form)
    rows = [[latex_text(str(cell)) for cell in line] for line in texts.itertuples()]
    head = ["", *(latex_sentence(heading(results, str(name))) for name in texts)]
    about = ", ".join(f"{name} {value}" for name, value in table.settings.items())
    brackets = " In brackets: the published figure." if table.figures.published else ""
    note = " ".join(f"% {table.title}{about and '; '}{about}.{brackets}".split())
    return f"{note}\n" + latex_table("l" + "r" * texts.shape[1], head, rows)
