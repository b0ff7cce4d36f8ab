"""A lesson's own pictures. They are built into it, so that it works offline and in one file."""

import base64
from pathlib import Path
from urllib.parse import unquote

from core.errors import InputError

KINDS = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
MOST_MB = 3


def data_address(folder: Path, address: str) -> str:
    """Only from the lesson's folder: a lesson that was handed on must not publish other files."""
    name = unquote(address)
    kind = KINDS.get(Path(name).suffix.lower())
    if kind is None:
        raise InputError(f"The picture {name!r:.60} must end in one of {', '.join(KINDS)}.")
    try:
        path = (folder / name).resolve()
        if "://" in name or not path.is_relative_to(folder.resolve()):
            raise InputError(f"The picture {name!r:.60} must lie in the lesson’s folder.")
        if path.stat().st_size > MOST_MB * 1e6:
            raise InputError(f"The picture {name!r:.60} has more than {MOST_MB} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the picture {name!r:.60}: {error.strerror}.") from error
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def picture_versions(folder: Path) -> list[tuple[str, int]]:
    """They differ once a picture in the folder, or in one directly inside it, has changed."""
    paths = sorted([*folder.glob("*"), *folder.glob("*/*")])
    pictures = (path for path in paths if path.suffix.lower() in KINDS and path.is_file())
    return [(str(path), path.stat().st_mtime_ns) for path in pictures]
