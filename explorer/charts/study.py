"""Plotly figures of a study, for one data set and base model."""

import random
from collections.abc import Iterable
from itertools import cycle

import pandas as pd
import plotly.graph_objects as go

from core.catalogue import as_bound
from core.study.results import Results
from explorer.charts.style import RED, Panels, finish
from explorer.charts.timings import (
    MEASURES,
    NOISE_AXIS,
    markup,
    method_axis,
    numbered_points,
    style,
)

POINTS_PER_METHOD = 150
_DASHES: dict[object, str] = {1: "dot", 2: "dash", 3: "solid", "all": "longdashdot"}


def _outlines(out_of_budget: Iterable[int]) -> dict[str, object]:
    return {"color": RED, "width": [3 * bool(count) for count in out_of_budget]}


def against_noise(results: Results, means: pd.DataFrame) -> Panels:
    """The paper's Figures 6 and 7: nodes and time of the exact methods, and of any other A*."""
    panels = {measure: go.Figure() for measure in ("nodes", "ms")}
    own_dashes = cycle(("solid", "dash", "dot", "dashdot"))
    for name, lines in means.groupby("method", sort=False):
        if not ((method := results.info(name := str(name))).exact or method.heuristic):
            continue
        (colour, symbol), bound = style(name), as_bound(method.heuristic)
        dash = _DASHES.get(bound and bound.d, "solid")
        if not method.exact:  # these share a colour
            dash = next(own_dashes)
        cut = lines["out_of_budget"].tolist()
        for measure, figure in panels.items():
            figure.add_scatter(
                x=100 * lines["noise"],
                y=lines[measure],
                name=markup(method.title),
                showlegend=True,
                mode="lines+markers",
                line={"color": colour, "dash": dash},
                marker={"symbol": symbol, "size": 8, "line": _outlines(cut)},
                text=[f"; {n:,} out of budget" * bool(n) for n in cut],
                hovertemplate="%{y:.3~g} at %{x}% noise%{text}",
            )
    for measure, figure in panels.items():
        figure.update_xaxes(NOISE_AXIS).update_yaxes(title=MEASURES[measure], rangemode="tozero")
        finish(figure.update_layout(legend={"itemwidth": 40}), 460)
    return Panels(list(panels.values()))


def against_time(results: Results, means: pd.DataFrame, measure: str) -> Panels:
    """A point per method: its nodes, or its subset 0/1 loss."""
    loss = measure == "subset_loss"
    points = means.assign(
        title=[results.info(name).title for name in means["method"]],
        value=means[measure] * (100 if loss else 1),
        solid=True,
    )
    if loss:
        return numbered_points(points, "Subset 0/1 loss (%)", "% loss", [], from_zero=False)
    return numbered_points(points, MEASURES["nodes"], " nodes", [])


def shown_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """The hardest rows and a sample of the others, the same for every method."""
    hardest = rows.groupby("row")["nodes"].max().sort_values(ascending=False).index.tolist()
    top, rest = hardest[: POINTS_PER_METHOD // 10], hardest[POINTS_PER_METHOD // 10 :]
    sample = random.Random(0).sample(rest, min(len(rest), POINTS_PER_METHOD - len(top)))
    return rows[rows["row"].isin([*top, *sample])]


def spread(results: Results, rows: pd.DataFrame, measure: str) -> go.Figure:
    """A point per row and method. Its custom data is its line's index in `rows`."""
    figure, titles = go.Figure(), []
    for place, (method, lines) in enumerate(rows.groupby("method", sort=False)):
        titles.append(results.info(str(method)).title)
        colour, symbol = style(str(method))
        figure.add_scatter(
            x=lines[measure],
            y=[place + random.Random(row).uniform(-0.3, 0.3) for row in lines["row"]],
            customdata=[[index] for index in lines.index],
            text=[
                f"row {row}" + ", out of budget" * cut
                for row, cut in zip(lines["row"], lines["out_of_budget"], strict=True)
            ],
            mode="markers",
            marker={
                "color": colour,
                "symbol": symbol,
                "size": 7,
                "line": _outlines(lines["out_of_budget"]),
                "opacity": 0.6,
            },
            hovertemplate="%{text}: %{x:,}<extra></extra>",
            showlegend=False,
        )
    wide = rows[measure].max() > 30 * rows[measure].min() > 0
    figure.update_xaxes({"type": "log", "dtick": 1} if wide else {}, title=MEASURES[measure])
    figure.update_yaxes(method_axis(titles)).update_layout(dragmode="pan")
    return finish(figure, 100 + 30 * len(titles))
