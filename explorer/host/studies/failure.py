"""Why a study failed, kept in its folder so that every tab and a later server can say it."""

import json
from contextlib import suppress

from core.errors import InputError
from core.files import write_whole
from core.study.folder import Folder, read_json

FILE = "status.json"
VERSION = 1


def save_failure(folder: Folder, cause: str) -> None:
    document = {"version": VERSION, "state": "failed", "text": cause}
    with suppress(InputError):  # the folder may be gone, or the disk full
        write_whole(folder.path / FILE, json.dumps(document))


def read_failure(folder: Folder) -> str | None:
    """None if the last run did not fail."""
    document = read_json(folder.path / FILE) or {}
    if document.get("version") == VERSION and document.get("state") == "failed":
        return str(document.get("text", ""))
    return None


def clear_failure(folder: Folder) -> None:
    (folder.path / FILE).unlink(missing_ok=True)
