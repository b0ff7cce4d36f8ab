"""Figures of a row's distribution, and of the family of chains."""

import html
from collections.abc import Mapping, Sequence
from itertools import accumulate

import graphviz
import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from core.chains.coding import Floats
from core.chains.estimators.structures import Trial
from core.search.tree import log
from explorer.charts.data import SHADES, named_axis
from explorer.charts.timings import BLUE, GREEN, GREY, ORANGE, PURPLE, finish
from explorer.scene.numbers import probability

_ABOVE = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"}
_EXACT_MATCH = "Exact match (%)"
_FAINT = 0.02  # nats; a scale that ended lower would show chance as dependence


def probability_bars(names: list[str], series: Mapping[str, Sequence[float]]) -> go.Figure:
    """A bar for each name, in one or two series."""
    figure, places = go.Figure(), list(range(len(names)))
    for (title, values), colour, shape in zip(
        series.items(), (BLUE, ORANGE), ("", "/"), strict=False
    ):
        figure.add_bar(
            x=list(values),
            y=places,
            name=title,
            orientation="h",
            marker={"color": colour, "pattern": {"shape": shape}},
            text=[probability(log(value)) for value in values],
            textposition="outside",
            textfont={"size": 13},
            constraintext="none",
            hoverinfo="skip",
        )
    most = max((value for values in series.values() for value in values), default=1)
    figure.update_xaxes(title="Probability", range=[0, 1.25 * most])
    figure.update_yaxes(named_axis(places, names), autorange="reversed")
    figure.update_layout(showlegend=len(series) > 1, legend=_ABOVE)
    return finish(figure, 110 + len(names) * (6 + 16 * len(series)))


def dependence_maps(maps: Mapping[str, Floats], names: list[str]) -> go.Figure:
    """On one scale, so that they can be compared."""
    titles = ["Marginal: between the labels", "Conditional: between their errors"]
    figure = make_subplots(1, 2, subplot_titles=titles, shared_yaxes=True, horizontal_spacing=0.03)
    shown = [html.escape(name, quote=False) for name in names]
    for column, weights in enumerate(maps.values(), start=1):
        figure.add_heatmap(
            z=np.where(np.eye(len(names)), np.nan, weights),
            text=[[f"{a} and {b}" for a in shown] for b in shown],
            hovertemplate="%{text}: %{z:.3f} nats<extra></extra>",
            hoverongaps=False,
            coloraxis="coloraxis",
            row=1,
            col=column,
        )
    axis = named_axis(list(range(len(names))), names) if len(names) <= 30 else {}
    axis |= {"showgrid": False, "zeroline": False}
    most = max(np.triu(weights, 1).max() for weights in maps.values())
    scale = {"colorscale": SHADES, "cmin": 0, "cmax": max(most, _FAINT)}
    scale["colorbar"] = {"title": "Nats", "thickness": 12}
    figure.update_xaxes(axis).update_yaxes(axis, autorange="reversed").update_layout(
        coloraxis=scale
    )
    return finish(figure, 200 + 18 * min(len(names), 30))


def structure_dot(parents: Mapping[int, Sequence[int]], names: list[str]) -> str:
    look = {"fontname": "Helvetica", "fontsize": "14"}
    graph = graphviz.Digraph(
        graph_attr={"rankdir": "LR", "bgcolor": "transparent", "ranksep": "0.3", "nodesep": "0.15"},
        node_attr={
            "shape": "box",
            "style": "rounded,filled",
            "fillcolor": "#d7e5f4",
            "height": "0.35",
            **look,
        },
        edge_attr={"color": GREY},
    )
    for label, own in parents.items():
        graph.node(
            str(label), graphviz.escape(html.escape(f"{label}: {names[label]}", quote=False))
        )
        graph.edges((str(parent), str(label)) for parent in own)
    return str(graph.source)


def _around(low: float, high: float) -> list[float]:
    """The range of an axis in percent."""
    room = max(0.12 * (high - low), 1)
    return [max(low, 0) - room, min(high, 100) + room]


