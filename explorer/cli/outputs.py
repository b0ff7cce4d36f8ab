"""Whether --out can be written. It is checked before a fit, which may take long."""

import argparse
import os
from pathlib import Path

from core.data.places import locate
from core.data.samples import SAMPLES
from core.errors import InputError
from core.sources.finding import is_single_tree


def check_place(out: Path) -> None:
    # Unlike pathlib, os.path never raises for a name that is too long.
    if not os.path.isdir(out.parent):  # noqa: PTH112
        raise InputError(f"Cannot write {out}: there is no folder {out.parent}.")
    if os.path.isdir(out):  # noqa: PTH112
        raise InputError(f"Cannot write {out}: it is a folder.")


def checked_out(arguments: argparse.Namespace) -> Path:
    """The path of --out, if it is none of the files that the command reads."""
    out = Path(arguments.out)
    check_place(out)
    inputs = [arguments.chain, arguments.labels, *arguments.plugin]
    for name in (arguments.source, getattr(arguments, "new", None)):
        if name and name not in SAMPLES and not is_single_tree(name):
            inputs.append(locate(name))
    files = [path for path in inputs if path and os.path.isfile(path)]  # noqa: PTH113
    if os.path.isfile(out) and any(map(out.samefile, files)):  # noqa: PTH113
        raise InputError(f"--out would overwrite {out}, which is an input.")
    return out
