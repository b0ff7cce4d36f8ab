"""The Streamlit entry script."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import streamlit as st

from core.errors import Quoting
from explorer.app.menu import menu
from explorer.cli.workspace import app_workspace
from explorer.host import internals
from explorer.host.limits import PUBLIC, PUBLIC_VARIABLE, is_public
from explorer.host.visitors import Visitor
from explorer.host.workspace import Workspace
from explorer.widgets.address import arrive
from explorer.widgets.head_start import note_start_of_run
from explorer.widgets.loading import load_libraries
from explorer.widgets.opening import stored_row
from explorer.widgets.session import begin, has_begun, session
from explorer.widgets.text import explained
from explorer.widgets.workspace import watch_plugins, workspace

HERE = Path(__file__).parent
LAUNCH = HERE / "launch.py"


def main(script: str) -> None:
    st.set_page_config(page_title="PCC Explorer", page_icon=HERE / "icon.svg", layout="wide")
    st.logo(HERE / "logo.svg", size="large")
    st.html(HERE / "page.css")
    st.html(HERE / "narrow.css")
    Quoting.is_allowed = _reader_sees_source
    if not has_begun():
        begin(_visitors_workspace(script))
    note_start_of_run()
    page = menu()
    watch_plugins()
    is_first_page = session().position.page is None
    arrive(page.url_path)
    at_bare_address = not page.url_path and not st.query_params
    if is_first_page and at_bare_address and workspace().study is not None:
        st.switch_page(session().pages["/experiments"])
    if stored_row() is None:
        load_libraries()
    with explained():  # on a public host, any slow part of a page may be refused
        page.run()


def host_is_public() -> bool:
    """Streamlit copies its secrets to the environment, but not booleans, so that is done here."""
    with suppress(FileNotFoundError):  # there are no secrets
        if st.secrets.get(PUBLIC_VARIABLE) is True:
            os.environ[PUBLIC_VARIABLE] = "1"
    return is_public()


def _visitors_workspace(script: str) -> Workspace:
    """The part of the workspace that this visitor may use."""
    started = Path(sys.argv[0]).resolve()
    invited = started == LAUNCH.resolve()
    # Under a test runner or another host program, the command line is not meant for this app.
    argv = sys.argv[1:] if invited or started == Path(script).resolve() else []
    headers = {name.lower(): value for name, value in st.context.headers.items()}
    visitor = Visitor(headers, st.context.cookies.to_dict(), st.context.ip_address)
    if host_is_public() or not visitor.is_local:
        _hide_tracebacks()  # before anything can fail
    granted = visitor.workspace(app_workspace(tuple(argv)), invited=invited)
    if not granted.shows_paths:
        _hide_tracebacks()
    internals.receive_in_memory()
    internals.send_no_tables_to_components()
    if is_public():  # here, and not by the command's flags, so that `streamlit run` has it too
        internals.limit_uploads(PUBLIC.upload_megabytes)
    return granted


def _reader_sees_source() -> bool:
    """On the server, work that belongs to no known visitor may be a guest's."""
    if internals.is_in_visit():
        return has_begun() and workspace().shows_source
    return not internals.is_serving()


def _hide_tracebacks() -> None:
    """Tracebacks show the server's paths. This affects all visitors; the log still has them."""
    st.set_option("client.showErrorDetails", "none")


if __name__ == "__main__":
    main(__file__)
