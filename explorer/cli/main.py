"""The command. The heavy libraries load only once there is work to do."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from core.errors import InputError
from explorer.cli.arguments import PROGRAM, WRONG_INPUT, parse

BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a label's name may be in any script
    command = import_module(f"explorer.cli.{arguments.command or 'serve'}")
    idle = import_module("explorer.cli.idle")

    try:
        for warning in idle.idle_flags(arguments):
            idle.warn(warning)
        if arguments.command is None:
            return int(command.run(arguments, sys.argv[1:] if argv is None else argv))
        opened = import_module("explorer.cli.workspace").open_workspace(arguments)
        status = int(command.run(arguments, opened))
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as head, has all that it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except InputError as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        return WRONG_INPUT
    except MemoryError as error:
        advice = "Try fewer rows, or --base logistic, which keeps sparse data sparse."
        print(f"{PROGRAM}: Memory ran out. {error} {advice}", file=sys.stderr)
        return WRONG_INPUT


if __name__ == "__main__":
    sys.exit(main())
