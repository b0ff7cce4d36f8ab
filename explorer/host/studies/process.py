"""A function that runs in a process of its own, which ends when the server does.

This file is also that process's program. It imports only the standard library, so that the
process takes its function at once and the server does not wait.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress


class Process:
    def __init__(self, function: Callable[[], None]) -> None:
        message = pickle.dumps(function)
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the server, and would read as a failure
        )
        assert self._popen.stdin is not None
        self._pipe = self._popen.stdin
        with suppress(OSError):  # one that dies at once reads nothing, and has an exit code
            pickle.dump(message, self._pipe)
            self._pipe.flush()

    def exit_code(self) -> int | None:
        """None while it runs."""
        return self._popen.poll()

    def end(self) -> None:
        """Returns once the process is gone. Call it also for one that has ended by itself."""
        _kill(self._popen.pid)
        self._popen.wait()
        with suppress(OSError):
            self._pipe.close()


def _kill(pid: int) -> None:
    """Ends the process and, except on Windows, any that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def _end_with_server() -> None:
    """The pipe closes however the server ends, even if it is killed."""
    os.read(sys.stdin.fileno(), 1)
    _kill(os.getpid())


def _main() -> None:
    message = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_server, daemon=True).start()
    function = pickle.loads(message)  # this imports what the function needs
    function()


if __name__ == "__main__":
    _main()
