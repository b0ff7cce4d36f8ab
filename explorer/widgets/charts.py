"""Plotly figures on a page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from explorer.charts.style import Panels
from explorer.widgets.session import session, widget_value

_CONFIG = {"displayModeBar": False}


@dataclass
class _Clicks:
    count: int = 0
    unanswered: dict[str, Any] = field(default_factory=dict)
    """By chart, the click that `clicked_point` has not yet returned."""


def chart(shown: go.Figure | Panels, key: str | None = None) -> None:
    """`app/narrow.css` wraps the columns of several panels. Equal charts each need a `key`."""
    if not isinstance(shown, Panels):
        st.plotly_chart(shown, config=_CONFIG, key=key)
        return
    widths = [3] * len(shown.figures)
    if shown.key:
        widths.append(2)
    columns = st.columns(widths, vertical_alignment="center")
    for column, figure in zip(columns, shown.figures, strict=False):
        column.plotly_chart(figure, config=_CONFIG)
    if shown.key:
        lines = (f'<li style="--colour: {colour}">{name}</li>' for colour, name in shown.key)
        columns[-1].html(f'<ol class="key">{"".join(lines)}</ol>')


def on_click(figure: go.Figure, name: str, action: Callable[[Any], object]) -> None:
    """`action` gets the first item of the clicked point's custom data, before the page is drawn."""
    # A new key after each click forgets the selection, so that the same point works twice.
    clicks = session().own(_Clicks)
    key = f"{name}:{clicks.count}"

    def clicked() -> None:
        for point in widget_value(key)["selection"]["points"][:1]:
            clicks.count += 1
            action(point["customdata"][0])

    st.plotly_chart(figure, key=key, on_select=clicked, selection_mode="points", config=_CONFIG)


def clicked_point(figure: go.Figure, name: str) -> Any:
    """Like `on_click`, for work that a callback cannot do. None unless a point was just clicked."""
    unanswered = session().own(_Clicks).unanswered
    on_click(figure, name, lambda value: unanswered.update({name: value}))
    return unanswered.pop(name, None)
