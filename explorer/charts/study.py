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
_DASH_BY_DEPTH: dict[object, str] = {1: "dot", 2: "dash", 3: "solid", "all": "longdashdot"}


def _outlines(out_of_budget: Iterable[int]) -> dict[str, object]:
    """A red outline for each point at which some search ran out of budget."""
    return {"color": RED, "width": [3 if count else 0 for count in out_of_budget]}


def against_noise(results: Results, means: pd.DataFrame) -> Panels:
    """The paper's Figures 6 and 7: nodes and time of the exact methods, and of any other A*."""
    panels = {measure: go.Figure() for measure in ("nodes", "ms")}
    own_dashes = cycle(("solid", "dash", "dot", "dashdot"))
    for key, lines in means.groupby("method", sort=False):
        name = str(key)
        method = results.info(name)
        if not (method.exact or method.heuristic):
            continue
        colour, symbol = style(name)
        if method.exact:
            bound = as_bound(method.heuristic)
            dash = _DASH_BY_DEPTH.get(bound.d if bound else None, "solid")
        else:  # these share a colour
            dash = next(own_dashes)
        out_of_budget = lines["out_of_budget"].tolist()
        for measure, figure in panels.items():
            figure.add_scatter(
                x=100 * lines["noise"],
                y=lines[measure],
                name=markup(method.title),
                showlegend=True,
                mode="lines+markers",
                line={"color": colour, "dash": dash},
                marker={"symbol": symbol, "size": 8, "line": _outlines(out_of_budget)},
                text=[f"; {count:,} out of budget" if count else "" for count in out_of_budget],
                hovertemplate="%{y:.3~g} at %{x}% noise%{text}",
            )
    for measure, figure in panels.items():
        figure.update_xaxes(NOISE_AXIS)
        figure.update_yaxes(title=MEASURES[measure], rangemode="tozero")
        figure.update_layout(legend={"itemwidth": 40})
        finish(figure, 460)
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
    hardest_first = rows.groupby("row")["nodes"].max().sort_values(ascending=False).index.tolist()
    hardest = hardest_first[: POINTS_PER_METHOD // 10]
    rest = hardest_first[len(hardest) :]
    sample = random.Random(0).sample(rest, min(len(rest), POINTS_PER_METHOD - len(hardest)))
    return rows[rows["row"].isin([*hardest, *sample])]


def spread(results: Results, rows: pd.DataFrame, measure: str) -> go.Figure:
    """A point per row and method. Its custom data is its line's index in `rows`."""
    figure = go.Figure()
    titles = []
    for place, (method, lines) in enumerate(rows.groupby("method", sort=False)):
        titles.append(results.info(str(method)).title)
        colour, symbol = style(str(method))
        figure.add_scatter(
            x=lines[measure],
            y=[place + random.Random(row).uniform(-0.3, 0.3) for row in lines["row"]],
            customdata=[[index] for index in lines.index],
            text=[
                f"row {row}, out of budget" if cut_short else f"row {row}"
                for row, cut_short in zip(lines["row"], lines["out_of_budget"], strict=True)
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
    figure.update_xaxes(title=MEASURES[measure])
    if rows[measure].max() > 30 * rows[measure].min() > 0:
        figure.update_xaxes(type="log", dtick=1)
    figure.update_yaxes(method_axis(titles))
    figure.update_layout(dragmode="pan")
    return finish(figure, 100 + 30 * len(titles))
