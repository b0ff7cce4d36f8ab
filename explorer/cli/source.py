"""From a command's SOURCE and options to a fitted problem."""

import argparse
import sys
from typing import Any

from core.data.dataset import Dataset
from core.data.own_tree import OWN_TREE
from core.data.samples import LANGUAGE_MODEL
from core.data.sources import load_dataset
from core.language.tree import DEFAULT_MODEL, load_model
from core.problems.problem import PROMPTING, FittedProblem, Problem, Setup, check_auditable, prepare
from core.problems.saved_chain import SAVED_BASE
from core.problems.workspace import Workspace
from core.progress import Progress, silent
from explorer.data_notes import all_notes

LABEL_OPTIONS = ("labels", "blank_means_no", "on", "text")


def open_source(arguments: argparse.Namespace, workspace: Workspace) -> tuple[Setup, Problem]:
    workspace.check_base(base := arguments.base if arguments.chain is None else SAVED_BASE)
    setup = Setup(
        arguments.source,
        base,
        arguments.noise,
        arguments.seed,
        arguments.tree,
        order=arguments.order,
        structure=arguments.structure,
        **{name: given for name in PROMPTING if (given := vars(arguments).get(name)) is not None},
    )
    if arguments.command == "audit":
        check_auditable(setup)
    if setup.data == LANGUAGE_MODEL and workspace.language_model is None:
        workspace.language_model = load_model(DEFAULT_MODEL)
    problem = prepare(
        setup, workspace, terminal(), read_source(arguments) if setup.has_rows else None
    )
    if not isinstance(problem, FittedProblem) and (setup.base, setup.noise) != (Setup.base, 0):
        print(f"{setup.data} is a single tree: --base and --noise do not apply.", file=sys.stderr)
    if setup.tree and setup.data != OWN_TREE:
        print(f"--tree applies only to {OWN_TREE}.", file=sys.stderr)
    return setup, problem


def read_source(arguments: argparse.Namespace) -> Dataset:
    return with_its_notes(load_dataset(arguments.source, **label_options(arguments)))


def label_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in LABEL_OPTIONS}


def with_its_notes(data: Dataset) -> Dataset:
    tell(data.name, all_notes(data))
    return data


def tell(name: str, notes: list[str]) -> None:
    for note in notes:
        print(f"{name}: {note}", file=sys.stderr)


def terminal() -> Progress:
    """Progress on one line of standard error, if a person is watching it."""

    def show(share: float, doing: str) -> None:
        # The cursor goes back, so that whatever comes next writes over this line.
        print("\x1b[K" + (doing if share < 1 else ""), end="\r", file=sys.stderr, flush=True)

    return show if sys.stderr.isatty() else silent
