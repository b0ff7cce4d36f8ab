"""pcc-explorer fit"""

import argparse
from collections.abc import Sequence
from copy import copy
from typing import Any

from core.chains.estimators.chain import infer_rows
from core.data.dataset import Dataset
from core.data.places import ENDINGS
from core.errors import InputError
from core.fitting.bases import Base
from core.fitting.fit_cache import FitCache
from core.fitting.training import train, trainable
from core.predicting.saved_chain import save_chain
from core.predicting.schema import Schema
from core.predicting.scores import Judged, judge
from core.progress import Progress
from core.sources.kinds.data_set import DataSource
from core.sources.questions import check_rules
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
    found = _held_out_scores(source, data, base, arguments.rule, progress, workspace.fits)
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


def _held_out_scores(
    source: DataSource,
    data: Dataset,
    base: Base,
    rules: Sequence[str],
    progress: Progress,
    fits: FitCache,
) -> dict[str, Judged]:
    """By method, on the split that the app and `search` have for this source."""
    rows = source.held_out_rows(data)
    training = source.training_rows(data)

    def fitted(**design: Any) -> Any:
        return train(data, data.Y, training, base, source.seed, progress, fits, **design)

    def scored(chain: Any) -> Judged:
        found = infer_rows(chain, data.X[rows], progress, None, rules, data.spellings)
        judged = judge(chain, found, data.Y[rows])
        assert judged is not None  # held-out rows have their labels
        return judged

    chain = fitted(**source.design)
    return {
        "exact search": scored(chain),
        "greedy": scored(copy(chain).set_params(method="greedy")),
        "binary relevance": scored(fitted(structure="none")),
    }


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
