"""The player on a page."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from core.admissibility.user_file import LAUNCHED
from core.errors import InputError
from core.progress import Progress
from core.study.problem import Problem
from core.tree import Prefix, unspell
from explorer.drawing.geometry import Json
from explorer.player import assets
from explorer.view import View
from explorer.widgets import state
from explorer.widgets.cache import fitted, remembered
from explorer.widgets.text import warn


@cache
def _assets() -> tuple[str, str]:
    return assets.script("streamlit.js"), assets.style()


def player(page: str, view: View, draw: Callable[[Problem, Progress], Json]) -> Problem:
    """Fit, draw and play. If the search is refused, the page ends with the reason."""
    state.publish()
    asked = _asked(view)
    key = page, view, focus(view), LAUNCHED.version
    try:
        problem = fitted(view.setup)
        scene = remembered(key, lambda progress: json.dumps(draw(problem, progress)))
    except InputError as error:
        warn(str(error))
        st.stop()
    script, style = _assets()
    st.components.v2.component("player", js=script, css=style)(
        key="player",
        data={
            "id": repr(key),
            "scene": scene,
            "step": asked.get("step", state.opening_step()),
            "node": asked.get("node"),
            "calls": st.session_state.get("calls", 0),
        },
        on_ask_change=_answer_player,
    )
    return problem


def show_node(node: str) -> None:
    """Have the player draw and open a node, given as `spell` writes it."""
    st.session_state.asked = state.current(), {"node": node}
    scroll_to_player()


def scroll_to_player() -> None:
    st.session_state.calls = st.session_state.get("calls", 0) + 1


def focus(view: View) -> Prefix | None:
    node = _asked(view).get("node")
    return None if node is None else unspell(node)


def _asked(view: View) -> dict[str, Any]:
    """What was asked for while this very view was on screen."""
    of, asked = st.session_state.get("asked", (None, {}))
    return asked if of == view else {}


def _answer_player() -> None:
    """It asks for a node whose best path its scene lacks."""
    match st.session_state.player.get("ask"):
        case {"node": str(node), "step": int(step)}:
            st.session_state.asked = state.current(), {"node": node, "step": step}
