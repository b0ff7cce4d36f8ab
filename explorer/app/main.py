"""The Streamlit entry script."""

import sys
from pathlib import Path

import streamlit as st
from streamlit import config

from core.problems.hosting import PUBLIC, is_public
from core.problems.workspace import Workspace
from explorer.app.menu import menu
from explorer.cli.workspace import app_workspace
from explorer.widgets import state
from explorer.widgets.text import explained
from explorer.widgets.workspace import watch_plugins, workspace

HERE = Path(__file__).parent


def main(script: str) -> None:
    st.set_page_config(page_title="PCC Explorer", page_icon=HERE / "icon.svg", layout="wide")
    st.logo(HERE / "logo.svg", size="large")
    st.html(HERE / "page.css")
    st.html(HERE / "narrow.css")
    if "workspace" not in st.session_state:
        st.session_state.workspace = _opened(script)
    page = menu()
    watch_plugins()
    first = "page" not in st.session_state
    state.arrive(page.url_path)
    if first and workspace().study is not None and not page.url_path and not st.query_params:
        st.switch_page(st.session_state.pages["Experiments"])
    with explained():  # on a public host, any slow part of a page may be refused
        page.run()


def _opened(script: str) -> Workspace:
    # Under `streamlit run`, the arguments are the script's. Under anything else, they are not.
    own = Path(sys.argv[0]).resolve() == Path(script).resolve()
    address = config.get_option("server.address") or ""  # without one, Streamlit listens on all
    try:
        return app_workspace(tuple(sys.argv[1:] if own else ()), address)
    finally:
        # Here, and not by the command's flags, so that it holds under `streamlit run` too.
        if is_public():
            config.set_option("client.showErrorDetails", "none")
            config.set_option("server.maxUploadSize", PUBLIC.upload_megabytes)


if __name__ == "__main__":
    main(__file__)
