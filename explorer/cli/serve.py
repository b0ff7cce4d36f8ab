"""Starting the app."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from streamlit.web import cli

from core.data.samples import SAMPLES
from core.data.sources import ENDINGS, FOLDER_VARIABLE, locate, stem
from core.errors import InputError
from core.problems import saved_chain
from core.study.folder import Folder
from explorer.cli.source import label_options
from explorer.launch import LAUNCH, listed


def run(arguments: argparse.Namespace) -> int:
    """Runs until it is stopped. The rest of the settings are in `app/.streamlit/config.toml`."""
    configure(arguments)
    script = Path(__file__).parents[1] / "app" / "main.py"
    host, port = arguments.host, arguments.port
    flags = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    cli.main(["run", str(script), *flags], prog_name="streamlit", standalone_mode=False)
    return 0


def configure(arguments: argparse.Namespace) -> None:
    """Whatever is wrong shows now, in the terminal."""
    if arguments.lessons is not None:
        LAUNCH.lessons = Path(arguments.lessons).resolve()
        if not any(LAUNCH.lessons.glob("*.md")):
            raise InputError(f"{arguments.lessons} is no folder with lessons, which end in .md.")
    if arguments.study is not None:
        LAUNCH.study = Path(arguments.study).resolve()
        Folder(LAUNCH.study).about()
    if arguments.data is not None:
        LAUNCH.label_options, LAUNCH.data = label_options(arguments), _data(arguments.data)
        LAUNCH.start = {"data": next(iter(LAUNCH.data))}
        if len(LAUNCH.data) == 1:
            LAUNCH.load(LAUNCH.start["data"])
    elif given := [name for name, value in label_options(arguments).items() if value]:
        flag = f"--{given[0].replace('_', '-')}"
        raise InputError(f"{flag} says how to read the labels of --data, so it needs --data.")
    if arguments.chain is not None:
        LAUNCH.start = {"data": _fitting_data(), "base": saved_chain.BASE}
    listed(os.environ.get(FOLDER_VARIABLE))


def _data(source: str) -> dict[str, Path | str]:
    if source in SAMPLES:
        return {source: source}
    if Path(source).is_dir():
        if not (found := listed(source)):
            raise InputError(f"{source} has no file that ends in .{', .'.join(ENDINGS)}.")
        return found
    if (path := locate(source)) is None:
        return {source: source}
    return {path.name if stem(path.name) in SAMPLES else stem(path.name): path.resolve()}


def _fitting_data() -> str:
    """The first data set whose rows the saved chain takes."""
    names = list(LAUNCH.data or SAMPLES)
    for name in names:
        with suppress(*([InputError] if len(names) > 1 else [])):
            saved_chain.SAVED.on(LAUNCH.load(name))
            return name
    raise InputError(
        f"{saved_chain.SAVED.name} fits none of the data sets. Name its rows with --data."
    )
