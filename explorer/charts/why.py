"""What spoke for an edge, and what against it."""

from collections.abc import Sequence

import plotly.graph_objects as go

from explorer.charts.style import BROWN, GREY, TEAL, as_text, finish, horizontal_bars, named_axis
from explorer.scene.notation import shortened
from explorer.scene.numbers import signed

# By whether a bar is an earlier label's.
_LOOKS = {False: ("from the features", TEAL, ""), True: ("from earlier labels", BROWN, "/")}


def contribution_bars(
    bars: Sequence[tuple[str, float, bool]], against: str, towards: str, decimals: int
) -> go.Figure:
    """A bar has its name, its length, and whether it is an earlier label's."""
    figure = go.Figure()
    for wanted, (title, colour, shape) in _LOOKS.items():
        lengths = {
            place: length for place, (_, length, of_label) in enumerate(bars) if of_label == wanted
        }
        if lengths:
            figure.add_trace(
                horizontal_bars(
                    x=list(lengths.values()),
                    y=list(lengths),
                    name=title,
                    marker={"color": colour, "pattern": {"shape": shape}},
                    text=[signed(length, decimals) for length in lengths.values()],
                    hoverinfo="skip",
                )
            )
    reach = 1.7 * max(abs(value) for _, value, _ in bars) or 1
    ways = as_text(shortened(against, 20)), as_text(shortened(towards, 20))
    figure.update_xaxes(range=[-reach, reach], tickvals=[-reach / 2, reach / 2], ticktext=ways)
    figure.update_xaxes(showgrid=False, zeroline=True, zerolinecolor=GREY, tickangle=0)
    names = [name for name, _, _ in bars]
    figure.update_yaxes(named_axis(list(range(len(bars))), names), autorange="reversed")
    figure.update_layout(showlegend=True, barmode="overlay")
    return finish(figure, 90 + 24 * len(bars))
