"""Results that outlast the process, as files in a folder that only the user can enter.

Whatever goes wrong with the folder or with a file, the result is computed as if there were none.
"""

import hashlib
import os
import pickle
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_cache_path

from core.errors import InputError
from core.files import write_whole

T = TypeVar("T")

FOLDER_VARIABLE = "PCC_CACHE_DIR"
LIMIT_VARIABLE = "PCC_CACHE_MB"
DEFAULT_MB = 500
# Each file counts as at least this large, so that there are never too many to list quickly.
SMALLEST_BYTES = 100_000

_SEAL_BYTES = hashlib.sha256().digest_size
# An entry, or the draft of a process that was killed. No other file is ever deleted.
_OURS = re.compile(r"[0-9a-f]{64}\.fit|\.[0-9a-f]{32}\.part")

_MAY_WRITE = ContextVar[Callable[[], bool]](
    "may write", default=lambda: os.environ.get("PCC_PUBLIC", "") in ("", "0")
)


@contextmanager
def writing_if(allowed: Callable[[], bool]) -> Iterator[None]:
    """In here, a new result is stored only if `allowed` says so once the result is ready."""
    token = _MAY_WRITE.set(allowed)
    try:
        yield
    finally:
        _MAY_WRITE.reset(token)


def stored(key: str, compute: Callable[[], T]) -> T:
    """`compute`'s result, from the disk if it is there. `key` must stand for all it depends on."""
    if not (limit := _limit()):
        return compute()
    name = f"{hashlib.sha256(key.encode()).hexdigest()}.fit"
    with suppress(Exception):  # a pickle can raise anything
        return cast(T, _read(_folder() / name))
    result = compute()
    may_write = _MAY_WRITE.get()
    if may_write():
        with suppress(Exception):
            _write(_folder() / name, result, limit)
            if not may_write():  # its data was deleted meanwhile, and `clear` may have missed it
                (_folder() / name).unlink()
    return result


def clear() -> None:
    """Delete every result. A file does not say which data it came from, so none can be spared."""
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            _shrink(_folder(), 0)
    except OSError as error:
        raise InputError(f"Cannot delete the fits in {_folder()}: {error.strerror}.") from error


def _limit() -> int:
    """The cache's size limit, in bytes."""
    text = os.environ.get(LIMIT_VARIABLE, "").strip() or str(DEFAULT_MB)
    if not re.fullmatch("[0-9]{1,9}", text):
        raise InputError(
            f"{LIMIT_VARIABLE} is a whole number of megabytes, or 0 for no cache; not {text!r:.40}."
        )
    return int(text) * 1_000_000


def _folder() -> Path:
    chosen = os.environ.get(FOLDER_VARIABLE) or user_cache_path("pcc-explorer", appauthor=False)
    return Path(chosen).expanduser() / "fits"


def check_own(status: os.stat_result, forbidden: int = 0) -> None:
    """Refuses what is not the user's alone. On Windows, the user's own folder keeps others out."""
    if os.name == "posix" and (status.st_uid != os.getuid() or status.st_mode & forbidden):
        raise PermissionError("Someone else could have written this.")


def _seal(path: Path, content: bytes) -> bytes:
    """A checksum. It reveals a renamed file, and damage that unpickling would not notice."""
    digest = hashlib.sha256(path.name.encode())
    digest.update(content)
    return digest.digest()


def _read(path: Path) -> object:
    """Unpickling runs code, so only the user's own files are read."""
    check_own(path.parent.stat(), forbidden=0o077)
    with path.open("rb") as file:
        check_own(os.fstat(file.fileno()))
        seal, content = file.read(_SEAL_BYTES), file.read()
    if seal != _seal(path, content):
        raise pickle.UnpicklingError("The file is damaged.")
    with suppress(OSError):
        os.utime(path)  # many file systems do not record reading
    return pickle.loads(content)


def _write(path: Path, result: object, limit: int) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    check_own(path.parent.stat(), forbidden=0o077)
    content = pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
    if (size := max(_SEAL_BYTES + len(content), SMALLEST_BYTES)) <= limit:
        _shrink(path.parent, limit - size)
        write_whole(path, _seal(path, content) + content)


def _shrink(folder: Path, room: int) -> None:
    """Keep the most recently used files that fit."""
    files = {}
    for path in folder.iterdir():
        if _OURS.fullmatch(path.name):
            with suppress(FileNotFoundError):  # another process may be deleting files too
                files[path] = path.stat()
    for path in sorted(files, key=lambda path: -files[path].st_mtime_ns):
        if (room := room - max(files[path].st_size, SMALLEST_BYTES)) < 0:
            path.unlink(missing_ok=True)
