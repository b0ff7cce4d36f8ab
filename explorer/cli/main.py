"""The command's arguments. The heavy libraries load only once there is work to do."""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn

WRONG_INPUT = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(WRONG_INPUT, f"{self.prog}: {message} (see --help)\n")


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is a number from 1 to 65535, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="pcc-explorer",
        description="See and debug search in probabilistic classifier chains. "
        "Without a command, it opens the app.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--port", type=_port, help="the app's port (default: 8501, or the next free)"
    )
    parser.add_argument(
        "--host", default="localhost", help="the address to listen on (default: localhost)"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    about = "search one row's tree and print the answer"
    search = commands.add_parser("search", help=about, description=about, allow_abbrev=False)
    add = search.add_argument
    add("source", metavar="SOURCE", help="a sample, such as paper-tree or yeast")
    add("--row", type=int, metavar="N", help="counted from 0 (default: the first held-out row)")
    add(
        "--method",
        default="astar:h_nl:2",
        metavar="NAME",
        help="such as greedy, beam:3, epsilon:0.25, mc-best:100, uniform-cost or astar:h_l:all "
        "(default: %(default)s)",
    )
    add(
        "--base",
        default="logistic",
        help="logistic (the default), svm, forest, boosting, bayes or neural",
    )
    add("--noise", type=float, default=0.0, help="the share of label cells to change, up to 0.5")
    add("--seed", type=int, default=0, help="for the split, the noise, the fit and the draws")
    for budget in ("nodes", "evaluations"):
        add(f"--max-{budget}", type=int, metavar="N", help="the budget (default: as in the app)")
    add("--json", action="store_true", help="print the result as JSON")
    add("--out", metavar="FILE.json", help="save the trace")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if arguments.command is None:
        from explorer.cli.serve import serve

        return serve(arguments.host, arguments.port)

    from core.errors import InputError
    from explorer.cli.search import search_command

    try:
        search_command(arguments)
    except InputError as error:
        print(f"pcc-explorer: {error}", file=sys.stderr)
        return WRONG_INPUT
    return 0


if __name__ == "__main__":
    sys.exit(main())