def _with_band(figure: go.Figure, scores: "pd.Series[float]", error: float, axis: str) -> go.Figure:
    """The exact-match axis. Without the band, a difference of one row could fill the chart."""
    low, high = max(scores.mean() - error, 0), min(scores.mean() + error, 100)
    look = {"fillcolor": GREY, "opacity": 0.15, "line_width": 0, "layer": "below"}
    band = figure.add_vrect if axis == "x" else figure.add_hrect
    band(low, high, name="mean ± standard error", showlegend=True, **look)
    shown = {"title": _EXACT_MATCH, "range": _around(min(low, *scores), max(high, *scores))}
    return figure.update_layout({f"{axis}axis": shown}, legend=_ABOVE)


def order_spread(lines: pd.DataFrame, error: float) -> go.Figure:
    random = lines[~lines["given"]].value_counts(["nodes", "exact"]).reset_index()
    given = lines[lines["given"]]
    figure = go.Figure().add_scatter(
        x=random["nodes"],
        y=random["exact"],
        name="random",
        text=[f" {count} orders" * (count > 1) for count in random["count"]],
        textposition="top center",
        mode="markers+text",
        marker={"color": GREY, "size": 10},
    )
    star = {"color": BLUE, "symbol": "star", "size": 15}
    figure.add_scatter(
        x=given["nodes"], y=given["exact"], name="as given", mode="markers", marker=star
    )
    figure.update_xaxes(title="Nodes per row, uniform-cost")
    return finish(_with_band(figure, lines["exact"], error, "y"), 340)


def order_search(trials: Sequence[Trial]) -> go.Figure:
    scores = [100 * trial.score for trial in trials]
    figure = go.Figure(go.Scatter(y=scores, name="tried", mode="markers", marker={"color": GREY}))
    figure.add_scatter(
        y=list(accumulate(scores, max)),
        name="kept",
        mode="lines",
        line={"color": BLUE, "shape": "hv"},
    )
    figure.update_xaxes(title="Swap").update_yaxes(
        title="Exact match in validation (%)", range=_around(min(scores), max(scores))
    )
    return finish(figure.update_layout(legend=_ABOVE), 340)


def structure_scores(lines: pd.DataFrame, error: float) -> go.Figure:
    """Each structure at a height of its own, so that equal scores do not hide each other."""
    figure, kinds = go.Figure(), lines.groupby("kind")
    places = (lines["kind"] == "graph") + 0.7 * (kinds.cumcount() / (kinds.size().max() - 1) - 0.5)
    looks = {
        "marginal": (GREEN, "diamond"),
        "conditional": (PURPLE, "square"),
        "random": (GREY, "circle"),
    }
    for by, (colour, symbol) in looks.items():
        chosen, marker = lines["by"] == by, {"color": colour, "symbol": symbol, "size": 12}
        figure.add_scatter(
            x=lines["exact"][chosen],
            y=places[chosen],
            name=by,
            mode="markers",
            marker=marker,
            hoverinfo="x",
        )
    figure.update_yaxes(
        tickvals=[0, 1],
        ticktext=["Tree", "Graph"],
        range=[1.5, -0.5],
        zeroline=False,
        showgrid=False,
    )
    figure.add_hline(0.5, line={"color": GREY, "width": 1})
    return finish(_with_band(figure, lines["exact"], error, "x"), 420)


def running_marginals(running: Mapping[str, Floats]) -> go.Figure:
    """The labels that are least certain, since the others lie flat along the edges."""
    figure, last = go.Figure(), {name: shares[-1] for name, shares in running.items()}
    chosen = sorted(last, key=lambda name: abs(last[name] - 0.5))[:8]
    for place, name in enumerate(sorted(chosen, key=lambda name: -last[name])):
        figure.add_scatter(
            x0=1,
            y=running[name],
            name=f"{html.escape(name, quote=False)}: {last[name]:.2f}",
            line={"color": px.colors.qualitative.T10[place], "dash": ("solid", "dash")[place % 2]},
            showlegend=True,
        )
    figure.update_xaxes(title="Sweeps after burn-in")
    return finish(figure.update_yaxes(title="Running marginal", range=[-0.02, 1.02]), 420)
