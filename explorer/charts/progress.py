"""The small figure of nodes against time, on which the player draws its cursor."""

from collections.abc import Sequence

import plotly.graph_objects as go

from core.study.timeline import Timeline
from explorer.charts.style import BROWN, TEAL

MOST_MARKERS = 40
_LEFT = "left", BROWN, "dot"
_RIGHT = "right", TEAL, "solid"
_ONLY = "", TEAL, "solid"


def progress_chart(timelines: Sequence[Timeline], search: str) -> go.Figure:
    """A line for one search, or for each of two. `search` says which player they belong to.

    `player/timing.js` reads the figure. It needs fixed margins and ranges to place the cursor.
    """
    longest = max(line.ms[-1] for line in timelines)
    in_seconds = longest >= 1000
    unit = "s" if in_seconds else "ms"
    ms_per_unit = 1000 if in_seconds else 1
    most_nodes = max(1, *(line.nodes[-1] for line in timelines))
    looks = [_ONLY] if len(timelines) == 1 else [_LEFT, _RIGHT]
    lines = [
        go.Scatter(
            x=[ms / ms_per_unit for ms in line.ms],
            y=line.nodes,
            customdata=line.steps,
            name=name,
            mode="lines+markers" if len(line.steps) <= MOST_MARKERS else "lines",
            line={"shape": "hv" if line.has_every_step else "linear", "color": ink, "dash": dash},
            marker={"size": 4},
            cliponaxis=False,
        )
        for line, (name, ink, dash) in zip(timelines, looks, strict=True)
    ]
    axis = {"automargin": False, "tickfont": {"size": 12}}
    layout = {
        "meta": {"search": search, "unit": unit},
        "showlegend": False,
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "margin": {"l": 16 + 7 * len(f"{most_nodes:,}"), "r": 22, "t": 30, "b": 22, "pad": 2},
        "xaxis": axis
        | {
            "range": [0, longest / ms_per_unit or 1],
            "nticks": 5,
            "tickangle": 0,
            "ticksuffix": f" {unit}",
        },
        "yaxis": axis | {"range": [0, most_nodes], "tickvals": [0, most_nodes], "tickformat": ","},
    }
    return go.Figure(lines, layout)
