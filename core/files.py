"""Writing a file so that it appears whole or not at all.

The content goes into a hidden draft, which then takes the file's name. A process that is killed
leaves its draft behind, and the next write into that folder deletes it.
"""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from core.errors import InputError

AnyPath = str | os.PathLike[str]

_DRAFTS = "." + "[0-9a-f]" * 32 + ".part"


def write_whole(path: AnyPath, content: str | bytes) -> None:
    target = Path(path)
    clear_drafts(target.parent)
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    data = content.encode() if isinstance(content, str) else content
    try:
        draft.write_bytes(data)
        while not _moved(draft, target):
            draft.write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def clear_drafts(folder: AnyPath) -> None:
    """Delete the drafts in a folder, which need not exist.

    It is safe at any time, because a writer that is still alive writes its draft again.
    """
    with suppress(OSError):
        for draft in Path(folder).glob(_DRAFTS):
            with suppress(OSError):
                draft.unlink()


def check_private(status: os.stat_result) -> None:
    """Refuse a file or folder that is not the user's alone. Windows has other rights."""
    if os.name == "posix" and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        raise PermissionError("Someone else could have written this.")


def _moved(draft: Path, target: Path) -> bool:
    """Give the draft the file's name. False if someone cleared the draft away first."""
    try:
        draft.replace(target)
    except FileNotFoundError:
        if draft.exists():
            raise
        return False
    return True
