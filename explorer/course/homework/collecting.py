"""The files that were handed in, however deep in folders and zip archives they lie."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from explorer.course.homework.tables import MOST_BYTES, tidy
from explorer.course.homework.written import RECORD

MOST_ARCHIVES = 2
"""How deeply zips may be nested: a student's own, inside that of a learning platform."""
MOST_MEMBERS = 10_000

_LITTER = re.compile(
    r"\._.*|\.DS_Store|\.git|\.~lock\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|.*:Zone\.Identifier",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class File:
    """`trouble` says why there is no `content`."""

    name: str
    content: bytes = b""
    trouble: str = ""


def is_litter(name: str) -> bool:
    """Whether a program left it there for its own use."""
    return any(part == RECORD or _LITTER.fullmatch(part) for part in re.split(r"[/\\]", name))


def files_in(paths: Iterable[Path], passed_over: Iterable[Path]) -> Iterator[File]:
    """Each file once. What is `passed_over` is read only if it is itself one of `paths`."""
    seen: set[Path] = set()
    unwanted = {path.resolve() for path in passed_over}

    def below(path: Path) -> Iterator[File]:
        name = tidy(path.as_posix())
        try:
            real = path.resolve(strict=True)
            if real in seen:
                return
            seen.add(real)
            if path.is_dir():
                for inner in sorted(path.iterdir()):
                    if not is_litter(inner.name) and inner.absolute().resolve() not in unwanted:
                        yield from below(inner)
            elif path.is_file():
                with path.open("rb") as stream:
                    yield from _unpacked(name, stream, MOST_ARCHIVES)
            else:
                yield File(name, trouble="It is no ordinary file.")
        except (OSError, RuntimeError) as error:  # a loop of symbolic links raises the latter
            yield File(name, trouble=f"It cannot be read: {getattr(error, 'strerror', error)}.")

    for path in paths:
        yield from below(path)


def _unpacked(name: str, stream: IO[bytes], archives: int) -> Iterator[File]:
    """An archive is read where it is, so none of its names is ever used as a path."""
    if not name.lower().endswith(".zip"):
        yield _whole(name, stream)
    elif not archives:
        yield File(name, trouble="It is an archive within archives. Unpack it.")
    else:
        try:
            with zipfile.ZipFile(stream) as archive:
                yield from _members(name, archive, archives - 1)
        except Exception as error:  # a damaged archive can raise nearly anything
            yield File(name, trouble=f"It is a damaged zip archive: {error}.")


def _members(name: str, archive: zipfile.ZipFile, archives: int) -> Iterator[File]:
    members = [m for m in archive.infolist() if not (m.is_dir() or is_litter(m.filename))]
    if not 0 < len(members) <= MOST_MEMBERS:
        yield File(name, trouble=f"It is an archive of {len(members):,} files.")
        return
    for member in sorted(members, key=lambda member: member.filename):
        inner = f"{name}/{tidy(member.filename)}"
        try:
            with archive.open(member) as stream:
                file = _whole(inner, stream)
        except Exception:  # as above; and the other members may be sound
            file = File(inner, trouble="It cannot be unpacked: it is damaged or has a password.")
        if file.trouble:
            yield file
        else:
            yield from _unpacked(inner, io.BytesIO(file.content), archives)


def _whole(name: str, stream: IO[bytes]) -> File:
    content = stream.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        return File(
            name, trouble=f"It has more than {MOST_BYTES // 2**20} MB, far too much for answers."
        )
    return File(name, content)
