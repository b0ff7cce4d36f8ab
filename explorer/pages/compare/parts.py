"""The parts below Compare's player, of which the visitor chooses one."""

import streamlit as st

from core.sources.kinds.data_set import DataSource
from explorer.searches import PageSearch
from explorer.widgets import timings
from explorer.widgets.binding import bound
from explorer.widgets.changes import change
from explorer.widgets.fits import fitted
from explorer.widgets.parts import part_below
from explorer.widgets.rules import say_rules_are_ignored
from explorer.widgets.workspace import limits

DEPTHS = "Looking further ahead"
MANY_ROWS = "All methods, many rows"
ROW_COUNTS = (5, 20, 50, 200)
NOISE_LEVELS = (0.0, 0.05, 0.1, 0.15, 0.2, 0.26)  # the paper's range


def show_parts(shown: PageSearch) -> None:
    if not (shown.tree.outline.running_text or shown.tree.outline.graph):
        if part_below("compare", {"depths": DEPTHS, "rows": MANY_ROWS}) == DEPTHS:
            timings.depth_sweep(shown)
        else:
            _many_rows(shown)
    elif shown.view.source.worth_timing:
        timings.all_methods_on_row(shown)


def _many_rows(shown: PageSearch) -> None:
    view = shown.view
    problem = fitted(view.source)  # the chain for held-out rows, even if the row shown is new
    count: int | None = 1
    if len(problem.held_out) == 1:
        st.write("A worked tree has one row. Pick rain or yeast to see many, and to add noise.")
    else:
        st.write(
            "The paper’s main claim: the noisier the labels, the more nodes a look ahead saves, "
            "until it saves time too. Raise the noise to test it: each level that you try is added "
            "to a chart."
        )
        with st.container(horizontal=True, gap="large"):
            count = st.segmented_control(
                "Rows", limits().row_counts(ROW_COUNTS), default=20, required=True
            )
            source = view.source
            if isinstance(source, DataSource) and not source.saved:
                st.segmented_control(
                    "Noise",
                    sorted({*NOISE_LEVELS, source.noise}),
                    format_func=lambda noise: f"{noise * 100:g}%",
                    required=True,
                    **bound("noise-preset", source.noise, lambda new: change(noise=new)),
                )
    say_rules_are_ignored(view)
    timings.all_methods_on_rows(problem, view, count or 1)
