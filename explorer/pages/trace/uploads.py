"""The uploaded trace. It outlasts a change of page, which Streamlit's own widget does not."""

from dataclasses import dataclass

import streamlit as st

from explorer.widgets.session import session, widget_value
from explorer.widgets.text import plain

_UPLOADER = "upload:trace"


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass
class _Kept:
    upload: Upload | None = None


def kept_trace(megabytes: int) -> Upload | None:
    """The uploader until there is a file; then one line, with a way to close it."""
    kept = session().own(_Kept)

    def keep() -> None:
        if file := widget_value(_UPLOADER):
            kept.upload = Upload(file.name, file.getvalue())

    def close() -> None:
        kept.upload = None

    if kept.upload is None:
        st.file_uploader(
            "Open a trace", ["json"], key=_UPLOADER, on_change=keep, max_upload_size=megabytes
        )
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(kept.upload.name)}**")
            st.button("Open another", on_click=close)
    return kept.upload
