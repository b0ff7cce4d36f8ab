"""pcc-explorer predict"""

import argparse
from pathlib import Path

from core.data.formats.reading import about
from core.data.samples import SAMPLES
from core.data.sources import load_table, locate
from core.errors import InputError
from core.files import write_whole
from core.problems.new_rows import read_rows
from core.problems.predictions import predict
from core.problems.problem import Setup
from core.problems.schema import Schema
from core.problems.training import train, trainable
from core.problems.workspace import Workspace
from explorer.cli.source import read_source, tell, terminal
from explorer.scene.notation import counted


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    setup = Setup(
        arguments.source,
        arguments.base,
        seed=arguments.seed,
        order=arguments.order,
        structure=arguments.structure,
    )
    base, out = workspace.base(setup.base), _target(arguments)
    data, notes = read_source(arguments), list[str]()
    rows, table = trainable(data), load_table(arguments.new)
    schema = Schema.of(data)
    with about(Path(arguments.new).name):
        new = read_rows(table, schema, notes)
    tell(Path(arguments.new).name, notes)

    progress = terminal()
    chain = train(data, data.Y, rows, base, setup.seed, progress, **setup.design)
    found = predict(chain, schema, new, progress=progress)
    write_whole(out, found.csv())
    proven = found.frame["proven_optimal"].sum()
    print(f"Wrote {counted(len(table), 'row')} to {out}; {proven:,} proven.")
    return 0


def _target(arguments: argparse.Namespace) -> Path:
    """Checked before the fit, which may take long."""
    out = Path(arguments.out)
    if out.suffix.lower() != ".csv":
        raise InputError(
            f"The predictions are saved as CSV, so {arguments.out!r} must end in .csv."
        )
    if not out.parent.is_dir():
        raise InputError(f"Cannot write {out}: there is no folder {out.parent}.")
    sources = [arguments.new, *([] if arguments.source in SAMPLES else [arguments.source])]
    if out.exists() and any(path and out.samefile(path) for path in map(locate, sources)):
        raise InputError(f"--out would overwrite {out}, which is an input.")
    return out
