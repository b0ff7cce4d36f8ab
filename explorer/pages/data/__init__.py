"""Bring a data set, see what its labels are like, and take predictions away."""

import streamlit as st

from core.sources.kinds.data_set import DataSource
from explorer.pages.data import dropped
from explorer.pages.data.predictions import predictions
from explorer.pages.data.summary import data_charts, data_figures
from explorer.pages.data.upload import confirm
from explorer.pages.data.upload_list import upload_list
from explorer.searches import SingleSearch
from explorer.widgets import controls, library
from explorer.widgets.address import publish_view
from explorer.widgets.changes import current_view
from explorer.widgets.session import session
from explorer.widgets.text import explained, or_stop


def show() -> None:
    dropped.uploader()
    view = current_view()
    publish_view()
    with st.container():  # always there, so that what follows keeps its place
        if files := dropped.waiting():
            confirm(files)
            return
        upload_list()

    name = library.trained_on(view.data)
    with controls.toolbar():
        controls.data_picker(view.changed(data=name), width=260)
        if explore := session().pages.get(SingleSearch.path):
            st.page_link(explore, label="Watch a search on it", icon=":material/play_arrow:")
    if not isinstance(view.source, DataSource):
        controls.needs_data()
        return
    above_figures = st.container()  # filled later, once it is clear that the data can be read
    with or_stop(), st.container():
        data_figures(name)
    with above_figures, explained():
        predictions(view, view.source, name)
    data_charts(name)
