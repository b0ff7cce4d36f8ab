"""Starting the app."""

import argparse
import signal
from collections.abc import Sequence
from pathlib import Path

from explorer.cli.workspace import app_workspace
from explorer.host.internals import run_streamlit


def run(arguments: argparse.Namespace, argv: Sequence[str]) -> int:
    """Runs until it is stopped. The rest of the settings are in `app/.streamlit/config.toml`."""
    app_workspace(tuple(argv))  # a wrong argument is then reported at once, in the terminal
    script = Path(__file__).parents[1] / "app" / "launch.py"
    flags = [f"--server.address={arguments.host}"]
    if arguments.port:
        flags.append(f"--server.port={arguments.port}")
    flags.append("--logger.hideWelcomeMessage=true")  # launch.py prints the owner's address instead
    # After shutting down, the server raises its signal again. This makes SIGTERM end like Ctrl+C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run_streamlit(["run", str(script), *flags, "--", *argv])
    return 0
