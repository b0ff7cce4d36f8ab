"""Plotly figures on a page."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from explorer.charts.style import Panels

_CONFIG = {"displayModeBar": False}


def chart(shown: go.Figure | Panels, key: str | None = None) -> None:
    """`app/narrow.css` wraps the columns of several panels. Equal charts each need a `key`."""
    if not isinstance(shown, Panels):
        st.plotly_chart(shown, config=_CONFIG, key=key)
        return
    widths = [3] * len(shown.figures) + [2] * bool(shown.key)
    columns = st.columns(widths, vertical_alignment="center")
    for column, figure in zip(columns, shown.figures, strict=False):
        column.plotly_chart(figure, config=_CONFIG)
    if shown.key:
        lines = (f'<li style="--colour: {colour}">{name}</li>' for colour, name in shown.key)
        columns[-1].html(f'<ol class="key">{"".join(lines)}</ol>')


def on_click(figure: go.Figure, name: str, action: Callable[[Any], object]) -> None:
    """`action` gets the first item of the clicked point's custom data, before the page is drawn."""
    # A new key after each click forgets the selection, so that the same point works twice.
    key = f"{name}:{st.session_state.get('clicks', 0)}"

    def clicked() -> None:
        for point in st.session_state[key]["selection"]["points"][:1]:
            st.session_state.clicks = st.session_state.get("clicks", 0) + 1
            action(point["customdata"][0])

    st.plotly_chart(figure, key=key, on_select=clicked, selection_mode="points", config=_CONFIG)


def clicked_point(figure: go.Figure, name: str) -> Any:
    """The same, for what cannot be done in a callback; None unless it was just clicked."""
    on_click(figure, name, lambda value: st.session_state.update({f"clicked:{name}": value}))
    return st.session_state.pop(f"clicked:{name}", None)
