"""pcc-explorer study"""

import argparse
import re
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from time import monotonic

from core.catalogue import PAPERS_METHODS
from core.data.loading import load_one_of
from core.data.samples import SAMPLES
from core.errors import InputError
from core.progress import Progress
from core.study.folder import Folder
from core.study.plan import Plan
from core.study.runner import run_plan
from core.study.tables import by_method
from explorer.cli.flags import spelt
from explorer.cli.shell import command_line
from explorer.cli.source import LABEL_OPTIONS, label_options, terminal, with_its_notes
from explorer.exports.study_tables import about_optimal, shown
from explorer.host.workspace import Workspace

CANCELLED = 130
LOG_SECONDS = 30
_PRINTED = (
    ("subset_loss", "Subset 0/1 loss in %", "{:.2f}"),
    ("nodes", "Nodes per row", "{:,.1f}"),
    ("optimal", "Optimal answers, in % of the timed rows", "{:.1f}"),
)


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    sources, reading = arguments.sources, label_options(arguments)
    datasets = [with_its_notes(load_one_of(len(sources), s, **reading)) for s in sources]
    named = arguments.method or ["default"]
    usual = [*PAPERS_METHODS, *workspace.catalogue.own_names]
    methods = [m for n in named for m in (usual if n == "default" else [n])]
    noise, bases = _noise(arguments.noise), arguments.base.split(",")
    plan = Plan(
        datasets,
        bases,
        noise,
        arguments.protocol,
        methods,
        arguments.timed_rows,
        arguments.seed,
        arguments.order,
        arguments.structure,
        workspace,
    )
    folder = Folder(arguments.out)
    command, earlier = _command(arguments), folder.about() if folder.begun else None
    options = {"jobs": arguments.jobs, "scheduler": arguments.scheduler}
    try:
        results = run_plan(plan, folder, command, progress=_progress(), **options)
    except KeyboardInterrupt:
        print("\nCancelled. The finished pieces are saved: run it again to go on.", file=sys.stderr)
        return CANCELLED
    finally:
        if earlier and set(earlier["pieces"]) - set(folder.about()["pieces"]):
            print(_replaced(earlier["command"], command, arguments.out), file=sys.stderr)
    lowest = results.folds["noise"].min()
    for base in results.folds["base"].unique():
        for measure, title, form in _PRINTED:
            figures = by_method(results, base, measure, lowest)
            print(f"{title}: {base}, {100 * lowest:g}% noise, {plan.protocol} protocol")
            print(shown(figures, form).T.to_string())
            print("In brackets: the paper's figure.\n" * figures.published)
    if cut := results.folds["out_of_budget"].sum():
        print(f"{cut:,} searches ran out of budget, and are counted as they stood.")
    for note in about_optimal(results.folds):
        print(note)
    print(f"Wrote {folder.table}. To see it all: {_app_command(arguments)}")
    return 0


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
    names = [*LABEL_OPTIONS]
    names += [name for name in arguments.changed if name not in (*names, "out", "scheduler")]
    for flag, *values in _flags(arguments, names):
        is_code = flag in ("--plugin", "--heuristics-file")
        words += [
            flag,
            *(Path(v).name if is_code or v.lower().endswith(".xml") else v for v in values),
        ]
    return f"pcc-explorer study {command_line(words)} --out DIR"


def _app_command(arguments: argparse.Namespace) -> str:
    """The command that opens the study, with the data and plug-ins that its rows' links need."""
    words, names = ["--study", arguments.out], ["plugin", "heuristics_file"]
    if len(own := [source for source in arguments.sources if source not in SAMPLES]) == 1:
        words, names = [*words, "--data", own[0]], [*LABEL_OPTIONS, *names]
    return f"pcc-explorer {command_line(chain(words, *_flags(arguments, names)))}"


def _flags(arguments: argparse.Namespace, names: list[str]) -> Iterator[list[str]]:
    """Each of these that was given, with its value if it takes one."""
    for name in names:
        if name in arguments.changed:
            value = getattr(arguments, name)
            for each in value if isinstance(value, list) else [value]:
                yield [spelt(name), *([] if each is True else [str(each)])]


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
