"""Writing a homework's files again, without losing what someone changed in them.

A hidden record says what was last written into the folder. A file that differs from its record,
or has none, is copied before it is replaced.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from glob import escape
from itertools import count
from pathlib import Path
from typing import Any

from core.errors import InputError, check_version
from core.files import write_whole

RECORD = ".pcc-written.json"
FORMAT = "pcc-explorer written files"
VERSION = 1


class Written:
    """Files are named by their paths within the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = _recorded(folder / RECORD)
        self.copies: list[Path] = []

    def details(self, name: str) -> Any:
        """What `write` was last given with this file, or None."""
        return self.files.get(name, {}).get("details")

    def disown(self, name: str) -> None:
        """Has the next `write` keep a copy of this file, although nobody changed it."""
        self.files.pop(name, None)

    def write(self, name: str, content: bytes, details: object = None) -> None:
        path = self.folder / name
        ours = (_digest(content), self.files.get(name, {}).get("digest"))
        try:
            if path.exists() and _digest(path.read_bytes()) not in ours:
                self._copy(name)
        except OSError as error:
            raise InputError(f"Cannot keep a copy of {path}: {error.strerror}.") from error
        write_whole(path, content)
        self.files[name] = {"digest": _digest(content), "details": details}

    def _copy(self, name: str) -> None:
        content = (self.folder / name).read_bytes()
        for number in count(1):
            copy = self.folder / _copy_name(name, number)
            if not copy.exists() or copy.read_bytes() == content:
                break
        copy.parent.mkdir(exist_ok=True)
        write_whole(copy, content)
        self.copies.append(copy)


@contextmanager
def writing_into(folder: Path) -> Iterator[Written]:
    """The record is saved at the end, also when the run is broken off."""
    written = Written(folder)
    before = dict(written.files)
    try:
        yield written
    finally:
        if written.files != before:
            record = {"format": FORMAT, "version": VERSION, "files": written.files}
            write_whole(folder / RECORD, json.dumps(record))


def with_copies(path: Path) -> list[Path]:
    """A file or folder, and the copies that were kept of it."""
    return [path, *path.parent.glob(f"{escape(path.stem)}.old-*{path.suffix}")]


def _copy_name(name: str, number: int) -> Path:
    """marks.old-1.csv, or sheets.old-1/001.pdf, as `sheets` holds only what the students get."""
    first, *rest = map(Path, Path(name).parts)
    return Path(f"{first.stem}.old-{number}{first.suffix}", *rest)


def _recorded(path: Path) -> dict[str, dict[str, Any]]:
    """A damaged record counts as empty."""
    try:
        record = json.loads(path.read_bytes())
        version = record["version"]
        files = {name: dict(entry) for name, entry in record["files"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
    check_version(f"{path} has record", version, VERSION)
    return files


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
