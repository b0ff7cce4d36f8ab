"""pcc-explorer study"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from time import monotonic

from core.catalogue import PAPERS_METHODS
from core.data.loading import load_one_of
from core.data.samples import SAMPLES
from core.errors import InputError
from core.files import write_whole
from core.progress import Progress
from core.sources.kinds.data_set import READING, DataSource
from core.study.folder import Folder
from core.study.plan import Plan
from core.study.results import Results
from core.study.runner import run_plan
from core.study.tables import by_method
from explorer.cli.flags import spelt
from explorer.cli.shell import command_line
from explorer.cli.source import check_has_rows, label_options, terminal, with_its_notes
from explorer.cli.source_flags import given_values
from explorer.exports.study_tables import about_optimal, shown, table_files
from explorer.host.workspace import Workspace

CANCELLED = 130
LOG_SECONDS = 30
_PRINTED = (
    ("subset_loss", "Subset 0/1 loss in %", "{:.2f}"),
    ("nodes", "Nodes per row", "{:,.1f}"),
    ("optimal", "Optimal answers, in % of the timed rows", "{:.1f}"),
)


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    plan = _plan(arguments, workspace)
    folder = Folder(arguments.out)
    if arguments.tables is not None:
        _make_folder(Path(arguments.tables))
    command = _command(arguments)
    earlier = folder.about() if folder.begun else None
    try:
        results = run_plan(
            plan,
            folder,
            command,
            jobs=arguments.jobs,
            scheduler=arguments.scheduler,
            progress=_progress(),
        )
    except KeyboardInterrupt:
        print("\nCancelled. The finished pieces are saved: run it again to go on.", file=sys.stderr)
        return CANCELLED
    finally:
        if earlier and set(earlier["pieces"]) - set(folder.about()["pieces"]):
            print(_replaced(earlier["command"], command, arguments.out), file=sys.stderr)
    _print_tables(results)
    if arguments.tables is not None:
        for name, text in table_files(results):
            write_whole(Path(arguments.tables, name), text)
        print(f"Wrote the tables into {arguments.tables}.")
    print(f"Wrote {folder.table}. To see it all: {_app_command(arguments)}")
    return 0


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error


def _plan(arguments: argparse.Namespace, workspace: Workspace) -> Plan:
    sources = arguments.sources
    reading = label_options(arguments)
    for name in sources:
        check_has_rows(name)
    # Beside files, a sample ignores the flags for reading them. By itself, it refuses them.
    count = 1 if set(sources) <= set(SAMPLES) else len(sources)
    datasets = [with_its_notes(load_one_of(count, name, **reading)) for name in sources]
    shared = [DataSource.parameters()[name] for name in ("protocol", "seed", "order", "structure")]
    methods: list[str] = []
    for name in arguments.method or ["default"]:
        if name == "default":
            methods += [*PAPERS_METHODS, *workspace.catalogue.own_names]
        else:
            methods.append(name)
    return Plan(
        datasets=datasets,
        bases=arguments.base.split(","),
        noise=_noise(arguments.noise),
        methods=methods,
        rows=arguments.timed_rows,
        resources=workspace,
        **given_values(arguments, shared),
    )


def _print_tables(results: Results) -> None:
    """The main tables, at the lowest level of noise."""
    noise = results.folds["noise"].min()
    protocol = results.about["protocol"]
    for base in results.folds["base"].unique():
        for measure, title, form in _PRINTED:
            figures = by_method(results, base, measure, noise)
            print(f"{title}: {base}, {100 * noise:g}% noise, {protocol} protocol")
            print(shown(figures, form).T.to_string())
            if figures.published:
                print("In brackets: the paper's figure.")
            print()
    if cut := results.folds["out_of_budget"].sum():
        print(f"{cut:,} searches ran out of budget, and are counted as they stood.")
    for note in about_optimal(results.folds):
        print(note)


def _replaced(earlier: str, command: str, folder: str) -> str:
    if earlier == command:
        return "The data, a plug-in or the release had changed, so it ran anew."
    again = re.sub(r"--out DIR$", lambda _: command_line(["--out", folder]), earlier)
    return f"This folder showed another study. It is kept, and this brings it back: {again}"


def _noise(text: str) -> list[float] | None:
    try:
        return None if text == "paper" else list(map(float, text.split(",")))
    except ValueError:
        raise InputError(f"--noise is paper, or levels such as 0,0.1,0.26; not {text!r}.") from None


def _command(arguments: argparse.Namespace) -> str:
    """The command to store with the study. It has no paths, since the folder may be shared."""
    words = [Path(source).name for source in arguments.sources]
    names = [*READING]
    left_out = *names, "out", "tables", "scheduler"
    names += [name for name in arguments.changed if name not in left_out]
    for flag, *values in _flags(arguments, names):
        words.append(flag)
        for value in values:
            is_path = flag == "--plugin" or value.lower().endswith(".xml")
            words.append(Path(value).name if is_path else value)
    return f"pcc-explorer study {command_line(words)} --out DIR"


def _app_command(arguments: argparse.Namespace) -> str:
    """The command that opens the study, with the data and plug-ins that its rows' links need."""
    words = ["--study", arguments.out]
    names = ["plugin"]
    own_sources = [source for source in arguments.sources if source not in SAMPLES]
    if len(own_sources) == 1:
        words += ["--data", own_sources[0]]
        names = [*READING, "plugin"]
    for flag in _flags(arguments, names):
        words += flag
    return f"pcc-explorer {command_line(words)}"


def _flags(arguments: argparse.Namespace, names: list[str]) -> Iterator[list[str]]:
    """Each of these that was given, with its value if it takes one."""
    for name in names:
        if name not in arguments.changed:
            continue
        given = getattr(arguments, name)
        for value in given if isinstance(given, list) else [given]:
            yield [spelt(name)] if value is True else [spelt(name), str(value)]


def _progress() -> Progress:
    """A live line in a terminal. In a log file, a new line every so often."""
    if sys.stderr.isatty():
        return terminal()
    last = monotonic()

    def log(share: float, doing: str) -> None:
        nonlocal last
        if monotonic() - last > LOG_SECONDS:
            last = monotonic()
            print(doing, file=sys.stderr, flush=True)

    return log
