"""pcc-explorer publish"""

import argparse
from pathlib import Path

from core.errors import InputError
from core.sources.graph_files import named_graphs
from explorer.cli.arguments import warn
from explorer.cli.shell import command_line
from explorer.cli.source import terminal
from explorer.course.site import pyodide
from explorer.course.site.archive import lacking
from explorer.course.site.build import site
from explorer.course.site.folder import SiteFolder
from explorer.host.workspace import Workspace
from explorer.lessons.source import lessons_folder


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    if not arguments.out:
        raise InputError("--out needs a folder’s name.")
    folder = SiteFolder(Path(arguments.out))
    local = {} if arguments.pyodide is None else pyodide.copied(Path(arguments.pyodide))
    if arguments.lessons is not None:
        workspace.lessons = lessons_folder(arguments.lessons)
    if arguments.data is not None:
        workspace.graphs = named_graphs(arguments.data)
        if not workspace.graphs:
            raise InputError(
                f"--data is a .graph file or a folder of them, not {arguments.data!r:.200}."
            )
    plugins, progress = _published(workspace.plugins.paths), terminal()
    files = site(workspace, plugins, local, progress, warn)
    progress(1, "")
    folder.write(files)

    megabytes = sum(map(len, files.values())) / 1e6
    print(f"Published {len(files)} files, {megabytes:.1f} MB, in {folder.path}.")
    if not local:
        print(f"The exercises and the playground fetch Python from {pyodide.CDN}")
    serve = ["python", "-m", "http.server", "--bind", "127.0.0.1", "--directory", str(folder.path)]
    print(f"To see it at http://127.0.0.1:8000, run: {command_line(serve)}")
    return 0


def _published(plugins: list[Path]) -> list[Path]:
    """The plug-ins that a browser can run. It prints for each whether its source is published."""
    published = []
    for path in plugins:
        if missing := lacking(path):
            print(
                f"{path.name} imports {', '.join(missing)}, which the site’s Python lacks, so it "
                "serves only the lessons. For the exercises, put methods in a file of their own."
            )
        else:
            print(f"The source of {path.name} goes into the site, where anyone can read it.")
            published.append(path)
    return published
