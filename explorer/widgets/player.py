"""The player on a page."""

import json
from collections.abc import Callable
from functools import cache

import streamlit as st

from core.errors import InputError
from core.study.problem import Problem, Progress
from explorer.drawing.geometry import Json
from explorer.player import assets
from explorer.view import View
from explorer.widgets import state
from explorer.widgets.cache import fitted, remembered
from explorer.widgets.text import plain


@cache
def _assets() -> tuple[str, str]:
    return assets.script("streamlit.js"), assets.style()


def player(page: str, view: View, draw: Callable[[Problem, Progress], Json]) -> Problem:
    """Fit, draw and play. If the search is refused, the page ends with the reason."""
    state.publish()
    key = page, view
    try:
        problem = fitted(view.setup)
        scene = remembered(key, lambda progress: json.dumps(draw(problem, progress)))
    except InputError as error:
        st.warning(plain(str(error)), icon=":material/warning:")
        st.stop()
    script, style = _assets()
    component = st.components.v2.component("player", js=script, css=style)
    component(key="player", data={"id": repr(key), "scene": scene, "step": state.opening_step()})
    return problem
