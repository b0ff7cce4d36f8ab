"""The dialog behind the player's Export button."""

from functools import partial

import streamlit as st

from explorer.exports.formats import FORMATS, RUN, STEP, TABLE, Exportable
from explorer.exports.images import MOST_FRAMES
from explorer.widgets.downloads import download_button
from explorer.widgets.workspace import limits

_ABOUT = {
    STEP: "A figure for a paper or a slide.",
    RUN: f"The GIF has up to {MOST_FRAMES} steps. The player works offline, and the trace opens "
    "again under Trace.",
    TABLE: "Step, node, g, h, their combination and the queue, for exercises.",
}

# Streamlit disables a button while its file is made. The focus then falls out of the dialog,
# which hears only the keys that are pressed inside it.
_CLOSE_ON_ESCAPE = """
export default ({ parentElement }) => {
  const dialog = parentElement.closest('[role="dialog"]');
  const hear = (event) => {
    if (event.key === "Escape" && !dialog.contains(event.target)) {
      dialog.querySelector('[aria-label="Close"]').click();
    }
  };
  document.addEventListener("keydown", hear);
  return () => document.removeEventListener("keydown", hear);
};
"""


@st.dialog("Export")
def export_dialog(exportable: Exportable, stem: str, link: str | None) -> None:
    most = limits().gif_steps
    too_long = False
    if limits().public:
        scene = exportable.figure(())
        too_long = scene["partial"] or len(scene["steps"]) > most + 1
    if link is None:
        st.caption("This search comes from your upload, so no link can open it.")
    else:
        st.markdown(f"**A link to step {exportable.step:,}**")
        st.code(link, language=None, wrap_lines=True)
        st.caption("In a notebook, `explorer.tree_from_link(link)` gives this link’s tree.")
    if exportable.hidden:
        st.caption("The pictures leave out the numbers that you switched off under Numbers.")
    for group, about in _ABOUT.items():
        st.markdown(f"**{group}**  \n{about}")
        name = f"{stem}-step-{exportable.step}" if group == STEP else stem
        with st.container(horizontal=True, gap="xsmall"):
            for suffix, kind in FORMATS.items():
                if kind.group != group or (too_long and suffix == ".gif"):
                    continue
                write = partial(kind.write, exportable)
                download_button(kind.title, write, name + suffix, mime=kind.mime)
        if too_long and group == RUN:
            st.caption(f"This public host makes no GIF of a search of more than {most:g} steps.")
    st.components.v2.component("escape", js=_CLOSE_ON_ESCAPE, isolate_styles=False)()
