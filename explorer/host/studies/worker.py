"""The process that runs one study.

In the server's own process, the times per row would count every page that is drawn meanwhile.
"""

import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic
from typing import IO

from core.data.dataset import Dataset
from core.errors import InputError
from core.progress import Progress
from core.sources.resources import Resources
from core.study.folder import Folder
from core.study.runner import run_plan
from explorer.host.studies.request import COMMAND, Request
from explorer.host.studies.status import Status

POLL_SECONDS = 0.1
REPORT_SECONDS = 0.5


def packed(request: Request, datasets: Sequence[Dataset], workspace: Resources) -> bytes:
    """All that the process needs, as it is now: a later change to a file cannot reach it."""
    return pickle.dumps((request, datasets, workspace.plugins, workspace.models))


def run(folder: Folder, job: bytes, stopped: Callable[[], bool]) -> None:
    """Returns once the process has ended, and leaves how it ended in the folder's status."""
    Status("running").save(folder)
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, folder.path],
        stdin=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for the server, and would read as a failure
    )
    assert process.stdin is not None
    with suppress(OSError), process.stdin as pipe:  # one that dies at once reads nothing
        pickle.dump(job, pipe)
        pipe.flush()
        while process.poll() is None and not stopped():
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_SECONDS)
    _kill(process.pid)
    code = process.wait()
    if Status.of(folder).active and not stopped():
        why = f"Its process ended with code {code}. It may have run out of memory."
        Status("failed", why).save(folder)


def _kill(pid: int) -> None:
    """Ends the process and, except on Windows, any that a plug-in's model has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def _end_with(pipe: IO[bytes]) -> None:
    """Ends this process when the pipe closes, which it does however the server ends."""
    os.read(pipe.fileno(), 1)
    _kill(os.getpid())


def _reporter(folder: Folder) -> Progress:
    last = -math.inf

    def report(share: float, doing: str) -> None:
        nonlocal last
        if monotonic() - last > REPORT_SECONDS:
            last = monotonic()
            Status("running", doing, float(share)).save(folder)

    return report


def _main(folder: Folder, pipe: IO[bytes]) -> None:
    try:
        job = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):  # the server ended before it had sent all
        return
    threading.Thread(target=_end_with, args=(pipe,), daemon=True).start()
    try:
        request, datasets, plugins, models = pickle.loads(job)
        plan = request.plan(datasets, Resources(plugins, models=models))
        run_plan(plan, folder, COMMAND, progress=_reporter(folder))
        Status("finished").save(folder)
    except InputError as error:
        Status("failed", str(error)).save(folder)
    except Exception as error:
        traceback.print_exc()
        Status("failed", f"{type(error).__name__}: {error}"[:500]).save(folder)


if __name__ == "__main__":
    _main(Folder(sys.argv[1]), sys.stdin.buffer)
