"""Where this visitor's studies are kept: in the workspace, or for as long as the visit lasts."""

import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from explorer.host import internals
from explorer.host.studies.shelf import KeptStudy, Shelf
from explorer.widgets.session import session
from explorer.widgets.workspace import workspace

# Streamlit waits two minutes for a visitor whose connection has dropped.
GONE_AFTER_SECONDS = 130
LOOK_SECONDS = 5


@dataclass
class Scratch:
    folder: "tempfile.TemporaryDirectory[str] | None" = None


def studies() -> list[KeptStudy]:
    return found.studies() if (found := _existing()) else []


def shelf() -> Shelf:
    """A visitor's own folder is made only now, when there is something to put in it."""
    if found := _existing():
        return found
    scratch = tempfile.TemporaryDirectory(prefix="pcc-studies-")
    session().own(Scratch).folder = scratch
    if present := internals.presence():
        threading.Thread(target=clear_after_visit, args=(scratch, present), daemon=True).start()
    return Shelf(Path(scratch.name))


def _existing() -> Shelf | None:
    if (folder := workspace().folder) is not None:
        return Shelf(folder / "studies")
    scratch = session().own(Scratch).folder
    return Shelf(Path(scratch.name)) if scratch and Path(scratch.name).exists() else None


def clear_after_visit(
    scratch: "tempfile.TemporaryDirectory[str]", present: Callable[[], bool]
) -> None:
    """Streamlit drops a session only when others come, and its study would keep theirs waiting."""
    seen = time.monotonic()
    while time.monotonic() - seen < GONE_AFTER_SECONDS:
        time.sleep(LOOK_SECONDS)
        seen = time.monotonic() if present() else seen
    with scratch:
        own = Shelf(Path(scratch.name))
        for study in own.studies():
            own.stop(study.folder)
