"""Starting the app."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from streamlit.web import cli

from explorer.cli.workspace import app_workspace


def run(arguments: argparse.Namespace, argv: Sequence[str]) -> int:
    """Runs until it is stopped. The rest of the settings are in `app/.streamlit/config.toml`."""
    app_workspace(tuple(argv), arguments.host)  # so that what is wrong shows now, in the terminal
    script = Path(__file__).parents[1] / "app" / "main.py"
    host, port = arguments.host, arguments.port
    flags = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    cli.main(
        ["run", str(script), *flags, "--", *argv], prog_name="streamlit", standalone_mode=False
    )
    return 0
