"""The menu: the pages that everyone uses, and then the others by whom they are for."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from explorer.pages import chains, compare, data, experiments, explore, lab, lessons, trace

# Streamlit marks the current page only inside an open group, so the group's title names it too.
_MARK = """<style>
[data-testid="stTopNav"] > :nth-child({place}) button {{ background: #8a8f9826; }}
[data-testid="stTopNav"] > :nth-child({place}) p::after {{ content: ": {title}"; font-weight: 600 }}
</style>"""


def menu() -> StreamlitPage:
    """Draws it, and gives the page that is chosen."""
    common = [
        st.Page(explore.show, title="Explore", default=True),
        st.Page(compare.show, title="Compare", url_path="compare"),
        st.Page(data.show, title="Data", url_path="data"),
    ]
    groups = {
        "For the classroom": [
            st.Page(lessons.show, title="Lessons", url_path="lessons"),
            st.Page(chains.show, title="Chains", url_path="chains"),
        ],
        "For research": [
            st.Page(lab.show, title="Heuristic lab", url_path="lab"),
            st.Page(experiments.show, title="Experiments", url_path="experiments"),
            st.Page(trace.show, title="Trace", url_path="trace"),
        ],
    }
    sections = {"": common, **groups}
    st.session_state.pages = {page.title: page for pages in sections.values() for page in pages}
    chosen = st.navigation(sections, position="top")
    for place, pages in enumerate(groups.values(), len(common) + 1):
        if chosen in pages:
            st.html(_MARK.format(place=place, title=chosen.title))
    return chosen
