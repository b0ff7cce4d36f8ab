"""A study on disk: `study.json` lists its pieces, `pieces/` has those that are finished."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import InputError, check_version
from core.files import AnyPath, clear_drafts, write_whole
from core.stored.old_studies import upgraded_description
from core.study.pieces import Json

FORMAT = "pcc-explorer-study"
VERSION = 1
# `is_locked` takes the lock for a moment. Whoever wants it waits this long for such a test to end.
LOCK_WAIT_SECONDS = 1
TEST_WAIT_SECONDS = 0.1


class Folder:
    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)
        self.table = self.path / "results.csv"
        self._lock_file = self.path / ".lock"

    @property
    def begun(self) -> bool:
        return (self.path / "study.json").exists()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other studies out. The lock ends with its process, however that ends."""
        try:
            (self.path / "pieces").mkdir(parents=True, exist_ok=True)
            held = FileLock(self._lock_file).acquire(timeout=LOCK_WAIT_SECONDS)
        except Timeout:
            raise InputError(
                f"Another study is running in {self.path}. Wait for it, or choose another folder."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from error
        with held:
            clear_drafts(self.path / "pieces")
            yield

    def is_locked(self) -> bool:
        """Whether a study is running in the folder, in any process."""
        if not self._lock_file.exists():
            return False
        try:
            with FileLock(self._lock_file, timeout=TEST_WAIT_SECONDS):
                return False
        except Timeout:
            return True

    def begin(self, about: Json) -> None:
        """A finished study stays on show, with its table, until the new one is finished too."""
        finished = self.table.exists()
        if self.begun:
            self.about()  # refuses a study.json that is not ours to replace
        elif finished:
            raise InputError(f"{self.path} has a results.csv that no study wrote. Choose another.")
        if not finished:
            self.describe(about)

    def describe(self, about: Json) -> None:
        """Writes study.json. Pieces of earlier runs stay, whether or not this one needs them."""
        document = {"format": FORMAT, "version": VERSION, **about}
        write_whole(self.path / "study.json", json.dumps(document, indent=1))

    def about(self) -> Json:
        """The content of study.json."""
        document = read_json(self.path / "study.json")
        if document is None or document.get("format") != FORMAT:
            raise InputError(f"{self.path} is no study: it has no study.json that can be read.")
        check_version(f"{self.path} has study", document.get("version"), VERSION)
        return upgraded_description(document)

    def piece(self, key: str) -> Json | None:
        """None if it is not finished, or is damaged and so must be done again."""
        return read_json(self.path / "pieces" / f"{key}.json") if key.isalnum() else None

    def saved_keys(self) -> set[str]:
        """The keys of the pieces that have a file. The files are not read."""
        return {path.stem for path in self.path.glob("pieces/*.json")}

    def save(self, key: str, piece: Json) -> None:
        write_whole(self.path / "pieces" / f"{key}.json", json.dumps(piece, separators=(",", ":")))


def read_json(path: Path) -> Json | None:
    """None if the file is missing, or holds no JSON object."""
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return document if isinstance(document, dict) else None
