"""Every use of Streamlit and Starlette that goes beyond their public interfaces.

A lint rule bans these imports elsewhere, and `tests/explorer/test_internals.py` tries each use.
Run those tests before raising the upper bounds in `pyproject.toml`.
"""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from click import Abort
from starlette.formparsers import MultiPartParser
from streamlit import config, runtime
from streamlit.components.v2.bidi_component import serialization
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx
from streamlit.web import cli


def run_streamlit(arguments: list[str]) -> None:
    """Run the `streamlit` command in this process, until it ends or is interrupted.

    `python -m streamlit` would report Ctrl+C as a failure, and read the user's files again.
    """
    with suppress(Abort):
        cli.main(arguments, prog_name="streamlit", standalone_mode=False)


def limit_uploads(megabytes: int) -> None:
    """Make the running server refuse larger files. `st.set_option` refuses to set this option."""
    config.set_option("server.maxUploadSize", megabytes)


def receive_in_memory() -> None:
    """Keep uploads off the disk. Starlette would write each one over 1 MB to a temporary file."""
    MultiPartParser.spool_max_size = 0  # no limit


def send_no_tables_to_components() -> None:
    """Streamlit would load pandas to ask if a dict in a component's data is a table. None is."""
    serialization.is_dataframe_like = lambda obj: False  # type: ignore[attr-defined]


def is_serving() -> bool:
    """Whether Streamlit's server runs in this process."""
    return runtime.exists()


def is_in_visit() -> bool:
    """Whether this thread works for one visitor, whose session it can then reach."""
    return get_script_run_ctx(suppress_warning=True) is not None


def download_holder() -> Callable[[bytes, str, str], None]:
    """A function that keeps a download available for this visit. Any thread may call it.

    Streamlit deletes a file made on demand after two more runs of any page. The watch on plug-ins
    runs every second, so the file could be gone before the browser has fetched it.
    """
    visit = get_script_run_ctx()

    def hold(content: bytes, mime: str, name: str) -> None:
        def add() -> None:
            runtime.get_instance().media_file_mgr.add(
                content, mime, coordinates="download", file_name=name, is_for_static_download=True
            )

        # Streamlit tells the visit from the calling thread, so a new thread is given this visit.
        thread = Thread(target=add)
        add_script_run_ctx(thread, visit)
        thread.start()
        thread.join()

    return hold
