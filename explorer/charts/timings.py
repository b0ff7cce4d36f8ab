"""Plotly figures of nodes, evaluations and time."""

import html
import math
import re
import textwrap
from collections.abc import Iterable, Mapping

import pandas as pd
import plotly.graph_objects as go

from core.catalogue import KINDS, built_in_kind, info_by_name
from explorer.charts import callouts
from explorer.charts.style import (
    BROWN,
    GREY,
    INDIGO,
    ORCHID,
    PURPLE,
    TEAL,
    Panels,
    finish,
    horizontal_bars,
)
from explorer.scene.notation import SYMBOL

# A kind of method keeps its colour and its marker in every chart.
_STYLES = {
    "astar:h_nl": (PURPLE, "circle"),
    "astar:h_l": (ORCHID, "square"),
    "astar:h_l:all": (ORCHID, "square"),
    "astar:h_flip": (INDIGO, "triangle-left"),
    "astar:h_box": (INDIGO, "diamond-wide"),
    "astar:auto": (INDIGO, "hexagram"),
    "astar:formula": (BROWN, "star"),
    "astar": (BROWN, "star"),
}
# Any other is teal if it is exact and grey if not, and takes the next of these.
_MARKERS = (
    "diamond",
    "triangle-down",
    "triangle-up",
    "cross",
    "x",
    "hourglass",
    "hexagon",
    "bowtie",
)

TITLE_LENGTH = 28
_SCATTER_HEIGHT = 440
_SMALLEST_PLOT = 240, 350  # what the axes enclose in the narrowest column

MEASURES = {"nodes": "Nodes visited", "evaluations": "Evaluations", "ms": "Time (ms)"}
NOISE_AXIS = {"title": "Noise", "ticksuffix": "%"}


def markup(title: str) -> str:
    """A title as Plotly text, with h_nl^2 given its sub- and superscript."""

    def scripted(symbol: re.Match[str]) -> str:
        sub, _, sup = symbol[0].removeprefix("h_").partition("^")
        return f"h<sub>{sub}</sub><sup>{sup}</sup>" if sup else f"h<sub>{sub}</sub>"

    return re.sub(SYMBOL, scripted, html.escape(title, quote=False))


def style(method: str) -> tuple[str, str]:
    """A method's colour and marker."""
    found = built_in_kind(method)
    if found is None:
        return BROWN, "pentagon"
    kind, _ = found
    if kind.key in _STYLES:
        return _STYLES[kind.key]
    place = [other for other in KINDS if other.key not in _STYLES].index(kind)
    colour = TEAL if info_by_name(method).exact else GREY
    return colour, _MARKERS[place % len(_MARKERS)]


class _Axis:
    """An axis with a range of our own, so that we know where a value lands on it."""

    def __init__(self, values: "pd.Series[float]", title: str, from_zero: bool = True) -> None:
        self.logarithmic = bool(values.max() > 20 * values.min() > 0)
        self.places = [math.log10(v) if self.logarithmic else float(v) for v in values]
        starts_at_zero = from_zero and not self.logarithmic
        low = 0.0 if starts_at_zero else min(self.places)
        high = max(self.places)
        margin = 0.12 * (high - low) or 1
        high += margin
        if not starts_at_zero:
            low -= margin
        self.shares = [(place - low) / (high - low) for place in self.places]
        self.layout: dict[str, object] = {"title": title, "range": [low, high]}
        if self.logarithmic:
            ticks = [step * 10.0**power for power in range(-3, 7) for step in (1, 3)]
            self.layout.update(type="log", tickvals=ticks, tickformat=",~g")


def nodes_against_time(summary: pd.DataFrame, chosen: list[str]) -> Panels:
    """A point for each method. It is solid if the method found the optimum on every row."""
    points = summary.assign(value=summary["nodes"], solid=summary["optimal"] == summary["rows"])
    return numbered_points(points, MEASURES["nodes"], " nodes", chosen)


