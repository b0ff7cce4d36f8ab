"""A data set in figures and charts."""

import pandas as pd
import streamlit as st

from core.data.dataset import Dataset
from core.data.summary import Summary
from explorer.charts import data as data_plots
from explorer.data_notes import all_notes, counting_as_on
from explorer.pages.data.upload import show_notes
from explorer.widgets import library
from explorer.widgets.cache import remembered
from explorer.widgets.charts import chart
from explorer.widgets.text import plain, table


def summarised(name: str) -> tuple[Dataset, Summary]:
    data = library.dataset(name)
    return data, remembered(("summary", name), lambda progress: Summary.of(data), "large")


def data_figures(name: str) -> None:
    data, summary = summarised(name)
    st.subheader("The data", anchor=False)
    figures = {
        "Rows": f"{len(data.Y):,}",
        "Features": f"{len(data.features):,}",
        "Labels": f"{len(data.label_names):,}",
        "Cardinality (labels on per row)": f"{summary.cardinality:.3f}",
        "Distinct label sets": f"{summary.label_sets:,}",
        "Missing features": f"{summary.missing_features:,}",
    }
    table(pd.DataFrame([figures]))
    if any(str(value) != "1" for value in data.on_values.values()):
        st.caption(plain(f"What counts as on: {counting_as_on(data)}."))
    show_notes(all_notes(data))


def data_charts(name: str) -> None:
    data, summary = summarised(name)
    if not summary.on.any():
        st.write("No label is on in any row, so there is nothing to chart.")
        return
    charts = {
        "How often each label is on": data_plots.frequencies,
        "How often two are on together": data_plots.co_occurrence,
    }
    columns = st.columns([2, 3], gap="large")
    for column, (title, figure) in zip(columns, charts.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            chart(figure(summary, data.label_names))
    if len(data.label_names) > data_plots.LABELS_SHOWN:
        st.caption(f"Shown are the {data_plots.LABELS_SHOWN} commonest labels.")
    if len(data.pairs) < len(data.label_names):
        st.caption(
            "A label with more than two values counts as on wherever it is not at its commonest."
        )
