"""A folder of kept studies, which any number of tabs and servers may share.

File locks decide which server runs a study, since a lock is freed even if its process is killed.
"""

import re
import secrets
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from core.data.dataset import Dataset
from core.errors import InputError
from core.sources.resources import Resources
from core.study.folder import Folder
from core.study.runner import description
from explorer.host.studies import worker
from explorer.host.studies.request import COMMAND, FILE, Request
from explorer.host.studies.status import Status

PATIENCE_SECONDS = 15
_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)\d\d-[0-9a-f]{6}")
_CLAIM, _STOP = ".claim", ".stop"
# This server's waiting and running studies, of all its visitors, in the order of their turns.
_LINE: list[Path] = []


@dataclass(frozen=True)
class KeptStudy:
    folder: Folder
    title: str
    made: str
    status: Status
    done: int = 0
    pieces: int = 0

    @property
    def name(self) -> str:
        return self.folder.path.name


class Shelf:
    def __init__(self, path: Path) -> None:
        self.path = path

    def studies(self) -> list[KeptStudy]:
        """The newest first. A folder that the app did not make is left alone."""
        found = [path.parent for path in self.path.glob(f"*/{FILE}")]
        if not found:
            return []
        with self._guarded():
            own = [path for path in found if _NAME.fullmatch(path.name) and path.exists()]
            return [_looked_at(Folder(path)) for path in sorted(own, reverse=True)]

    def start(self, request: Request, datasets: Sequence[Dataset], workspace: Resources) -> str:
        """The new study's name. Whatever is wrong with the request shows before it is kept."""
        plan = request.plan(datasets, workspace)
        about = description(plan, plan.pieces(), COMMAND)
        job = worker.packed(request, datasets, workspace)
        folder = Folder(self.path / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(3)}")
        with self._guarded(), folder.locked():
            folder.describe(about)
            request.save(folder)
        self._enqueue(folder, job)
        return folder.path.name

    def resume(self, folder: Folder, datasets: Sequence[Dataset], workspace: Resources) -> None:
        """Does the pieces that are left, provided that they would be those of the same study."""
        request = Request.of(folder)
        pieces = request.plan(datasets, workspace).pieces()
        if [piece.key for piece, _ in pieces] != folder.about()["pieces"]:
            raise InputError("Its data, a plug-in or the release has changed since it began.")
        self._enqueue(folder, worker.packed(request, datasets, workspace))

    def stop(self, folder: Folder) -> None:
        """Returns once it has stopped, whichever server runs it. Its finished pieces stay."""
        with self._at_rest(folder):
            pass

    def delete(self, folder: Folder) -> None:
        with self._at_rest(folder), suppress(FileNotFoundError):
            if _held(folder.path / ".lock"):
                raise InputError("A command is running a study in this one’s folder.")
            shutil.rmtree(folder.path)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Locks the shelf briefly. Testing a study's lock takes it, which others must not see."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path / ".guard", timeout=PATIENCE_SECONDS):
                yield
        except OSError as error:
            why = error.strerror or "another program holds it"
            raise InputError(f"Cannot use the folder of studies, {self.path}: {why}.") from error

    @contextmanager
    def _at_rest(self, folder: Folder) -> Iterator[None]:
        end = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < end:
            with self._guarded():
                if not _held(folder.path / _CLAIM):
                    yield
                    return
                (folder.path / _STOP).touch()
            time.sleep(worker.POLL_SECONDS)
        raise InputError("The server that runs this study has not stopped it yet. Try again.")

    def _enqueue(self, folder: Folder, job: bytes) -> None:
        with self._guarded():
            if not folder.begun:
                raise InputError("This study has been deleted.")
            if claim := _taken(folder.path / _CLAIM):  # or else another tab was quicker
                (folder.path / _STOP).unlink(missing_ok=True)
                Status("waiting").save(folder)
                _LINE.append(folder.path)
                threading.Thread(
                    target=self._attend, args=(folder, job, claim), daemon=True
                ).start()

    def _attend(self, folder: Folder, job: bytes, claim: BaseFileLock) -> None:
        """Waits for the study's turn, in this server and among all servers, and then runs it."""

        def stopped() -> bool:
            return (folder.path / _STOP).exists() or not folder.begun

        try:
            while not stopped():
                if _LINE[0] == folder.path and (turn := _taken(self.path / ".turn")):
                    try:
                        return worker.run(folder, job, stopped)
                    finally:
                        turn.release()
                time.sleep(worker.POLL_SECONDS)
        except OSError as error:
            Status("failed", f"Its process could not be started: {error.strerror}.").save(folder)
        finally:
            _LINE.remove(folder.path)
            claim.release()


def _looked_at(folder: Folder) -> KeptStudy:
    name = _NAME.fullmatch(folder.path.name)
    assert name is not None
    title, made = "A study", "{} {}:{}".format(*name.groups())
    # Test the claim before reading the status, which is final once the claim is released.
    claimed, status = _held(folder.path / _CLAIM), Status.of(folder)
    try:
        title, keys = Request.of(folder).title, set(folder.about()["pieces"])
    except (InputError, KeyError, TypeError) as error:
        why = str(error) if isinstance(error, InputError) else "Its study.json is damaged."
        return KeptStudy(folder, title, made, Status("failed", why))
    done = len(keys & {path.stem for path in folder.path.glob("pieces/*.json")})
    if claimed:
        status = status if status.active else Status("running", "", done / max(1, len(keys)))
    elif status.state != "failed":
        status = Status("finished" if done == len(keys) and folder.table.exists() else "stopped")
    return KeptStudy(folder, title, made, status, done, len(keys))


def _taken(path: Path) -> BaseFileLock | None:
    """The lock, which any thread may release; or None if somebody has it."""
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


def _held(path: Path) -> bool:
    if not path.exists():
        return False
    if lock := _taken(path):
        lock.release()
    return lock is None
