"""From a command's SOURCE and options to a fitted problem."""

import argparse
import sys
from typing import Any

from core.data.dataset import Dataset
from core.data.loading import load_dataset
from core.data.samples import LANGUAGE_MODEL
from core.errors import InputError
from core.language.tree import DEFAULT_MODEL, load_model
from core.predicting.saved_chain import SAVED_BASE
from core.progress import Progress, silent
from core.sources.problem import Problem, Setup, prepare
from explorer.cli.flags import READING
from explorer.data_notes import all_notes
from explorer.host.workspace import Workspace

LABEL_OPTIONS = [flag.key for flag in READING]


def setup_of(arguments: argparse.Namespace) -> Setup:
    """Each field of a setup has the name of its flag, as it has that of its link's parameter."""
    chosen = {key: getattr(arguments, key) for key in arguments.changed if key in vars(Setup())}
    if arguments.chain is not None:
        chosen["base"] = SAVED_BASE
    return Setup(arguments.source, **chosen)


def open_source(setup: Setup, arguments: argparse.Namespace, workspace: Workspace) -> Problem:
    workspace.check_base(setup.base)
    if setup.data == LANGUAGE_MODEL and workspace.language_model is None:
        workspace.language_model = load_model(DEFAULT_MODEL)
    data = read_source(arguments) if setup.has_rows else None
    return prepare(setup, workspace, terminal(), data, arguments.row)


def read_source(arguments: argparse.Namespace) -> Dataset:
    return with_its_notes(load_dataset(arguments.source, **label_options(arguments)))


def label_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags for reading a file, as `load_dataset` takes them."""
    options = {name: getattr(arguments, name) for name in LABEL_OPTIONS if name != "role"}
    options["roles"] = {}
    for given in arguments.role:
        column, equals, role = given.rpartition("=")
        if not equals:
            raise InputError(f"--role takes COLUMN=ROLE, such as size=number; not {given!r:.60}.")
        if options["roles"].setdefault(column, role) != role:
            raise InputError(f"--role gives the column {column!r:.60} two roles.")
    return options


def with_its_notes(data: Dataset) -> Dataset:
    tell(data.name, all_notes(data))
    return data


def tell(name: str, notes: list[str]) -> None:
    for note in notes:
        print(f"{name}: {note}", file=sys.stderr)


def terminal() -> Progress:
    """Progress on one line of standard error, if a person is watching it."""

    def show(share: float, doing: str) -> None:
        # The cursor goes back, so that whatever comes next writes over this line.
        print("\x1b[K" + (doing if share < 1 else ""), end="\r", file=sys.stderr, flush=True)

    return show if sys.stderr.isatty() else silent
