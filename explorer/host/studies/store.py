"""A folder of studies, which any number of tabs and servers may share.

A study's state is not stored. It follows from the lock and the pieces in the study's own folder.
"""

import re
import secrets
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from core.data.dataset import Dataset
from core.errors import InputError
from core.sources.resources import Resources
from core.study.folder import Folder
from core.study.runner import description
from explorer.host.studies.failure import clear_failure, read_failure, save_failure
from explorer.host.studies.process import Process
from explorer.host.studies.request import COMMAND, FILE, Request
from explorer.host.studies.worker import start_worker

State = Literal["running", "stopped", "failed", "finished"]

# A study's folder is named by the time at which it began, and six random digits.
_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)\d\d-[0-9a-f]{6}")
# The processes that this server has started, by their studies' folders.
_PROCESSES: dict[Path, Process] = {}
# Each tab is a thread, and two must not start a study at the same moment.
_ONE_TAB_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class StudyEntry:
    """A line in the list of studies."""

    folder: Folder
    title: str
    begun: str
    state: State
    done: int = 0
    pieces: int = 0
    failure: str = ""

    @property
    def name(self) -> str:
        return self.folder.path.name


class StudyStore:
    def __init__(self, path: Path) -> None:
        self.path = path

    def studies(self) -> list[StudyEntry]:
        """The newest first."""
        with self._in_use():
            return [_entry(folder) for folder in self._folders()]

    def start(self, request: Request, datasets: Sequence[Dataset], resources: Resources) -> str:
        """The new study's name. Whatever is wrong with the request shows before it is kept."""
        plan = request.plan(datasets, resources)
        about = description(plan, plan.pieces(), COMMAND)
        folder = Folder(self.path / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(3)}")
        with self._in_use():
            self._check_none_runs()
            with folder.locked():
                folder.describe(about)
                request.save(folder)
            _PROCESSES[folder.path] = start_worker(folder, datasets, resources)
        return folder.path.name

    def resume(self, folder: Folder, datasets: Sequence[Dataset], resources: Resources) -> None:
        """Does the pieces that are left, provided that they would be those of the same study."""
        pieces = Request.of(folder).plan(datasets, resources).pieces()
        if [piece.key for piece, _ in pieces] != folder.about()["pieces"]:
            raise InputError("Its data, a plug-in or the release has changed since it began.")
        with self._in_use():
            if _is_running(folder):  # another tab was quicker
                return
            self._check_none_runs()
            clear_failure(folder)
            _PROCESSES[folder.path] = start_worker(folder, datasets, resources)

    def stop(self, folder: Folder) -> None:
        """Returns once it has stopped. Its finished pieces stay."""
        with self._in_use():
            _stop(folder)

    def delete(self, folder: Folder) -> None:
        with self._in_use():
            _stop(folder)
            if folder.path.exists():  # or else another tab was quicker
                shutil.rmtree(folder.path)

    def _folders(self) -> list[Folder]:
        """A folder that the app did not make is left alone."""
        paths = sorted((file.parent for file in self.path.glob(f"*/{FILE}")), reverse=True)
        return [Folder(path) for path in paths if _NAME.fullmatch(path.name)]

    def _check_none_runs(self) -> None:
        if any(_is_running(folder) for folder in self._folders()):
            raise InputError(
                "Another study is running, and two at once would distort each other’s times. "
                "Wait for it to finish, or stop it."
            )

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        try:
            with _ONE_TAB_AT_A_TIME:
                _collect_ended_processes()
                yield
        except OSError as error:
            why = error.strerror or error
            raise InputError(f"Cannot use the folder of studies, {self.path}: {why}.") from error


def _collect_ended_processes() -> None:
    """One that was killed from outside could not say so itself."""
    for path, process in list(_PROCESSES.items()):
        code = process.exit_code()
        if code is None:
            continue
        _PROCESSES.pop(path).end()
        if code != 0:
            cause = f"Its process ended with code {code}. It may have run out of memory."
            save_failure(Folder(path), cause)


def _is_running(folder: Folder) -> bool:
    """A new process needs some seconds before it takes the folder's lock."""
    return folder.path in _PROCESSES or folder.is_locked()


def _stop(folder: Folder) -> None:
    if folder.path in _PROCESSES:
        _PROCESSES.pop(folder.path).end()
    elif folder.is_locked():
        raise InputError("Another server or a command is running this study. Stop it there.")


def _entry(folder: Folder) -> StudyEntry:
    name = _NAME.fullmatch(folder.path.name)
    assert name is not None
    begun = "{} {}:{}".format(*name.groups())
    # Asked first, because the files are final once the study has stopped running.
    running = _is_running(folder)
    title = "A study"
    try:
        title = Request.of(folder).title
        keys = set(folder.about()["pieces"])
    except InputError as error:
        return StudyEntry(folder, title, begun, "failed", failure=str(error))
    except (KeyError, TypeError):
        return StudyEntry(folder, title, begun, "failed", failure="Its study.json is damaged.")
    done = len(keys & folder.saved_keys())
    failure = read_failure(folder)
    state: State
    if running:
        state = "running"
    elif failure is not None:
        state = "failed"
    elif done == len(keys) and folder.table.exists():
        state = "finished"
    else:
        state = "stopped"
    return StudyEntry(folder, title, begun, state, done, len(keys), failure or "")
