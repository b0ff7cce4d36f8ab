"""Where this visitor's studies are kept: in the workspace, or for as long as the visit lasts."""

import threading
import weakref
from pathlib import Path
from tempfile import TemporaryDirectory

from explorer.host.studies.store import StudyStore
from explorer.widgets.session import session
from explorer.widgets.workspace import workspace


class GuestsFolder:
    """It lasts as long as the session, which outlives a connection that drops for a moment."""

    def __init__(self) -> None:
        folder = TemporaryDirectory(prefix="pcc-studies-")
        self.path = Path(folder.name)
        # In a thread, because the collector may call this while the store's lock is held.
        remover = threading.Thread(target=_remove, args=(folder,), daemon=True)
        weakref.finalize(self, remover.start).atexit = False


def study_store() -> StudyStore:
    folder = workspace().folder
    if folder is None:
        return StudyStore(session().own(GuestsFolder).path)
    return StudyStore(folder / "studies")


def _remove(folder: TemporaryDirectory[str]) -> None:
    store = StudyStore(Path(folder.name))
    with folder:
        for study in store.studies():
            store.stop(study.folder)
