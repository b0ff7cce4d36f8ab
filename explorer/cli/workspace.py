"""From a command line to the workspace that it describes."""

import argparse
import os
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from core.data.places import ENDINGS, FOLDER_VARIABLE, locate
from core.data.samples import SAMPLES
from core.errors import InputError
from core.fitting.fit_cache import NO_CACHE, FitCache
from core.language.tree import DEFAULT_MODEL, load_model
from core.plugins import Plugins
from core.sources.graph_files import is_graph_file, named_graphs
from core.sources.kinds.data_set import READING
from core.sources.kinds.language_model import LANGUAGE_MODEL
from core.sources.names import SAVED_BASE
from explorer.cli.arguments import parse
from explorer.cli.flags import spelt
from explorer.cli.source import check_has_rows, label_options, tell
from explorer.host.limits import PUBLIC, PUBLIC_VARIABLE, is_public
from explorer.host.workspace import Workspace, data_in, own_folder, picker_name
from explorer.lessons.source import lessons_folder

if TYPE_CHECKING:
    from core.predicting.saved_chain import SavedChain


def open_workspace(arguments: argparse.Namespace) -> Workspace:
    with redirect_stdout(sys.stderr):  # what a plug-in prints must not end up in the JSON
        plugins = Plugins(arguments.plugin)
    saved = None
    if arguments.chain is not None:
        from core.predicting.saved_chain import SavedChain

        saved = SavedChain(arguments.chain)
        tell(saved.name, saved.warnings)
    model = None if arguments.model is None else load_model(arguments.model or DEFAULT_MODEL)
    fits = NO_CACHE if is_public() else FitCache.from_environment()
    return Workspace(plugins, saved, language_model=model, fits=fits)


@cache
def app_workspace(argv: tuple[str, ...]) -> Workspace:
    """All that the app was started with. Each visitor gets as much of it as is theirs."""
    arguments = parse(argv)
    public = arguments.public or is_public()
    if public:
        os.environ[PUBLIC_VARIABLE] = "1"  # so that `is_public` agrees with the flag
    if public and arguments.workspace is not None:
        raise InputError(
            "A public host has no owner and keeps nothing, so it takes no --workspace. Leave out "
            f"either that, or --public and {PUBLIC_VARIABLE}."
        )
    workspace = open_app_workspace(arguments)
    if public:  # set last, because it would hide from the host why a file cannot be read
        workspace.limits = PUBLIC
    else:
        workspace.folder = own_folder(arguments.workspace)
    return workspace


def open_app_workspace(arguments: argparse.Namespace) -> Workspace:
    """With the data, lessons and study that the app's flags name."""
    workspace = open_workspace(arguments)
    if arguments.lessons is not None:
        workspace.lessons = lessons_folder(arguments.lessons)
    if arguments.study is not None:
        from core.study.folder import Folder

        workspace.study = Path(arguments.study).resolve()
        Folder(workspace.study).about()
    if workspace.language_model is not None:
        workspace.start = {"data": LANGUAGE_MODEL}
    if arguments.data is not None:
        _add_data(workspace, arguments)
    if workspace.saved is not None:
        workspace.start = {"data": _fitting_data(workspace, workspace.saved), "base": SAVED_BASE}
    data_in(os.environ.get(FOLDER_VARIABLE))
    return workspace


def _add_data(workspace: Workspace, arguments: argparse.Namespace) -> None:
    """What --data names. If that is one file, any fault in it is told at once."""
    source = arguments.data
    workspace.graphs = named_graphs(source)
    if is_graph_file(source):
        [name] = workspace.graphs
        workspace.graph(name)
        if reading := [key for key in READING if key in arguments.changed]:
            raise InputError(f"{spelt(reading[0])} does not apply to {name}.")
    else:
        workspace.label_options = label_options(arguments)
        workspace.data = _data(source)
    names = [*workspace.data, *workspace.graphs]
    if not names:
        raise InputError(f"{source} has no file that ends in .{', .'.join(ENDINGS)} or .graph.")
    workspace.start = {"data": names[0]}
    if len(workspace.data) == 1:
        workspace.load(names[0])


def _data(source: str) -> dict[str, Path | str]:
    check_has_rows(source)
    if source in SAMPLES:
        return {source: source}
    if Path(source).is_dir():
        return data_in(source)
    path = locate(source)
    if path is None:
        return {source: source}
    return {picker_name(path): path.resolve()}


def _fitting_data(workspace: Workspace, saved: "SavedChain") -> str:
    """The first data set whose rows the saved chain takes."""
    names = list(workspace.data or SAMPLES)
    for name in names:
        try:
            saved.on(saved.in_its_roles(workspace.load(name)))
            return name
        except InputError:
            if len(names) == 1:
                raise
    raise InputError(f"{saved.name} fits none of the data sets. Name its rows with --data.")
