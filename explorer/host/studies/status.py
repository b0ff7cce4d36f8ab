"""How a kept study is doing, as a file that every tab and every server can read."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass

from core.errors import InputError
from core.files import write_whole
from core.searching.trace import from_json
from core.study.folder import Folder, read_json

FILE = "status.json"
VERSION = 1


@dataclass(frozen=True)
class Status:
    """`text` says what a running study is doing, or why one failed."""

    state: str = "stopped"
    """Or else waiting, running, failed or finished."""
    text: str = ""
    share: float = 0.0

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    def save(self, folder: Folder) -> None:
        # A missed report must not end a study: Windows refuses while a reader has the file open.
        with suppress(InputError):
            write_whole(folder.path / FILE, json.dumps({"version": VERSION, **asdict(self)}))

    @classmethod
    def of(cls, folder: Folder) -> "Status":
        """As it was last written. A process that was killed has left it at "running"."""
        document = read_json(folder.path / FILE) or {}
        with suppress(KeyError, TypeError, ValueError):
            if document.pop("version") == VERSION:
                status: Status = from_json(cls, document)
                return status
        return cls()
