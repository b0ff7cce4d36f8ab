"""The settings that are rarely changed, folded away in a menu."""

import streamlit as st

from core.catalogue import DEPTH
from core.data.random_tree import MAX_SEED
from core.fitting.protocols import PROTOCOLS
from core.predicting.saved_chain import SAVED_BASE
from core.searching.trace import MAX_D
from core.sources.problem import MAX_NOISE
from explorer.scene.notation import shortened
from explorer.view import View
from explorer.widgets.binding import bound, popover
from explorer.widgets.changes import change
from explorer.widgets.text import plain
from explorer.widgets.workspace import workspace

WIDTH = 200
BASE_HELP = "The kind of classifier that predicts each label."
NOISE_HELP = "Before the split, each label cell is changed with this probability."
DESIGN_HELP = {
    "order": "The order in which the chain decides the labels.",
    "structure": "Which of the earlier labels each label’s classifier sees.",
}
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
        help=f"{DESIGN_HELP[field]} Or type your own: {_TYPED[field]}.",
        width=WIDTH,
        **bound(field, value, lambda new: change(**{field: new.replace(" ", "")})),
    )


def unusual_design(order: str, structure: str) -> list[str]:
    """In words, how a chain differs from the full one in the given order."""
    words = [ORDERS.get(order, "own order")] * (order != View.order)
    return words + [STRUCTURES.get(structure, "own structure")] * (structure != View.structure)


def settings_menu(view: View, *, depth: bool = False, design: bool = True) -> None:
    """With `depth`, it offers the d of the nodes' bounds, for a method that has no d of its own.

    Without `design`, it leaves the order and the structure to the page.
    """
    # The button names what is not as usual, so that a link's settings cannot go unseen.
    unusual = ", ".join(_unusual(view, design)) if view.setup.has_rows else ""
    title = f"Settings: {plain(unusual)}" if unusual else "Settings"
    with popover(title, icon=":material/tune:", key="settings-menu"):
        if view.setup.has_rows:
            with st.container(horizontal=True):
                _model_controls(view)
            if design:
                with st.container(horizontal=True):
                    design_control(view, "order")
                    design_control(view, "structure")
            with st.container(horizontal=True):
                _split_controls(view)
        with st.container(horizontal=True):
            st.number_input(
                "Seed",
                0,
                MAX_SEED,
                help="Decides the split, the noise, the fit and Monte Carlo’s draws.",
                width=WIDTH,
                **bound("seed", view.seed, lambda seed: change(seed=seed)),
            )
            if depth:
                st.number_input(
                    "Depth d of the bounds shown",
                    0,
                    MAX_D,
                    help=DEPTH.help,
                    width=WIDTH,
                    **bound("d", view.d, lambda d: change(d=d)),
                )
        st.segmented_control(
            "Fold runs of forced steps",
            list(_FOLDING),
            required=True,
            help="Where the search only ever takes one way down, a single edge stands for the run.",
            **bound(
                "compact",
                next(title for title, fold in _FOLDING.items() if fold is view.compact),
                lambda title: change(compact=_FOLDING[title]),
            ),
        )


def _unusual(view: View, design: bool) -> list[str]:
    """In words, each setting of the model and its data that is not the default."""
    words = [shortened(_base_titles()[view.base], 24)] if view.base != View.base else []
    if view.noise and view.base != SAVED_BASE:
        words.append(f"{view.noise * 100:g}% noise")
    words += map(str.lower, unusual_design(view.order, view.structure) * design)
    words += [f"{view.protocol} protocol"] * (view.protocol != View.protocol)
    return words + [f"fold {view.fold}"] * (view.fold is not None)


def _base_titles() -> dict[str, str]:
    own = {SAVED_BASE: saved.name} if (saved := workspace().saved) else {}
    return own | {key: base.title for key, base in workspace().bases.items()}


def _model_controls(view: View) -> None:
    bases, saved = _base_titles(), workspace().saved if view.base == SAVED_BASE else None
    st.selectbox(
        "Base model",
        list(bases),
        format_func=bases.__getitem__,
        help=plain(" ".join(saved.warnings)) if saved and saved.warnings else BASE_HELP,
        width=WIDTH,
        **bound("base", view.base, lambda base: change(base=base)),
    )
    percent = round(view.noise * 100, 4)  # 0.07 * 100 is not the 7 that was typed
    st.number_input(
        "Noise %",
        0.0,
        MAX_NOISE * 100,
        step=5.0,
        format="%g",
        help=NOISE_HELP,
        disabled=saved is not None,
        width=WIDTH,
        **bound("noise", percent, lambda new: change(noise=round(new / 100, 6))),
    )


def _split_controls(view: View) -> None:
    st.segmented_control(
        "Protocol",
        list(PROTOCOLS),
        required=True,
        help="The paper’s protocol leaves features unscaled and tunes each link, which is slow.",
        width=WIDTH,
        **bound("protocol", view.protocol, lambda p: change(protocol=p, fold=None)),
    )
    st.selectbox(
        "Held out",
        range(-1, PROTOCOLS[view.protocol].folds),
        format_func=lambda fold: "the usual rows" if fold < 0 else f"fold {fold} of a study",
        help="The rows that the chain is not fitted on: usually a random fifth, and in rain 2015.",
        width=WIDTH,
        **bound(
            "fold",
            -1 if view.fold is None else view.fold,
            lambda fold: change(fold=None if fold < 0 else fold),
        ),
    )
