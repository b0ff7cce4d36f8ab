"""The data sets that this visitor can pick: the app's own, and the uploads.

An upload is stored in the workspace's folder. If that fails, it is held in memory for the visit.
"""

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING

from core.data.formats.choices import Reading
from core.data.limits import lowered
from core.errors import InputError, about
from core.progress import Progress, silent
from explorer.host.uploads import Upload, UploadFolder
from explorer.view import UPLOAD, upload_name, upload_title
from explorer.widgets.cache import forget, remembered
from explorer.widgets.loading import load_libraries
from explorer.widgets.session import session
from explorer.widgets.workspace import limits, workspace

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.data.tables.table import Table


@dataclass
class _Held:
    """An upload that is only in memory."""

    upload: Upload
    content: bytes
    data: "Dataset | None" = None


@dataclass
class HeldUploads:
    by_name: dict[str, _Held] = field(default_factory=dict)


def _held() -> dict[str, _Held]:
    """Oldest first."""
    return session().own(HeldUploads).by_name


def _folder() -> UploadFolder | None:
    folder = workspace().folder
    return None if folder is None else UploadFolder(folder / "uploads")


def uploads() -> dict[str, Upload]:
    """By name, newest first."""
    found = [held.upload for held in reversed(_held().values())]
    if folder := _folder():
        with suppress(InputError):  # `damaged` reports the error
            found += folder.listed()[0]
    return {upload_name(upload): upload for upload in found}


def damaged() -> dict[str, str]:
    """Why each entry of the folder that is not in `uploads` cannot be used, by its ID."""
    folder = _folder()
    return folder.listed()[1] if folder else {}


def is_in_memory(name: str) -> bool:
    """Whether the upload ends with this visit, so that no link can open it."""
    return name in _held()


def titles() -> dict[str, str]:
    return {name: title(name) for name in (*uploads(), *workspace().sources)}


def title(name: str) -> str:
    """The title in the picker. It must be unique, as the picker tells its options apart by it."""
    if not name.startswith(UPLOAD):
        return name
    own = upload_title(name)
    while own in workspace().sources:
        own += " (upload)"
    return own


def add(upload: Upload, content: bytes) -> tuple[str, list[str]]:
    """Keep an upload. Return its name, and any notices for the visitor."""
    notices = []
    taken = titles().values()
    wanted_title = title(upload_name(upload))
    if same := next((kept for kept in uploads().values() if kept.id == upload.id), None):
        upload = same  # it is still written again, which mends a damaged copy
    elif wanted_title in taken:
        numbered = (replace(upload, title=f"{upload.title} ({number})") for number in count(2))
        upload = next(other for other in numbered if title(upload_name(other)) not in taken)
        notices.append(f"There is an upload {wanted_title} already, so this one is {upload.title}.")
    name = upload_name(upload)
    _held().pop(name, None)
    if folder := _folder():
        try:
            folder.keep(upload, content)
            return name, notices
        except InputError as error:
            notices.append(f"{error} So {title(name)} lasts until you close or reload this tab.")
    _held()[name] = _Held(upload, content)
    most = limits().uploads_kept
    while len(_held()) > most:
        oldest = next(other for other in _held() if other not in (name, upload.rows_for))
        gone = " and ".join(map(title, with_dependants(oldest)))
        notices.append(f"A visit holds {most} uploads, so this one takes the place of {gone}.")
        delete(oldest)
    return name, notices


def with_dependants(name: str) -> list[str]:
    """The upload and the files of new rows for it, which cannot be read without it."""
    return [name, *(other for other, upload in uploads().items() if upload.rows_for == name)]


def delete(name: str) -> None:
    """Delete an upload with its dependants. For a damaged entry, `name` is its ID."""
    folder = _folder()
    for each in reversed(with_dependants(name)):
        held = _held().pop(each, None)
        if folder and not held:
            upload_id = each.rpartition("@")[2]
            folder.delete(upload_id, workspace().fits)
        forget(each)


def trained_on(name: str) -> str:
    """For an upload of new rows, the data set that it is for, if that exists. Otherwise `name`."""
    upload = uploads().get(name)
    if upload and upload.rows_for and upload.rows_for in titles():
        return upload.rows_for
    return name


def first_row(name: str) -> int | None:
    """The row that a view opens on: 0 for new rows, and otherwise None, the first held-out row."""
    return None if trained_on(name) == name else 0


def within_limits() -> AbstractContextManager[None]:
    """A context in which the readers apply this host's limits on the size of an upload."""
    return lowered(limits().upload)


def read(content: bytes, reading: Reading) -> "Table":
    from core.data.formats.reading import read_table

    most = limits().upload_megabytes
    if len(content) > most * 2**20:  # the server's own limit is the same for all visitors
        raise InputError(f"It is larger than {most} MB, which is the most that this host takes.")
    with within_limits():
        return read_table(content, reading, trusted=not limits().public)


def dataset(name: str, progress: Progress | None = None) -> "Dataset":
    load_libraries()  # a control's callback may come here before the page does
    if not name.startswith(UPLOAD):
        return remembered(name, lambda _: workspace().load(name), "data", progress)
    upload = _upload(name)
    if held := _held().get(name):  # it stays out of the cache, which all visitors share
        held.data = held.data or _dataset(upload)
        return held.data
    return remembered(name, lambda _: _dataset(upload), "data", progress)


def content(name: str) -> bytes:
    """An upload's file."""
    upload = _upload(name)
    folder = _folder()
    if folder is None or is_in_memory(name):
        return _held()[name].content
    with about(title(name)):
        return folder.content(upload)


def new_rows(name: str) -> "Table":
    """An upload of new rows, read anew."""
    from core.predicting.schema import Schema

    known = Schema.of(dataset(trained_on(name), silent)).reading()
    file = content(name)
    with about(title(name)), within_limits():
        return _upload(name).table(file, known, trusted=not limits().public)


def check(name: str) -> None:
    """Refuses an upload that is gone."""
    if name.startswith(UPLOAD):
        _upload(name)


def _upload(name: str) -> Upload:
    upload = uploads().get(name)
    if upload is None:
        raise InputError(f"The upload {title(name)} is gone. Upload it again on the Data page.")
    return upload


def _dataset(upload: Upload) -> "Dataset":
    from core.predicting.joined import joined

    if upload.labels:
        file = content(upload_name(upload))
        with about(upload.title), within_limits():
            return upload.dataset(file, trusted=not limits().public)
    name = upload.rows_for or ""
    if name not in titles():
        raise InputError(f"{upload.file} is for {title(name)}, which is not in the picker.")
    data = dataset(name, silent)
    rows = new_rows(upload_name(upload))
    with about(upload.title), within_limits():
        return joined(upload.title, rows, data)
