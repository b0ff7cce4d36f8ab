"""pcc-explorer predict"""

import argparse
from dataclasses import replace
from pathlib import Path

from core.chains.estimators.chain import ProbabilisticClassifierChain
from core.chains.estimators.label_model import labels_of
from core.data.dataset import Dataset
from core.data.loading import label_columns, labels_in, load_table
from core.data.places import locate
from core.data.tables.table import Table
from core.errors import InputError, about
from core.files import write_whole
from core.fitting.training import train
from core.predicting.foreign_chain import ForeignChain
from core.predicting.new_rows import Rows, label_cells, read_given, read_rows
from core.predicting.predictions import Predictions, predict
from core.predicting.saved_chain import SavedChain
from core.predicting.schema import Schema
from core.predicting.scores import judge
from core.predicting.true_labels import true_labels
from core.sources.kinds.data_set import DataSource
from explorer.cli.fit import read_training
from explorer.cli.outputs import checked_out
from explorer.cli.score_table import score_table
from explorer.cli.source import data_source_of, tell, terminal
from explorer.host.workspace import Workspace
from explorer.scene.notation import counted, listed

_FORMATS = {".csv": Predictions.csv, ".xlsx": Predictions.xlsx}
_UNFIT_TOLD = 5


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    content = _FORMATS.get(Path(arguments.out).suffix.lower())
    if content is None:
        raise InputError(
            f"The predictions are a table, so {arguments.out!r} must end in .csv or .xlsx."
        )
    out = checked_out(arguments)
    name = Path(arguments.new).name
    notes: list[str] = []
    if workspace.saved is None:
        source = data_source_of(arguments)
        data, schema = read_training(arguments)
        # The flags are for SOURCE. Its columns' names and its encoding show how to read NEW.
        table = load_table(
            arguments.new, schema.reading(header=0 if arguments.header == 0 else None)
        )
        chain, rows = _by_a_fit(source, name, workspace, data, table, notes)
    else:
        reading = workspace.saved.reading(arguments.encoding, arguments.header)
        names = (*reading.names, *label_columns(arguments.labels), *arguments.text)
        table = load_table(arguments.new, replace(reading, names=names))
        chain, schema, rows = _by_saved(arguments, workspace.saved, table, notes)
    given = None
    filled = label_cells(table, schema)
    if arguments.given:
        with about(name):
            if not filled:
                where = repr(schema.tags) if schema.tags else listed(list(schema.labels), 6)
                raise InputError(f"--given has nothing to keep: no cell of {where} is filled in.")
            given = read_given(table, schema, chain, notes)
    elif filled:
        notes.append(
            f"It has labels in {counted(filled, 'cell')}, which were not used for the answers. "
            "To keep them and predict the rest, give --given."
        )
    tell(name, notes)

    found = predict(chain, schema, rows, given, arguments.rule, terminal())
    write_whole(out, content(found))
    for row, why in list(found.unfit.items())[:_UNFIT_TOLD]:
        tell(name, [f"No answer for row {row}, counted from 0. {why}"])
    # With --given, each label that the file has is part of the question.
    if filled and not arguments.given:
        _print_scores(name, table, schema, chain, found)
    print(_summary(found, out))
    return 0


def _print_scores(
    name: str, table: Table, schema: Schema, chain: ProbabilisticClassifierChain, found: Predictions
) -> None:
    notes: list[str] = []
    try:
        truth = true_labels(table, schema, chain, notes)
    except InputError as error:  # the answers need none of those cells
        tell(name, [f"Its labels cannot be read, so there are no scores. {error}"])
        return
    judged = judge(chain, found.found, truth)
    if judged is None:
        return
    tell(name, notes)
    print(
        f"Scores on the {counted(judged.rows, 'row')} of {name} with all labels filled in. "
        "Any that the chain was fitted to flatter it.\n"
    )
    print(*score_table({"the chain": judged}), "", sep="\n")


def _summary(found: Predictions, out: Path) -> str:
    proven = found.frame["proven_optimal"].sum()
    text = (
        f"Wrote {counted(len(found.frame), 'row')} to {out}; {proven:,} proven to have the chain's "
        "most probable answer, which may still be wrong"
    )
    if found.unfit:
        text += f"; {len(found.unfit):,} without an answer (see the notes in it)"
    return f"{text}."


def _by_a_fit(
    source: DataSource,
    new: str,
    workspace: Workspace,
    data: Dataset,
    table: Table,
    notes: list[str],
) -> tuple[ProbabilisticClassifierChain, Rows]:
    base = workspace.base(source.base)
    with about(new):
        rows = read_rows(table, Schema.of(data), notes)
    chain = train(
        data, data.Y, data.labelled, base, source.seed, terminal(), workspace.fits, **source.design
    )
    return chain, rows


def _by_saved(
    arguments: argparse.Namespace, saved: SavedChain, table: Table, notes: list[str]
) -> tuple[ProbabilisticClassifierChain, Schema, Rows]:
    named = labels_of(saved.chain).names and hasattr(saved.chain, "feature_names_in_")
    if arguments.labels and (saved.schema or (named and not arguments.labels.startswith("tags:"))):
        raise InputError(f"{saved.name} knows its labels by name, so leave out --labels.")
    if arguments.text and saved.schema:
        raise InputError(f"{saved.name} knows which of its columns are text, so leave out --text.")
    with about(Path(arguments.new).name):
        if saved.schema:
            return saved.chain, saved.schema, read_rows(table, saved.schema, notes)
        try:
            choice = labels_in(table, locate(arguments.new), arguments.labels)
        except InputError:
            if arguments.labels:
                raise
            choice = None  # a file of new rows may well have no labels
        foreign = ForeignChain(saved.name, saved.chain)
        return foreign.read(table, choice, arguments.text, notes)
