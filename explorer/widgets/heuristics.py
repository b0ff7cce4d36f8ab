"""The lab's choice of heuristic: a formula, a function of the file, or a tempting mistake."""

import streamlit as st

from core import catalogue as registry
from core.heuristics.formula import VOCABULARY
from core.heuristics.gallery import GALLERY, Mistake
from core.plugins import LAUNCHED, NamedFunction
from core.search.heuristic import Heuristic
from explorer.view import View
from explorer.widgets import state
from explorer.widgets.text import plain

FORMULA = f"{registry.OWN_FORMULA.key}:"
WATCH_SECONDS = 1


def functions(chosen: str) -> list[str]:
    """The file's functions as methods; and the chosen one, even if it is gone for the moment."""
    names = registry.functions()
    gone = registry.split_name(chosen)[0] is registry.OWN_FUNCTION and chosen not in names
    return [*names, chosen] if gone else names


def heuristic_controls(heuristic: Heuristic, field: str, label: str) -> None:
    """Choosing a heuristic chooses A* with it as the view's `field`, on every page."""
    chosen = f"astar:{heuristic.name}" if isinstance(heuristic, NamedFunction) else FORMULA
    if options := functions(chosen):
        st.selectbox(
            label,
            [FORMULA, *options],
            format_func=lambda name: name.rpartition(":")[2] or "A formula",
            width=190,
            **state.bound(
                f"{field}:kind",
                chosen,
                lambda name: state.change(
                    **{field: state.last_of(registry.OWN_FORMULA) if name == FORMULA else name}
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


def watch_file() -> None:
    """Draw the page again whenever the heuristics file is saved."""
    if LAUNCHED.path is not None:
        with st.container(key="unseen"):
            _watch(LAUNCHED.refresh())


@st.fragment(run_every=WATCH_SECONDS)
def _watch(version: int) -> None:
    if LAUNCHED.refresh() != version:
        st.rerun()
