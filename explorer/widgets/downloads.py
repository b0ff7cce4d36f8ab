"""A button for a file that is made only when it is asked for."""

import mimetypes
from collections.abc import Callable
from threading import Thread
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx


def download_button(label: str, write: Callable[[], str | bytes], name: str, **look: Any) -> None:
    visit = get_script_run_ctx()
    mime = look.pop("mime", None) or mimetypes.guess_type(name)[0] or "application/octet-stream"

    def made() -> bytes:
        content = text.encode() if isinstance(text := write(), str) else text
        # Streamlit deletes such a file after two more runs of any page, which the watch on a
        # plug-in can reach before the browser does. A file that the visit holds is kept.
        hold = runtime.get_instance().media_file_mgr.add
        holder = Thread(target=hold, args=(content, mime, "download", name, True))
        add_script_run_ctx(holder, visit).start()
        holder.join()
        return content

    st.download_button(label, made, name, mime, on_click="ignore", **look)
