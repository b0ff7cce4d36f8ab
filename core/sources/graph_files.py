"""The text files that hold graphs: which files those are, and reading one."""

import os
import re
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from core.errors import InputError, UndecidedError

MOST_BYTES = 1_000_000
# Notepad adds .txt to a name unless it is told not to.
_ENDING = re.compile(r"\.graph(\.txt)?$", re.IGNORECASE)


def is_graph_file(name: str) -> bool:
    return bool(_ENDING.search(name))


def graphs_in(folder: Path) -> dict[str, Path]:
    """Each by its name in a link."""
    paths = (path for path in folder.glob("[!.~]*") if is_graph_file(path.name))
    return {_link_name(path): path for path in sorted(paths)}


@cache
def sample_graphs() -> dict[str, Path]:
    return graphs_in(Path(str(files("sample_data"))))


def named_graphs(source: str) -> dict[str, Path]:
    """The graphs that a word of the command line names: a file, a sample, or a folder's."""
    # Unlike pathlib, os.path never raises for a name that is too long.
    if os.path.isdir(source) and not is_graph_file(source):  # noqa: PTH112
        return graphs_in(Path(source).resolve())
    return dict([one_graph(source)]) if is_graph_file(source) else {}


def one_graph(source: str) -> tuple[str, Path]:
    """A file or a sample that the command line names, with its name in a link."""
    if not is_graph_file(source):
        raise InputError(f"A graph’s file ends in .graph, and {source!r:.200} does not.")
    for path in (source, f"{source}.txt"):
        if os.path.isfile(path):  # noqa: PTH113
            return _link_name(Path(path)), Path(path).resolve()
    if source not in sample_graphs():
        samples = " and ".join(sample_graphs())
        raise InputError(f"There is no file {source!r:.200}. The sample graphs are {samples}.")
    return source, sample_graphs()[source]


def _link_name(path: Path) -> str:
    return _ENDING.sub(".graph", path.name)


def graph_text(path: Path) -> str:
    from core.data.formats.text import decoded, is_unicode, proposed_encoding  # slow to load

    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error
    if len(content) > MOST_BYTES:
        raise InputError(f"A graph’s file has up to {MOST_BYTES:,} bytes.")
    if content.startswith((b"{\\rtf", b"PK\x03\x04")):
        raise InputError("It is a word processor’s document. Save it as plain text.")
    with suppress(UndecidedError):
        encoding = proposed_encoding(content)
        # A few names are too little to tell the other encodings apart.
        if is_unicode(encoding) or encoding == "cp1252":
            return decoded(content, encoding)
    raise InputError("Its encoding cannot be told. Save it as UTF-8.")
