"""What all charts share: their colours, their type, and a layout that holds at any width."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

import plotly.graph_objects as go

# These mean what they do in the player. Its blue, green, orange and yellow have no use in a chart.
RED = "#d9453b"
"""Violated, or given up."""
PURPLE = "#8f5bd6"
"""Looking ahead with h_nl."""
ORCHID = "#d960c0"
"""Looking ahead with h_l."""
INDIGO = "#5866e8"
"""Looking ahead with any other bound."""

# These mean nothing by themselves.
TEAL = "#1b98ab"
"""A chart's subject."""
BROWN = "#a07c62"
"""A second subject."""
GREY = "#8a8f98"
"""What the subjects are compared with."""
SHADES = [[0, "rgba(27, 152, 171, 0.06)"], [1, TEAL]]

NAME_LENGTH = 28
UPRIGHT = [0, -90]  # a slanted name would run off the edge


@dataclass(frozen=True)
class Panels:
    """Figures that stand side by side, or one below another where that would squeeze them.

    Plotly's own subplots, and a legend beside a plot, cannot be rearranged in a narrow window.
    """

    figures: Sequence[go.Figure]
    key: Sequence[tuple[str, str]] = ()
    """For points that are numbered from 1: each one's colour, and its name as HTML."""


def as_text(name: str) -> str:
    """Escape a name, in which Plotly would otherwise read tags, and $…$ as mathematics."""
    return html.escape(name, quote=False).replace("$", "&#36;")


def named_axis(labels: list[int], names: list[str]) -> dict[str, object]:
    """A tick for each of `labels`, which are places in `names`."""

    def tick(name: str) -> str:
        return as_text(name if len(name) <= NAME_LENGTH else f"{name[: NAME_LENGTH - 1]}…")

    return {"tickvals": list(range(len(labels))), "ticktext": [tick(names[n]) for n in labels]}


def horizontal_bars(**options: object) -> go.Bar:
    """Bars that each have their text beyond the end, at full size however short the bar is."""
    outside = {"textposition": "outside", "constraintext": "none", "cliponaxis": False}
    return go.Bar(orientation="h", textfont={"size": 14}, **outside, **options)


def colour_bar(title: str) -> dict[str, object]:
    """A heat map's scale. It lies above the plot, where it takes none of the width."""
    return {
        "orientation": "h",
        "y": 1,
        "yanchor": "bottom",
        "thickness": 10,
        "title": {"text": title, "side": "top", "font": {"size": 14}},
    }


def finish(figure: go.Figure, height: int) -> go.Figure:
    """Give a figure the shared type and margins. The legend goes above the plot, where it wraps."""
    above = {"orientation": "h", "yref": "container", "y": 1, "yanchor": "top"}
    figure.update_layout(
        height=height,
        margin={"l": 10, "r": 10, "t": 16, "b": 10},
        font={"size": 14},
        legend={"font": {"size": 14}, "traceorder": "normal", **above},
    )
    text = {"tickfont": {"size": 14}, "title_font": {"size": 14}}
    return figure.update_xaxes(**text).update_yaxes(**text)
