"""pcc-explorer exercise"""

import argparse
from pathlib import Path

from core.catalogue import DEFAULT_METHOD, GRAPH_METHOD, built_in_kind
from core.data.formats.choices import PROPOSED, Reading
from core.errors import InputError, about
from core.sources.graph_files import one_graph
from explorer.cli.shell import command_line
from explorer.cli.source import tell, terminal
from explorer.course.graphs import SetGraph
from explorer.course.homework import NOT_FOR_EXAMS
from explorer.course.homework import folder as files
from explorer.course.homework.homework import set_homework
from explorer.course.homework.links import link, site_root
from explorer.course.homework.roster import Roster, numbered, read_roster
from explorer.course.homework.tables import MOST_BYTES
from explorer.host.workspace import Workspace
from explorer.scene.notation import counted


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    site = "" if arguments.site is None else site_root(arguments.site)
    reading = Reading(arguments.encoding, arguments.header)
    graph = None if arguments.data is None else _graph(arguments.data, workspace)
    usual = DEFAULT_METHOD if graph is None else GRAPH_METHOD
    method = workspace.catalogue.method(usual if arguments.method is None else arguments.method)
    out = Path(arguments.out)
    roster = _roster(arguments.students, reading)
    homework, exercises = set_homework(roster, method, arguments.seed, graph)
    tell(str(out), files.write_folder(out, homework, exercises, site, terminal()))

    trees = "each on another tree" if graph is None else f"all on {graph.name}"
    print(f"Set {homework.method} for {counted(len(exercises), 'student')}, {trees}.")
    if not (method.pseudocode or built_in_kind(method.name)):
        print("The method has no pseudocode, so the sheets do not say how it works.")
    for name, what in {
        files.SHEETS: f"for the students: a PDF each, and {Path(files.ALL_SHEETS).name} to print",
        files.LINKS: "each student's link",
        files.KEY: "for you alone: the key, as PDF and CSV",
        files.TYPED: "to type answers from paper into",
    }.items():
        print(f"  {out / name!s:<{len(str(out / files.TYPED))}}  {what}")
    if site:
        print(f"Try the first link: {link(site, homework, homework.students[0])}")
    else:
        print(
            "The links lack the site's address, and the sheets have none. Once you have published "
            "the site, run this again with --site URL."
        )
    plugins = [word for plugin in arguments.plugin for word in ("--plugin", plugin)]
    if plugins:
        print("The links need a site that was published with the same --plugin.")
    if graph is not None:
        publish = command_line(
            ["pcc-explorer", "publish", "--data", arguments.data, "--out", "site"]
        )
        print(f"The links need a site that has this graph: {publish}")
    print(f"To mark: {command_line(['pcc-explorer', 'mark', str(out), 'ANSWERS', *plugins])}")
    if graph is None:
        print(f"For new trees next time, give --seed {arguments.seed + len(exercises)}.")
    print(NOT_FOR_EXAMS)
    return 0


def _graph(source: str, workspace: Workspace) -> SetGraph:
    name, path = one_graph(source)
    workspace.graphs[name] = path
    return SetGraph(name, workspace.graph_text(name))


def _roster(students: str, reading: Reading) -> Roster:
    if students.isdecimal() and len(students) < 20:
        if reading != PROPOSED:
            raise InputError(
                "--header and --encoding are for a roster, and --students is a number."
            )
        return numbered(int(students))
    try:
        with Path(students).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"--students is a number, or a CSV or xlsx file. Cannot read {students!r:.200}: "
            f"{error.strerror}."
        ) from error
    name, notes = Path(students).name, list[str]()
    try:
        with about(name):
            return read_roster(content, notes, reading)
    finally:
        tell(name, notes)  # they explain an error too
