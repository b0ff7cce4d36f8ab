"""A button for a file that is made only when it is asked for."""

import mimetypes
from collections.abc import Callable
from typing import Any

import streamlit as st

from explorer.host.internals import download_holder


def download_button(label: str, write: Callable[[], str | bytes], name: str, **look: Any) -> None:
    hold = download_holder()
    mime = look.pop("mime", None) or mimetypes.guess_type(name)[0] or "application/octet-stream"

    def make_file() -> bytes:
        content = write()
        if isinstance(content, str):
            content = content.encode()
        hold(content, mime, name)
        return content

    st.download_button(label, make_file, name, mime, on_click="ignore", **look)
