"""The dialog behind the player's Export button."""

from functools import partial

import streamlit as st

from explorer.exports.formats import FORMATS, RUN, STEP, TABLE, Exportable
from explorer.exports.images import MOST_FRAMES

_ABOUT = {
    STEP: "A figure for a paper or a slide.",
    RUN: f"The GIF has up to {MOST_FRAMES} steps. The player works offline, and the trace opens "
    "again under Trace.",
    TABLE: "Step, node, g, h, their combination and the queue, for exercises.",
}


@st.dialog("Export")
def export_dialog(subject: Exportable, stem: str, link: str | None) -> None:
    if link is None:
        st.caption("This search comes from your upload, so no link can open it.")
    else:
        st.markdown(f"**A link to step {subject.step:,}**")
        st.code(link, language=None, wrap_lines=True)
    for group, about in _ABOUT.items():
        st.markdown(f"**{group}**  \n{about}")
        with st.container(horizontal=True, gap="xsmall"):
            for suffix, kind in FORMATS.items():
                if kind.group == group:
                    st.download_button(
                        kind.title,
                        partial(kind.write, subject),
                        stem + f"-step-{subject.step}" * (group == STEP) + suffix,
                        kind.mime,
                        on_click="ignore",
                    )