def numbered_points(
    summary: pd.DataFrame, title: str, unit: str, chosen: list[str], *, from_zero: bool = True
) -> Panels:
    """Each method's `value` against its time. Names stand in the key, where none collide."""
    across = _Axis(summary["ms"], MEASURES["ms"])
    up = _Axis(summary["value"], title, from_zero)
    width, height = _SMALLEST_PLOT
    points = [(x * width, (1 - y) * height) for x, y in zip(across.shares, up.shares, strict=True)]
    shifts = callouts.offsets(points, width, height)
    figure = go.Figure()
    key = []
    numbers = []
    for index, line in enumerate(summary.to_dict("records")):
        colour, symbol = style(line["method"])
        is_chosen = line["method"] in chosen
        name = markup(line["title"])
        figures = f"{_rounded(line['value'])}{unit}, {_rounded(line['ms'])} ms"
        name_in_key = f"<b>{name}</b>" if is_chosen else name
        key.append((colour, f"{name_in_key}: {figures}"))
        figure.add_scatter(
            x=[line["ms"]],
            y=[line["value"]],
            mode="markers",
            marker={
                "color": colour,
                "symbol": symbol if line["solid"] else f"{symbol}-open",
                "size": 14 if is_chosen else 9,
                "line": {"width": 1.5, "color": colour},
            },
            hovertemplate=f"{name}<br>{figures}<extra></extra>",
        )
        number = go.layout.Annotation(
            x=across.places[index],
            y=up.places[index],
            ax=shifts[index][0],
            ay=shifts[index][1],
            text=str(index + 1),
            font={"color": colour, "size": 14, "weight": 700},
            arrowcolor=colour,
            arrowwidth=0.8,
            standoff=4,
            borderpad=0,
        )
        numbers.append(number)
    figure.update_xaxes(across.layout).update_yaxes(up.layout)
    figure.update_layout(showlegend=False, annotations=numbers)  # far quicker than one by one
    return Panels([finish(figure, _SCATTER_HEIGHT)], key)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def depth_sweep(table: pd.DataFrame) -> Panels:
    """Nodes, evaluations and time against d, with a line for each heuristic."""
    kinds = list(filter(None, map(built_in_kind, table["method"])))
    lines = table.assign(title=[kind.title for kind, _ in kinds], x=[d for _, [d] in kinds])
    return _sweep(lines, {"title": "Depth d", "dtick": 1})


def noise_sweep(summaries: dict[float, pd.DataFrame]) -> Panels:
    """The same against noise, for the exact methods of the paper's Figures 6 and 7, and h_auto."""
    lines = pd.concat(summaries[noise].assign(x=100 * noise) for noise in sorted(summaries))
    shown = lines["method"].isin(["uniform-cost", "astar:h_l:3", "astar:h_nl:3", "astar:auto"])
    return _sweep(lines[shown], NOISE_AXIS)


def _sweep(table: pd.DataFrame, across: Mapping[str, object]) -> Panels:
    def panel(measure: str) -> go.Figure:
        figure = go.Figure()
        for title, lines in table.groupby("title", sort=False):
            colour, symbol = style(lines["method"].iloc[0])
            figure.add_scatter(
                x=lines["x"],
                y=lines[measure],
                name=markup(str(title)),
                showlegend=True,
                mode="lines+markers",
                line={"color": colour, "dash": "dash" if symbol == "square" else "solid"},
                marker={"symbol": symbol, "size": 9},
            )
        figure.update_xaxes(across).update_yaxes(title=MEASURES[measure], rangemode="tozero")
        return finish(figure, 320)

    return Panels(list(map(panel, MEASURES)))


def against_uniform_cost(summary: pd.DataFrame) -> str:
    """A sentence on what looking ahead saves in nodes and in time, from the methods' summary."""
    means = {line["method"]: line for line in summary.to_dict("records")}
    blind = means["uniform-cost"]
    guided = means["astar:h_nl:3"]
    text = (
        f"Here {guided['title']} visits {guided['nodes'] / blind['nodes']:.0%} of uniform-cost’s "
        f"nodes, and takes {guided['ms'] / blind['ms']:.0%} of its time."
    )
    if blind["out_of_budget"] or guided["out_of_budget"]:
        text += " Some of these searches were cut short by the budget."
    return text


def bars(summary: pd.DataFrame) -> Panels:
    """Per method: nodes, evaluations, time and the share of rows solved optimally."""

    def panel(title: str, values: "pd.Series[float]", unit: str = "") -> go.Figure:
        bar = horizontal_bars(
            x=values.fillna(0),
            y=list(range(len(summary))),
            marker_color=[style(method)[0] for method in summary["method"]],
            text=["not comparable" if pd.isna(v) else _rounded(v) + unit for v in values],
            hoverinfo="skip",
        )
        figure = go.Figure(bar).update_yaxes(method_axis(summary["title"]))
        figure.update_xaxes(title=title, side="top", showticklabels=False, showgrid=False)
        return finish(figure, 60 + 24 * len(summary)).update_layout(margin_r=48)

    optimal = panel("Solved optimally", 100 * summary["optimal"] / summary["rows"], "%")
    return Panels([*(panel(title, summary[key]) for key, title in MEASURES.items()), optimal])


def method_axis(titles: Iterable[str]) -> dict[str, object]:
    """An axis that lists methods from the top. A long title is cut, to leave room for the plot."""
    ticks = [markup(textwrap.shorten(title, TITLE_LENGTH, placeholder="…")) for title in titles]
    places = list(range(len(ticks)))
    return {"tickvals": places, "ticktext": ticks, "autorange": "reversed", "zeroline": False}
