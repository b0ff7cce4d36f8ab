"""Whether --out can be written. It is checked before a fit, which may take long."""

import argparse
import os
from pathlib import Path

from core.data.loading import locate
from core.data.samples import SAMPLES
from core.errors import InputError


def check_place(out: Path) -> None:
    # Unlike pathlib, os.path never raises for a name that is too long.
    if not os.path.isdir(out.parent):  # noqa: PTH112
        raise InputError(f"Cannot write {out}: there is no folder {out.parent}.")
    if os.path.isdir(out):  # noqa: PTH112
        raise InputError(f"Cannot write {out}: it is a folder.")


def checked_out(arguments: argparse.Namespace) -> Path:
    """The path of --out, if it is none of the files that the command reads."""
    check_place(out := Path(arguments.out))
    sources = [getattr(arguments, "new", None)]
    sources += [] if arguments.source in SAMPLES else [arguments.source]
    named = [arguments.chain, arguments.labels, *arguments.plugin]
    inputs = filter(None, [*map(locate, filter(None, sources)), *named])
    if os.path.isfile(out) and any(map(out.samefile, filter(os.path.isfile, inputs))):  # noqa: PTH113
        raise InputError(f"--out would overwrite {out}, which is an input.")
    return out
