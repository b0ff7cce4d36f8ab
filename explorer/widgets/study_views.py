"""A study's tables and charts."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.registry import as_method
from core.study import tables
from core.study.pieces import digest
from core.study.protocols import PROTOCOLS
from core.study.results import Results
from core.study.tables import EXACT, Figures
from explorer.drawing import study_charts
from explorer.drawing.charts import MEASURES, markup
from explorer.drawing.notation import counted
from explorer.exports import study_tables
from explorer.exports.study_tables import Form
from explorer.widgets import library, state
from explorer.widgets.charts import chart, clicked_point
from explorer.widgets.text import plain, table

_PROPERTIES = {
    "rows": "{:,.0f}",
    "features": "{:,.0f}",
    "labels": "{:,.0f}",
    "cardinality": "{:.2f}",
}
_LOSSES = {"subset_loss": "Subset 0/1 loss, in %", "hamming_loss": "Hamming loss, in %"}


def origin(results: Results) -> None:
    about = results.about
    protocol = about["protocol"]
    st.markdown(f"**The {plain(protocol)} protocol**: {plain(PROTOCOLS[protocol].about)}.")
    st.caption(plain(f"Made by {about['command']}, on {about['machine']}."))
    if results.missing:
        unfinished = counted(results.missing, "piece")
        st.warning(
            f"With {unfinished} not finished, means are over the others. Run again to resume."
        )


def paper_tables(results: Results, base: str, noise: float) -> None:
    protocol = results.about["protocol"]
    st.caption(
        "In brackets: the paper’s figure, where it has one. Its times are of another machine."
    )
    number = {"svm": (2, 3), "logistic": (4, 5)}.get(base) if noise == 0 else None
    for measure, title in _LOSSES.items():
        published = f" (Table {number[0]})" if number and measure == "subset_loss" else ""
        _table(
            title + published, tables.by_method(results, base, measure, noise), "{:.2f}", protocol
        )
    title = "Wilcoxon tests of the exact methods against each other one"
    if (tests := tables.significance(results, base, noise)) is None:
        st.markdown(f"**{title}** need several data sets.")
    else:
        _table(title + (f" (Table {number[1]})" if number else ""), tests, "{:.4f}", protocol)
    for measure, title in MEASURES.items():
        figures = tables.by_method(results, base, measure, noise)
        _table(
            f"{title} per row" + " (Table 6)" * (measure != "evaluations"),
            figures,
            "{:,.2f}" if measure == "ms" else "{:,.1f}",
            protocol,
        )
    cut = tables.by_method(results, base, "out_of_budget", noise)
    if cut.ours.sum(axis=None):
        _table(
            "Timed rows that ran out of budget, counted above as they stood",
            cut,
            "{:,.0f}",
            protocol,
        )
    for (data, model, method), why in results.left_out.items():
        if model == base:
            st.caption(plain(f"On {data}, {as_method(method).title} is left out. {why}"))
    _table("The data sets (Table 1)", tables.properties(results), _PROPERTIES, protocol)


def _table(title: str, figures: Figures, form: Form, protocol: str) -> None:
    files: dict[str, tuple[str, Callable[[], str]]] = {
        "CSV": ("csv", lambda: study_tables.csv(figures, protocol)),
        "LaTeX": ("tex", lambda: study_tables.latex(figures, form, protocol)),
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown(f"**{plain(title)}**", width="content")
        for label, (ending, write) in files.items():
            name = "-".join(title.lower().replace("/", " ").split()[:2]) + f".{ending}"
            st.download_button(
                label,
                write,
                name,
                key=f"{title}:{ending}",
                type="tertiary",
                icon=":material/download:",
                on_click="ignore",
            )
    table(study_tables.shown(figures, form).rename(columns=_heading).reset_index(names=""), markup)


def _heading(name: str) -> str:
    if name == EXACT or name in _PROPERTIES:
        return name.capitalize()
    return as_method(name).title.removeprefix("A* with ").removeprefix("ε-approximate, ")


def noise_figures(means: pd.DataFrame) -> None:
    if means["noise"].nunique() < 2:
        st.write("This study has one level of noise. The paper’s Figures 6 and 7 need several.")
        return
    chart(study_charts.against_noise(means))
    cut = means.groupby("noise")["out_of_budget"].sum()
    counts = ", ".join(f"{n:,} at {float(str(noise)):.0%}" for noise, n in cut.items() if n)
    st.caption(
        "Means per row. Under a hollow marker, searches ran out of budget and count as they stood: "
        f"{counts or 'here, none did'}."
    )


def trade_offs(means: pd.DataFrame) -> None:
    for measure in ("nodes", "subset_loss"):
        chart(study_charts.against_time(means, measure))
    st.caption("Means per row. Under a hollow marker, some searches ran out of budget.")


def rows_spread(results: Results, rows: pd.DataFrame) -> None:
    measure = st.segmented_control(
        "Per row", list(MEASURES), format_func=MEASURES.__getitem__, default="nodes", required=True
    )
    shown = study_charts.shown_rows(rows)
    point = clicked_point(study_charts.spread(shown, measure), "spread")
    st.caption(
        f"Click a point to watch that very search. Shown are {shown['row'].nunique():,} of "
        f"{counted(rows['row'].nunique(), 'timed row')}, the hardest among them."
    )
    if point is not None and point in rows.index:
        line = rows.loc[[point]].to_dict("records")[0]
        settings = {name: line[name] for name in ("base", "noise", "seed", "fold", "row", "method")}
        state.change(
            **results.design,
            data=_source(results, line["dataset"]),
            protocol=results.about["protocol"],
            **settings,
        )
        st.switch_page(st.session_state.pages["Explore"])


def _source(results: Results, name: str) -> str:
    """The data set in the picker that the study was made of."""
    for candidate in library.names():
        if library.title(candidate).startswith(name):
            try:
                if digest(library.dataset(candidate)) == results.about["datasets"][name]["digest"]:
                    return candidate
            except InputError:
                continue
    raise InputError(
        f"The picker does not have this study’s {name}. Start the app with --data as well."
    )
