"""Writing a file so that it appears whole or not at all."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from core.errors import InputError

AnyPath = str | os.PathLike[str]


def write_whole(path: AnyPath, content: str | bytes) -> None:
    target = Path(path)
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
