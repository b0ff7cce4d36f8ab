"""pcc-explorer predict"""

import argparse
from pathlib import Path

from scipy import sparse

from core.chains.estimators.chain import infer_rows
from core.data.dataset import Dataset
from core.data.formats.reading import about
from core.data.samples import SAMPLES
from core.data.sources import load_table, locate
from core.data.tables.features import encode
from core.data.tables.table import Table
from core.errors import InputError
from core.files import write_whole
from core.problems.problem import Setup
from core.problems.training import train, trainable
from core.problems.workspace import Workspace
from core.spreadsheet import csv_text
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
    with about(Path(arguments.new).name):
        X = encode(table, data.features, notes, as_sparse=sparse.issparse(data.X))
    if table.omits_zeros:
        known = {*data.label_names, *(feature.name for feature in data.features)}
        new = [c.name for c in table.columns if c.name not in known and "label" not in c.name]
        notes += (
            [f"Training had no {new[0]}. Do both files count from the same index?"] if new else []
        )
    tell(Path(arguments.new).name, [*table.notes, *notes])

    progress = terminal()
    chain = train(data, data.Y, rows, base, setup.seed, progress, **setup.design)
    found = infer_rows(chain, X, progress)
    progress(1, "")
    columns: dict[str, list[object]] = {"row": list(range(len(table))), **_identifiers(data, table)}
    for label, (name, values) in enumerate(zip(data.label_names, found.labels.T, strict=True)):
        own = f"{name} (label)" if name in (*columns, "probability", "proven_optimal") else name
        columns[own] = [data.as_written(label, value) for value in values.tolist()]
    columns |= {
        "probability": found.probability.tolist(),
        "proven_optimal": found.proven_optimal.tolist(),
    }
    write_whole(out, csv_text(list(columns), zip(*columns.values(), strict=True)))
    print(f"Wrote {counted(len(table), 'row')} to {out}; {found.proven_optimal.sum():,} proven.")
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


def _identifiers(data: Dataset, table: Table) -> dict[str, list[object]]:
    """They are copied, so that the predictions can be joined to the rows."""
    copied: dict[str, list[object]] = {}
    for name, why in data.set_aside.items():
        if why == "an identifier" and name != "row" and (at := table.find(name)) is not None:
            texts, codes = table.written(at)
            copied[name] = [texts[code] for code in codes]
    return copied
