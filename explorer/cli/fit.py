"""pcc-explorer fit"""

import argparse

from core.data.dataset import Dataset
from core.data.loading import ENDINGS
from core.errors import InputError
from core.fitting.training import train, trainable
from core.predicting.saved_chain import save_chain
from core.predicting.schema import Schema
from core.sources.kinds.data_set import DataSource
from core.sources.questions import check_rules
from core.sources.scores import Judged, held_out_scores
from explorer.cli.outputs import checked_out
from explorer.cli.score_table import score_table
from explorer.cli.source import data_source_of, read_source, terminal
from explorer.host.workspace import Workspace
from explorer.scene.notation import counted


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    source = data_source_of(arguments)
    out = checked_out(arguments)
    base = workspace.base(source.base)
    progress = terminal()
    if {ending[1:].lower() for ending in out.suffixes[-2:]} & {*ENDINGS, "xml", "py"}:
        raise InputError(f"A chain is saved as a pickle, such as chain.pkl, and not as {out.name}.")
    data, schema = read_training(arguments)
    found = held_out_scores(source, data, base, arguments.rule, progress, workspace.fits)
    progress(1, "")
    print(*_report(source, data, found), sep="\n", flush=True)
    rows = trainable(data)
    chain = train(data, data.Y, rows, base, source.seed, progress, workspace.fits, **source.design)
    save_chain(out, chain, schema)
    print(f"\nWrote {out}: the chain, fitted anew to all {len(rows):,} labelled rows.")
    if arguments.rule:
        print("The scores are under the rules. The file has none: give --rule to predict too.")
    return 0


def read_training(arguments: argparse.Namespace) -> tuple[Dataset, Schema]:
    """Reads SOURCE, and checks that it has enough rows and suits the rules."""
    data = read_source(arguments)
    trainable(data)
    check_rules(data, arguments.rule)
    return data, Schema.of(data)


def _report(source: DataSource, data: Dataset, found: dict[str, Judged]) -> list[str]:
    count = len(source.held_out_rows(data))
    which = "the latest" if data.period else f"a random fifth, by seed {source.seed}"
    lines = [
        f"Scores on {counted(count, 'held-out row')} of {data.name} ({which}), after a fit to "
        f"{len(source.training_rows(data)):,} others:",
        "",
        *score_table(found),
    ]
    exact = found["exact search"]
    if unproven := count - exact.proven - exact.unanswered:
        lines.append(f"Exact search ran out of budget on {counted(unproven, 'row')}.")
    return lines
