"""From a command's SOURCE and options to a fitted problem."""

import argparse
import sys

from core.data.own_tree import OWN_TREE
from core.progress import Progress, silent
from core.study.problem import FittedProblem, Problem, Setup, prepare


def open_source(arguments: argparse.Namespace) -> tuple[Setup, Problem]:
    setup = Setup(arguments.source, arguments.base, arguments.noise, arguments.seed, arguments.tree)
    problem = prepare(setup, terminal())
    if not isinstance(problem, FittedProblem) and (setup.base, setup.noise) != (Setup.base, 0):
        print(f"{setup.data} is a worked tree: --base and --noise do not apply.", file=sys.stderr)
    if setup.tree and setup.data != OWN_TREE:
        print(f"--tree applies only to {OWN_TREE}.", file=sys.stderr)
    return setup, problem


def terminal() -> Progress:
    """Progress on one line of standard error, if a person is watching it."""

    def show(share: float, doing: str) -> None:
        # The cursor goes back, so that whatever comes next writes over this line.
        print("\x1b[K" + (doing if share < 1 else ""), end="\r", file=sys.stderr, flush=True)

    return show if sys.stderr.isatty() else silent
