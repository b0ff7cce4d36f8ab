"""Work that ends on time, even if it is caught in a user's endless loop or in the solver."""

import threading
import time
from collections.abc import Callable

from core.progress import Progress

PAUSE = 0.1  # seconds between two reports of progress, and between two tries to stop the work
TRIES = 3


class Stopped(BaseException):
    """Raised within the work when it has to end. A user's `except Exception` does not catch it."""


def run_until(
    deadline: float,
    work: Callable[[Progress], None],
    progress: Progress,
    interrupt: Callable[[], None],
) -> None:
    """Do the work, and stop it if `time.monotonic()` reaches the deadline.

    The work gets a thread of its own. `progress` is called from the caller's thread, as Streamlit
    needs, and an exception from it ends the work. `interrupt` ends what Python itself cannot.
    """
    errors: list[BaseException] = []
    latest = (0.0, "Starting")
    stopping = False

    def report(share: float, doing: str) -> None:
        nonlocal latest
        latest = (share, doing)
        if stopping:
            raise Stopped

    def run() -> None:
        try:
            work(report)
        except Stopped:
            pass
        except BaseException as error:
            errors.append(error)

    progress(*latest)
    thread = threading.Thread(target=run, name="proof", daemon=True)
    thread.start()
    try:
        while thread.is_alive() and time.monotonic() < deadline:
            thread.join(PAUSE)
            progress(*latest)
    finally:
        stopping = True
        _stop(thread, interrupt)
    if errors:
        raise errors[0]


def _stop(thread: threading.Thread, interrupt: Callable[[], None]) -> None:
    """A thread that outlasts this is left to itself, as it may be asleep in a user's code."""
    import ctypes

    for _ in range(TRIES):
        if not thread.is_alive():
            return
        interrupt()
        thread.join(PAUSE)
        if thread.is_alive():
            # Python's own means to raise an exception in another thread.
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Stopped))
