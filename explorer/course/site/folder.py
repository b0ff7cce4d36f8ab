"""The site's folder. A list of what was published there tells our files from anyone else's."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import InputError, check_version
from core.files import clear_drafts, write_whole

LIST = "pcc-site.json"
FORMAT = "pcc-explorer site"
VERSION = 1
# What a new repository or web space comes with.
_HARMLESS = re.compile(r"\..*|CNAME|(README|LICEN[CS]E)(\..*)?|Thumbs\.db|desktop\.ini", re.I)
_OUR_NAME = re.compile(r"\.nojekyll|(\w[\w.-]*/)?\w[^/\\]*")

Digests = dict[str, list[str]]
"""By a file's name, the digests of the contents that count as ours."""


class SiteFolder:
    """The constructor checks the folder, so that a bad one is refused before the site is built."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._as_input_error():
            nearest = next(place for place in (path, *path.parents) if place.exists())
            if not nearest.is_dir():
                raise InputError(f"Cannot write a site to {path}: {nearest} is a file.")
            self._ours = self._read_list() if (path / LIST).exists() else {}
            if path.exists() and not self._ours:
                self._check_empty()
            for name in self._ours:
                self._check_ours(name)

    def write(self, files: Mapping[str, bytes]) -> None:
        new = {name: [_digest(content)] for name, content in files.items()}
        with self._as_input_error():
            for name in [*new, *self._ours]:
                self._check_ours(name, *new.get(name, ()))
            self.path.mkdir(parents=True, exist_ok=True)
            # Until the end either version is ours, so that an interrupted run can be repeated.
            either = dict(new)
            for name, old in self._ours.items():
                either[name] = old + new.get(name, [])
            self._write_list(either)
            # Old files are deleted first: where case is ignored, a new name may mean the same file.
            for name in self._ours.keys() - new.keys():
                _delete(self.path / name)
            for name, content in files.items():
                (self.path / name).parent.mkdir(exist_ok=True)
                write_whole(self.path / name, content)
            self._write_list(new)

    def _check_empty(self) -> None:
        others = [path.name for path in self.path.iterdir() if not _HARMLESS.fullmatch(path.name)]
        if others:
            raise InputError(
                f"{self.path} is no site that was published before, and it holds {min(others)}. "
                "Name a new or empty folder."
            )

    def _check_ours(self, name: str, *new: str) -> None:
        path = self.path / name
        known = [*self._ours.get(name, ()), *new]
        if path.exists() and _digest(path.read_bytes()) not in known:
            cause = "was changed after it was published" if name in self._ours else "is not ours"
            raise InputError(f"{path} {cause}, and would be lost. Move it away, or delete it.")

    def _read_list(self) -> Digests:
        with suppress(LookupError, TypeError, AttributeError, json.JSONDecodeError, UnicodeError):
            listed = json.loads((self.path / LIST).read_bytes())
            if listed["format"] == FORMAT:
                check_version(f"{self.path} has site", listed["version"], VERSION)
                files = {name: list(digests) for name, digests in listed["files"].items()}
                if all(map(_OUR_NAME.fullmatch, files)):
                    return files
        raise InputError(
            f"{self.path / LIST} is damaged, so the site’s files cannot be told from yours. "
            "Name a new or empty folder."
        )

    def _write_list(self, files: Digests) -> None:
        listed = {"format": FORMAT, "version": VERSION, "files": files}
        write_whole(self.path / LIST, json.dumps(listed, indent=1, sort_keys=True) + "\n")

    @contextmanager
    def _as_input_error(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            place = error.filename or self.path
            raise InputError(f"Cannot write the site: {place}: {error.strerror}.") from error


def _delete(file: Path) -> None:
    """Delete a file, and its folder too if that is then empty."""
    if file.exists():
        file.unlink()
    clear_drafts(file.parent)
    with suppress(OSError):
        file.parent.rmdir()


def _digest(content: bytes) -> str:
    """Git may change a file's line endings, and that is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n").strip()).hexdigest()[:16]
