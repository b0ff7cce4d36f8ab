"""The lab's choice of heuristic: a formula, a plug-in's function, or a tempting mistake."""

import dataclasses
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import streamlit as st

from core.catalogue import OWN_FORMULA
from core.errors import InputError
from core.heuristics.formula import Formula
from core.heuristics.gallery import GALLERY, Mistake
from core.searching.heuristic import Heuristic
from explorer.view import View
from explorer.widgets.binding import bound
from explorer.widgets.changes import change, current_view, last_of
from explorer.widgets.session import session
from explorer.widgets.text import plain
from explorer.widgets.workspace import catalogue, workspace

FORMULA = f"{OWN_FORMULA.key}:"
_FORMULA_HELP = """h estimates the best product of edges below a node. Press Enter to audit it.

- `h_nl(d)`: the best path over the next d levels
- `h_l(d)`: the largest edge on each of the next d levels, multiplied
- `h_flip(d)`: greedy’s path, and up to d departures from it
- `h_box`: the most that each later model can give, multiplied
- `h_auto`: whichever of those two suits
- `h_star`: the true best product
- `greedy`: the product along greedy’s way down
- `g`: the node’s own probability
- `level`, `remaining`: how many labels are decided, and how many are not
- numbers, `+ - * / **`, `min`, `max`, and `a if level < 2 else b`
"""
_GRAPH_HELP = """h estimates the best way from a node to a goal. Press Enter to audit it.

- `given`: the graph’s own table of h
- `h_star`: the true best way
- `h_nl(d)`: the best way over the next d moves
- `g`: the way so far
- `level`: the number of moves so far
- numbers, `+ - * / **`, `min`, `max`, and `a if level < 2 else b`
"""


class Draft(NamedTuple):
    """A formula with an error. It stays in its box while the view keeps its last good method."""

    text: str
    notice: str
    method_in_use: str


@dataclass
class _Drafts:
    by_field: dict[str, Draft] = dataclasses.field(default_factory=dict)


def _drafts() -> dict[str, Draft]:
    return session().own(_Drafts).by_field


def heuristic_controls(heuristic: Heuristic, field: str, label: str) -> None:
    """Choosing a heuristic chooses A* with it as the view's `field`, on every page."""
    chosen = f"astar:{heuristic.name}" if heuristic.formula is None else FORMULA
    options = [f"astar:function:{name}" for name in workspace().plugins.functions]

    def choose(name: str) -> None:
        change(**{field: last_of(OWN_FORMULA) if name == FORMULA else name})

    if options:
        st.selectbox(
            label,
            list(dict.fromkeys([FORMULA, *options, chosen])),
            format_func=lambda name: name.rpartition(":")[2] or "A formula",
            help="It estimates the best product below a node: a formula, or a plug-in’s function.",
            width=190,
            **bound(f"{field}:kind", chosen, choose),
        )
    if heuristic.formula is not None:
        draft = mistyped(field)
        typed = draft.text if draft else heuristic.formula
        if field == "method":
            label = "Formula for h"
        elif options:
            label = "Its formula"
        st.text_input(
            label,
            help=_GRAPH_HELP if current_view().source.has_table(workspace()) else _FORMULA_HELP,
            **bound(f"{field}:formula", typed, partial(_formula_typed, field)),
        )


def mistyped(field: str) -> Draft | None:
    """The formula with an error in this field, if any. Choosing another heuristic discards it."""
    draft = _drafts().get(field)
    if draft and draft.method_in_use != getattr(current_view(), field):
        del _drafts()[field]
        return None
    return draft


def _formula_typed(field: str, text: str) -> None:
    _drafts().pop(field, None)
    try:
        Formula(text)
    except InputError as error:
        view = current_view()
        in_use = title_of(view.heuristic(catalogue(), field))
        notice = f"{error} Until it is mended, {in_use} is used."
        _drafts()[field] = Draft(text, notice, getattr(view, field))
    else:
        change(**{field: FORMULA + text})


def title_of(heuristic: Heuristic) -> str:
    """The heuristic as its control shows it."""
    return heuristic.title if heuristic.formula is None else f"h = {heuristic.formula}"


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
                    case = View.of(**mistake.case)
                    _open(mistake, data=case.data, source=case.source, row=case.row, edit=case.edit)
                if st.button("Try it on this tree", key=f"here:{mistake.formula}"):
                    _open(mistake)


def _open(mistake: Mistake, **case: object) -> None:
    _drafts().pop("method", None)
    change(**case, method=FORMULA + mistake.formula)
    st.rerun()
