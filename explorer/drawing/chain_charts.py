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
from core.chains.structures import Trial
from core.tree import log
from explorer.drawing.charts import BLUE, GREEN, GREY, ORANGE, PURPLE, finish
from explorer.drawing.data_charts import SHADES, named_axis
from explorer.drawing.numbers import probability

_ABOVE = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"}
_EXACT_MATCH = "Exact match (%)"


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
    scale = {"colorscale": SHADES, "cmin": 0, "colorbar": {"title": "Nats", "thickness": 12}}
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
        graph.node(str(label), graphviz.escape(html.escape(names[label], quote=False)))
        graph.edges((str(parent), str(label)) for parent in own)
    return str(graph.source)


def order_spread(lines: pd.DataFrame) -> go.Figure:
    figure = go.Figure()
    for given, title, colour, symbol in (
        (False, "random", GREY, "circle"),
        (True, "as given", BLUE, "star"),
    ):
        some = lines[lines["given"] == given]
        marker = {"color": colour, "symbol": symbol, "size": 15 if given else 10}
        figure.add_scatter(
            x=some["nodes"], y=some["exact"], name=title, mode="markers", marker=marker
        )
    figure.update_xaxes(title="Nodes per row, uniform-cost").update_yaxes(title=_EXACT_MATCH)
    return finish(figure.update_layout(legend=_ABOVE), 340)


def order_search(trials: Sequence[Trial]) -> go.Figure:
    scores = [100 * trial.score for trial in trials]
    figure = go.Figure(go.Scatter(y=scores, name="tried", mode="markers", marker={"color": GREY}))
    figure.add_scatter(
        y=list(accumulate(scores, max)),
        name="kept",
        mode="lines",
        line={"color": BLUE, "shape": "hv"},
    )
    figure.update_xaxes(title="Swap").update_yaxes(title="Exact match in validation (%)")
    return finish(figure.update_layout(legend=_ABOVE), 340)


def structure_scores(lines: pd.DataFrame) -> go.Figure:
    figure = go.Figure()
    looks = {
        "random": (GREY, "circle", 0),
        "marginal": (GREEN, "diamond", -0.2),
        "conditional": (PURPLE, "square", 0.2),
    }
    for by, (colour, symbol, shift) in looks.items():
        some = lines[lines["by"] == by]
        marker = {"color": colour, "symbol": symbol, "size": 13, "opacity": 0.8}
        places = (some["kind"] == "graph") + shift
        figure.add_scatter(
            x=some["exact"], y=places, name=by, mode="markers", marker=marker, hoverinfo="x"
        )
    figure.update_yaxes(
        tickvals=[0, 1], ticktext=["Tree", "Graph"], range=[1.5, -0.5], zeroline=False
    )
    return finish(figure.update_xaxes(title=_EXACT_MATCH).update_layout(legend=_ABOVE), 300)


def running_marginals(running: Floats, names: list[str]) -> go.Figure:
    """The labels that are least certain, since the others lie flat along the edges."""
    figure, sweeps = go.Figure(), np.arange(1, len(running) + 1)
    chosen = np.argsort(np.abs(running[-1] - 0.5), kind="stable")[:8]
    for place, label in enumerate(sorted(chosen, key=lambda label: -running[-1, label])):
        line = {"color": px.colors.qualitative.T10[place], "dash": ("solid", "dash")[place % 2]}
        name = f"{html.escape(names[label], quote=False)}: {running[-1, label]:.2f}"
        figure.add_scatter(x=sweeps, y=running[:, label], name=name, line=line, showlegend=True)
    figure.update_xaxes(title="Sweeps after burn-in").update_yaxes(
        title="Running marginal", range=[0, 1]
    )
    return finish(figure, 420)
