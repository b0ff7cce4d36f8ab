"""What spoke for an edge, and what against it."""

from collections.abc import Sequence

import plotly.graph_objects as go

from explorer.charts.style import BROWN, GREY, TEAL, as_text, finish, horizontal_bars, named_axis
from explorer.scene.notation import shortened
from explorer.scene.numbers import signed

_KINDS = {False: ("from the features", TEAL, ""), True: ("from earlier labels", BROWN, "/")}


def contribution_bars(
    bars: Sequence[tuple[str, float, bool]], against: str, towards: str, decimals: int
) -> go.Figure:
    """A bar has its name, its length, and whether it is an earlier label's."""
    figure = go.Figure()
    for of_label, (title, colour, shape) in _KINDS.items():
        if own := {n: value for n, (_, value, kind) in enumerate(bars) if kind == of_label}:
            figure.add_trace(
                horizontal_bars(
                    x=list(own.values()),
                    y=list(own),
                    name=title,
                    marker={"color": colour, "pattern": {"shape": shape}},
                    text=[signed(value, decimals) for value in own.values()],
                    hoverinfo="skip",
                )
            )
    reach = 1.7 * max(abs(value) for _, value, _ in bars) or 1
    ways = as_text(shortened(against, 20)), as_text(shortened(towards, 20))
    figure.update_xaxes(range=[-reach, reach], tickvals=[-reach / 2, reach / 2], ticktext=ways)
    figure.update_xaxes(showgrid=False, zeroline=True, zerolinecolor=GREY, tickangle=0)
    names = [name for name, _, _ in bars]
    figure.update_yaxes(named_axis(list(range(len(bars))), names), autorange="reversed")
    return finish(figure.update_layout(showlegend=True, barmode="overlay"), 90 + 24 * len(bars))
