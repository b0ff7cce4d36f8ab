"""The lab's choice of heuristic: a formula, a plug-in's function, or a tempting mistake."""

import streamlit as st

from core.catalogue import OWN_FORMULA
from core.heuristics.formula import VOCABULARY
from core.heuristics.gallery import GALLERY, Mistake
from core.search.heuristic import Heuristic
from explorer.view import View
from explorer.widgets import state
from explorer.widgets.text import plain
from explorer.widgets.workspace import workspace

FORMULA = f"{OWN_FORMULA.key}:"


def heuristic_controls(heuristic: Heuristic, field: str, label: str) -> None:
    """Choosing a heuristic chooses A* with it as the view's `field`, on every page."""
    chosen = f"astar:{heuristic.name}" if heuristic.formula is None else FORMULA
    if options := [f"astar:function:{name}" for name in workspace().plugins.functions]:
        st.selectbox(
            label,
            list(dict.fromkeys([FORMULA, *options, chosen])),
            format_func=lambda name: name.rpartition(":")[2] or "A formula",
            width=190,
            **state.bound(
                f"{field}:kind",
                chosen,
                lambda name: state.change(
                    **{field: state.last_of(OWN_FORMULA) if name == FORMULA else name}
                ),
            ),
        )
    if heuristic.formula is not None:
        typed = (state.refused(field) or FORMULA + heuristic.formula).removeprefix(FORMULA)
        st.text_input(
            "Formula for h" if field == "method" else "Its formula" if options else label,
            help=plain(f"It may use {VOCABULARY}. Press Enter to audit it."),
            **state.bound(
                f"{field}:formula", typed, lambda text: state.change(**{field: FORMULA + text})
            ),
        )


def gallery_button() -> None:
    if st.button("Mistakes", icon=":material/bug_report:", help="Tempting heuristics that fail"):
        _gallery()


@st.dialog("Tempting mistakes", width="medium")
def _gallery() -> None:
    for mistake in GALLERY:
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"**{plain(mistake.title)}** `{mistake.formula}`  \n{plain(mistake.why)}")
            with st.container(horizontal=True):
                if st.button("See it fail", key=f"case:{mistake.formula}", type="primary"):
                    _open(mistake, View(**mistake.case))
                if st.button("Try it on this tree", key=f"here:{mistake.formula}"):
                    _open(mistake, state.current())


def _open(mistake: Mistake, view: View) -> None:
    state.change(**vars(view.setup), row=view.row, method=FORMULA + mistake.formula)
    st.rerun()
