"""Starting the app."""

import argparse
from pathlib import Path

from streamlit.web import cli

from core.errors import InputError
from explorer.launch import LAUNCH


def run(arguments: argparse.Namespace) -> int:
    """Runs until it is stopped. The rest of the settings are in `app/.streamlit/config.toml`."""
    if arguments.lessons is not None:
        LAUNCH.lessons = Path(arguments.lessons).resolve()
        if not any(LAUNCH.lessons.glob("*.md")):
            raise InputError(f"{arguments.lessons} is no folder with lessons, which end in .md.")
    host, port = arguments.host, arguments.port
    script = Path(__file__).parents[1] / "app" / "main.py"
    flags = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    cli.main(["run", str(script), *flags], prog_name="streamlit", standalone_mode=False)
    return 0
