"""Uploads that outlast a change of page, which Streamlit's own widget does not."""

from dataclasses import dataclass

import streamlit as st

from explorer.widgets.text import plain


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


def kept_upload(key: str, label: str, types: list[str], megabytes: int) -> Upload | None:
    """The uploader until there is a file; then one line, with a way to close it."""
    kept: Upload | None = st.session_state.get(f"kept:{key}")

    def keep() -> None:
        if file := st.session_state[f"upload:{key}"]:
            st.session_state[f"kept:{key}"] = Upload(file.name, file.getvalue())

    if kept is None:
        st.file_uploader(
            label, types, key=f"upload:{key}", on_change=keep, max_upload_size=megabytes
        )
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(kept.name)}**")
            st.button("Open another", on_click=st.session_state.pop, args=(f"kept:{key}",))
    return kept
