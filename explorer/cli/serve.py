"""Starting the app."""

from pathlib import Path

from streamlit.web import cli


def serve(host: str, port: int | None) -> int:
    """Runs until it is stopped. The rest of the settings are in `app/.streamlit/config.toml`."""
    script = Path(__file__).parents[1] / "app" / "main.py"
    flags = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    cli.main(["run", str(script), *flags], prog_name="streamlit", standalone_mode=False)
    return 0
