"""A study's tables as text, CSV and LaTeX. A published figure stands beside ours, in brackets."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from core.study.results import Results
from core.study.tables import Figures
from explorer.drawing.numbers import DASH
from explorer.exports.quoting import csv_text, latex_table, latex_text

Form = str | Mapping[str, str]
"""A format string, or one for each column."""


def results_csv(results: Results) -> str:
    return csv_text(list(results.folds.columns), results.folds.to_numpy(object).tolist())


def shown(figures: Figures, form: Form) -> pd.DataFrame:
    def cell(ours: Any, paper: Any, form: str) -> str:
        text = DASH if pd.isna(ours) else form.format(ours)
        return text if pd.isna(paper) else f"{text} ({form.format(paper)})"

    columns = {
        name: [
            cell(ours, paper, form if isinstance(form, str) else form[str(name)])
            for ours, paper in zip(figures.ours[name], figures.paper[name], strict=True)
        ]
        for name in figures.ours
    }
    return pd.DataFrame(columns, index=list(figures.ours.index))


def csv(figures: Figures, protocol: str) -> str:
    """Each published column follows ours."""
    columns: dict[str, list[Any]] = {"": list(figures.ours.index)}
    for name in figures.ours:
        columns[str(name)] = figures.ours[name].tolist()
        if figures.paper[name].notna().any():
            columns[f"{name} (published)"] = figures.paper[name].tolist()
    rows = (["" if pd.isna(v) else v for v in row] for row in zip(*columns.values(), strict=True))
    return csv_text([*columns, "protocol"], ([*row, protocol] for row in rows))


def latex(figures: Figures, form: Form, protocol: str) -> str:
    table = shown(figures, form)
    rows = [[latex_text(str(cell)) for cell in line] for line in table.itertuples()]
    head = ["", *(latex_text(str(name)) for name in table)]
    note = f"% Protocol: {latex_text(protocol)}. In brackets: the published figure.\n"
    return note + latex_table("l" + "r" * table.shape[1], head, rows)
