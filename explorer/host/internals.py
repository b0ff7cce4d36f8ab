"""What the app needs of Streamlit beyond its public interface."""

from collections.abc import Callable
from threading import Thread

from starlette.formparsers import MultiPartParser
from streamlit import config, runtime
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx


def limit_uploads(megabytes: int) -> None:
    """Has the running server refuse larger files, from all visitors."""
    config.set_option("server.maxUploadSize", megabytes)


def receive_in_memory() -> None:
    """The server would otherwise pass each upload of over 1 MB through a temporary file."""
    MultiPartParser.spool_max_size = 0  # no limit


def download_holder() -> Callable[[bytes, str, str], None]:
    """Lets any thread tie a file's content, type and name to this visit, which then keeps it.

    Streamlit deletes any other download after two more runs of any page. The watch on a plug-in
    can reach those before the browser has fetched it.
    """
    visit = get_script_run_ctx()

    def hold(content: bytes, mime: str, name: str) -> None:
        add = runtime.get_instance().media_file_mgr.add
        holder = Thread(target=add, args=(content, mime, "download", name, True))
        add_script_run_ctx(holder, visit).start()
        holder.join()

    return hold
