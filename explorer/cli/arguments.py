"""Parsing a command line. It imports nothing heavy, so that --help answers at once."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from explorer.cli.commands import APP, COMMANDS, Command
from explorer.cli.flags import spelt

PROGRAM = "pcc-explorer"
WRONG_INPUT = 2


class _Parser(argparse.ArgumentParser):
    def __init__(self, program: str, command: Command, more_help: str = "") -> None:
        super().__init__(
            program,
            usage=f"%(prog)s {command.usage} [options]",
            description=f"{command.about}{more_help}\n\nexample:\n  {program} {command.example}",
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, max_help_position=29),
            add_help=False,
            allow_abbrev=False,
        )
        self.add_argument("-h", "--help", action="help", help=argparse.SUPPRESS)
        self.actions: dict[str, argparse.Action] = {}
        for group in command.groups:
            shown = self.add_argument_group(group.title)
            exclusive = shown.add_mutually_exclusive_group() if group.one_of else shown
            for flag in group.flags:
                place = exclusive if flag.key in group.one_of else shown
                self.actions[flag.key] = place.add_argument(flag.name, **flag.options)

    def error(self, message: str) -> NoReturn:
        self.exit(WRONG_INPUT, f"{self.prog}: {message} (see --help)\n")

    def changed(self, arguments: argparse.Namespace) -> list[str]:
        """The keys of its flags that were given another value than their default."""
        flags = {key: action for key, action in self.actions.items() if action.option_strings}
        return [key for key, flag in flags.items() if getattr(arguments, key) != flag.default]


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """The flags' values, and `command`, which is None for the app.

    `changed` has the keys of the flags that differ from their defaults.
    """
    argv = sys.argv[1:] if argv is None else argv
    parser = _app_parser()
    arguments = parser.parse_args(argv)
    if arguments.version:
        from importlib.metadata import version  # slow to import

        print(PROGRAM, version(PROGRAM))
        parser.exit()
    command = APP
    if arguments.command is not None:
        arguments.command, *words = arguments.command
        command = COMMANDS[arguments.command]
        # The app's flags may stand before a command that has them too.
        for key in parser.changed(arguments):
            if key not in command.flags:
                parser.error(f"{arguments.command} does not take {spelt(key)}")
        parser = _Parser(f"{PROGRAM} {arguments.command}", command)
        if arguments.command == "predict":
            _parse_predict(parser, words, arguments)
        elif arguments.command == "audit" and "--prove" in words:
            _parse_proof(parser, words, arguments)
        else:
            parser.parse_args(words, arguments)
    arguments.changed = parser.changed(arguments)
    _check_needs(parser, command, arguments)
    return arguments


def _check_needs(parser: _Parser, command: Command, arguments: argparse.Namespace) -> None:
    for group in command.groups:
        if group.needs and getattr(arguments, group.needs) in (None, False):
            needed = command.flags[group.needs]
            name = needed.name if needed.name.startswith("--") else needed.options["metavar"]
            for flag in group.flags:
                if flag.key in arguments.changed:
                    parser.error(f"{flag.name} does not apply without {name}")


def repeated_flags(argv: Sequence[str], command: Command) -> list[str]:
    """Those that hold one value and were given twice. Only the last one counts."""
    typed = Counter(word.partition("=")[0] for word in argv)
    single = [flag.name for flag in command.flags.values() if "action" not in flag.options]
    return [name for name in single if name.startswith("--") and typed[name] > 1]


def warn(warning: str) -> None:
    print(f"{PROGRAM}: warning: {warning}", file=sys.stderr)


def _app_parser() -> _Parser:
    listing = "".join(f"\n  {name:<10}{command.about}" for name, command in COMMANDS.items())
    more_help = (
        "\nWithout a command, it opens the app in your browser."
        f"\n\ncommands (each has its own --help):{listing}"
    )
    parser = _Parser(PROGRAM, APP, more_help)
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument(
        "command", nargs=argparse.PARSER, choices=COMMANDS, help=argparse.SUPPRESS
    ).required = False
    return parser


def _parse_proof(parser: _Parser, words: list[str], arguments: argparse.Namespace) -> None:
    """A proof is about all trees, so it needs no SOURCE. The paper's tree is then audited."""
    parser.actions["source"].required = False
    parser.parse_args(words, arguments)
    arguments.source = arguments.source or "paper-tree"


def _parse_predict(parser: _Parser, words: list[str], arguments: argparse.Namespace) -> None:
    """With --chain, there is no SOURCE, and so the only file named is NEW."""
    parser.actions["new"].required = False  # with nargs="?", no flag could stand before NEW
    parser.parse_args(words, arguments)
    if arguments.chain is None and arguments.new is None:
        parser.error("give SOURCE and NEW, or else --chain FILE and NEW")
    if arguments.chain is not None:
        if arguments.new is not None:
            parser.error("predict does not take --chain together with SOURCE: give just NEW")
        arguments.source, arguments.new = None, arguments.source
