"""From a command's SOURCE and options to a fitted problem."""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from core.errors import InputError
from core.language.tree import DEFAULT_MODEL, load_model
from core.progress import Progress, silent
from core.sources.finding import is_single_tree
from core.sources.graph_files import is_graph_file, one_graph
from core.sources.kinds.data_set import READING, DataSource
from core.sources.problem import Problem
from core.sources.source import Source
from explorer.cli.source_flags import source_of
from explorer.host.workspace import Workspace

if TYPE_CHECKING:
    from core.data.dataset import Dataset


def open_source(source: Source, arguments: argparse.Namespace, workspace: Workspace) -> Problem:
    if "model" in source.takes() and workspace.language_model is None:
        workspace.language_model = load_model(DEFAULT_MODEL)
    if is_graph_file(source.name):
        workspace.graphs = {source.name: one_graph(source.name)[1]}
    source.check(workspace)
    if isinstance(source, DataSource):
        return source.fit(read_source(arguments), workspace, terminal(), arguments.row)
    return source.open(workspace, terminal())


def data_source_of(arguments: argparse.Namespace) -> DataSource:
    """For a command that needs rows of data."""
    check_has_rows(arguments.source)
    source = source_of(arguments)
    assert isinstance(source, DataSource)
    return source


def check_has_rows(name: str) -> None:
    if is_single_tree(name):
        raise InputError(f"{name} is a single tree, so it has no rows to load.")


def read_source(arguments: argparse.Namespace) -> "Dataset":
    from core.data.loading import load_dataset

    return with_its_notes(load_dataset(arguments.source, **label_options(arguments)))


def label_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags for reading a file, as `load_dataset` takes them."""
    options = {name: getattr(arguments, name) for name in READING if name != "role"}
    options["roles"] = {}
    for given in arguments.role:
        column, equals, role = given.rpartition("=")
        if not equals:
            raise InputError(f"--role takes COLUMN=ROLE, such as size=number; not {given!r:.60}.")
        if options["roles"].setdefault(column, role) != role:
            raise InputError(f"--role gives the column {column!r:.60} two roles.")
    return options


def with_its_notes(data: "Dataset") -> "Dataset":
    from explorer.data_notes import all_notes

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
