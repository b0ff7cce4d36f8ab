"""Plotly figures of a data set's labels."""

import numpy as np
import plotly.graph_objects as go

from core.data.summary import Summary
from explorer.charts.style import (
    SHADES,
    TEAL,
    UPRIGHT,
    as_text,
    colour_bar,
    finish,
    horizontal_bars,
    named_axis,
)

LABELS_SHOWN = 25


def commonest(summary: Summary) -> list[int]:
    """The labels that are on most often, as many as can be read in one chart."""
    commonest_first = np.argsort(-summary.on.sum(axis=0), kind="stable")
    return [int(label) for label in commonest_first[:LABELS_SHOWN]]


def frequencies(summary: Summary, names: list[str]) -> go.Figure:
    labels = commonest(summary)
    counts = summary.on[:, labels].sum(axis=0).tolist()
    bars = horizontal_bars(
        x=counts,
        y=list(range(len(labels))),
        marker_color=TEAL,
        text=[f"{count:,}" for count in counts],
        hoverinfo="skip",
    )
    figure = go.Figure(bars).update_xaxes(title="Rows", range=[0, 1.2 * max(*counts, 1)])
    figure.update_yaxes(named_axis(labels, names), autorange="reversed")
    return finish(figure, _height(labels))


def co_occurrence(summary: Summary, names: list[str]) -> go.Figure:
    labels = commonest(summary)
    counts = summary.together(labels).astype(float)
    # A label with itself would outshine every pair.
    np.fill_diagonal(counts, np.nan)
    shown = [as_text(names[label]) for label in labels]
    cells = go.Heatmap(
        z=counts,
        zmin=0,
        text=[[f"{a} and {b}" for a in shown] for b in shown],
        colorscale=SHADES,
        colorbar=colour_bar("Rows"),
        hovertemplate="%{text}: %{z:,} rows<extra></extra>",
        hoverongaps=False,
        xgap=1,
        ygap=1,
    )
    axis = named_axis(labels, names)
    axis.update(showgrid=False, zeroline=False)
    figure = go.Figure(cells).update_xaxes(axis, autotickangles=UPRIGHT)
    figure.update_yaxes(axis, autorange="reversed")
    return finish(figure, _height(labels) + 50)


def _height(labels: list[int]) -> int:
    return 200 + 19 * len(labels)
