"""Whether --out can be written. It is checked before a fit, which may take long."""

import argparse
import os
from pathlib import Path

from core.data.samples import SAMPLES
from core.data.sources import locate
from core.errors import InputError


def checked_out(arguments: argparse.Namespace) -> Path:
    out = Path(arguments.out)
    if not os.path.isdir(out.parent):  # noqa: PTH112 - this one never raises
        raise InputError(f"Cannot write {out}: there is no folder {out.parent}.")
    if os.path.isdir(out):  # noqa: PTH112
        raise InputError(f"Cannot write {out}: it is a folder.")
    sources = [getattr(arguments, "new", None)]
    sources += [] if arguments.source in SAMPLES else [arguments.source]
    named = [arguments.chain, arguments.labels, *arguments.plugin]
    inputs = filter(None, [*map(locate, filter(None, sources)), *named])
    if os.path.isfile(out) and any(map(out.samefile, filter(os.path.isfile, inputs))):  # noqa: PTH113
        raise InputError(f"--out would overwrite {out}, which is an input.")
    return out
