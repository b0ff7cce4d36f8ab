"""The address bar, which always spells what is on screen."""

import streamlit as st

from explorer.player import assets

_PLAYERS = ("step", "slide")


def read() -> dict[str, str]:
    """Less the step or the slide, which the player adds without the server."""
    return {key: value for key, value in st.query_params.items() if key not in _PLAYERS}


def write(query: dict[str, str], *, new_entry: bool) -> None:
    """Only a `new_entry` of the browser's history can be undone with Back."""
    if new_entry:
        st.query_params.from_dict(query)
    # With the old address in its data, the component runs again when only that has changed.
    data = {"query": query, "was": st.query_params.to_dict()}
    with st.container(key="unseen-address"):
        st.components.v2.component("address", js=assets.script("address"))(key="address", data=data)
