"""The settings that are rarely changed, folded away in a menu."""

import streamlit as st

from core.data.random_tree import MAX_SEED
from core.problems.protocols import PROTOCOLS
from explorer.view import View
from explorer.widgets import state
from explorer.widgets.text import plain

ORDERS = {
    "given": "As given",
    "random": "Random order",
    "easiest": "Easiest first",
    "dependence": "By dependence",
    "search": "Searched order",
}
STRUCTURES = {
    "full": "Full chain",
    "none": "Binary relevance",
    **{
        f"{kind}:{by}": f"{kind.capitalize()}, {by}"
        for kind in ("tree", "graph")
        for by in ("marginal", "conditional", "random")
    },
}
_TYPED = {
    "order": "columns from 0, as in 2,0,1",
    "structure": "edges from parent to child, as in 0-1,0-2",
}
_FOLDING = {"In deep trees": None, "Always": True, "Never": False}


def design_titles(view: View, field: str) -> dict[str, str]:
    """The choices for the chain's `order` or its `structure`, with any that was typed."""
    titles, value = {"order": ORDERS, "structure": STRUCTURES}[field], getattr(view, field)
    return titles | {value: titles.get(value, value)}


def design_control(view: View, field: str) -> None:
    titles, value = design_titles(view, field), getattr(view, field)
    st.selectbox(
        field.capitalize(),
        list(titles),
        format_func=lambda name: titles.get(name, name),
        accept_new_options=True,
        help=f"Or type your own: {_TYPED[field]}.",
        width=200,
        **state.bound(field, value, lambda new: state.change(**{field: new.replace(" ", "")})),
    )


def unusual_design(order: str, structure: str) -> list[str]:
    """In words, how a chain differs from the full one in the given order."""
    words = [ORDERS.get(order, "own order")] * (order != View.order)
    return words + [STRUCTURES.get(structure, "own structure")] * (structure != View.structure)


def rare_controls(view: View, *, design: bool = True) -> None:
    """Without the order and the structure, for a page that shows those itself."""
    # What a link or a study has set here must not go unseen.
    unusual = [f"{view.protocol} protocol"] * (view.protocol != View.protocol)
    unusual += [] if view.fold is None else [f"fold {view.fold}"]
    unusual += unusual_design(view.order, view.structure) * design
    fitted = not view.setup.is_text
    with st.popover(
        plain(", ".join(unusual * fitted).lower()), icon=":material/tune:", help="More settings"
    ):
        if design and fitted:
            with st.container(horizontal=True):
                design_control(view, "order")
                design_control(view, "structure")
        st.number_input(
            "Seed",
            0,
            MAX_SEED,
            help="Decides the split, the noise, the fit and Monte Carlo’s draws.",
            **state.bound("seed", view.seed, lambda seed: state.change(seed=seed, row=None)),
        )
        if fitted:
            _split_controls(view)
        st.segmented_control(
            "Fold runs of forced steps",
            list(_FOLDING),
            required=True,
            help="Where the search only ever takes one way down, a single edge stands for the run.",
            **state.bound(
                "compact",
                next(title for title, fold in _FOLDING.items() if fold is view.compact),
                lambda title: state.change(compact=_FOLDING[title]),
            ),
        )


def _split_controls(view: View) -> None:
    st.segmented_control(
        "Protocol",
        list(PROTOCOLS),
        required=True,
        help="The paper’s leaves features unscaled and tunes each link, which is slow.",
        **state.bound(
            "protocol", view.protocol, lambda p: state.change(protocol=p, fold=None, row=None)
        ),
    )
    st.selectbox(
        "Held out",
        range(-1, PROTOCOLS[view.protocol].folds),
        format_func=lambda fold: "a fifth of the rows" if fold < 0 else f"fold {fold} of a study",
        **state.bound(
            "fold",
            -1 if view.fold is None else view.fold,
            lambda fold: state.change(fold=None if fold < 0 else fold, row=None),
        ),
    )
