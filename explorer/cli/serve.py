"""Starting the app."""

import argparse
from pathlib import Path

from streamlit.web import cli


def run(arguments: argparse.Namespace) -> int:
    """Runs until it is stopped. The rest of the settings are in `app/.streamlit/config.toml`."""
    host, port = arguments.host, arguments.port
    script = Path(__file__).parents[1] / "app" / "main.py"
    flags = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    cli.main(["run", str(script), *flags], prog_name="streamlit", standalone_mode=False)
    return 0
