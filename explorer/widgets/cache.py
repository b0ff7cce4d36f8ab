"""Slow results, computed once for all visitors of a kind, with a progress bar while one waits.

A key must spell all that its result depends on, so it holds the name of any upload behind it.
"""

import math
import re
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar, cast

import streamlit as st

from core.errors import InputError, UnaffordableError
from core.fitting.threads import one_thread_each
from core.progress import Progress
from explorer.host.limits import AT_HOME
from explorer.host.uploads import ID_PATTERN, UploadFolder
from explorer.host.workspace import Workspace
from explorer.widgets.session import session
from explorer.widgets.text import plain
from explorer.widgets.workspace import limits, workspace

T = TypeVar("T")

# A bar for anything quicker would only flash.
BAR_AFTER_SECONDS = 0.25
BAR_EVERY_SECONDS = 0.05
# Work that ran out of time is not begun again by every click.
REFUSED_FOR_SECONDS = 300


_NOTHING = object()


class _Slot:
    """The place of one result. Whoever holds its lock computes it, and the others wait."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.value: Any = _NOTHING
        self.refused_until = -math.inf


class _OutOfTime(BaseException):
    """Not an `Exception`, so that the work cannot catch it and return half a result."""


# These kinds outlast an edit of a plug-in. Any other result may depend on its code.
_LASTING = ("data", "fit")
# For each kind of visitor and kind of result, the slots by name, the least recently used first.
_SLOTS: dict[str, dict[str, OrderedDict[str, _Slot]]] = {}
_SLOTS_LOCK = threading.Lock()


def _slots_by_kind() -> dict[str, OrderedDict[str, _Slot]]:
    """The owner shares nothing with guests, nor do visitors with different limits."""
    is_guest = workspace().folder is None
    return _SLOTS.setdefault(repr((is_guest, limits())), defaultdict(OrderedDict))


def _slot(kind: str, key: object) -> _Slot:
    name = repr(key) if kind in _LASTING else repr((key, workspace().plugins.digest))
    with _SLOTS_LOCK:
        slots = _slots_by_kind()[kind]
        slot = slots.setdefault(name, _Slot())
        slots.move_to_end(name)
        if len(slots) > limits().kept[kind]:
            slots.popitem(last=False)
    return slot


def remembered(
    key: object,
    compute: Callable[[Progress], T],
    kind: str = "result",
    within: Progress | None = None,
) -> T:
    """`compute`'s result for `key`, by its repr.

    A click interrupts the work at its next report of progress, and then nothing is kept. Inside
    other remembered work, pass its progress as `within`: a second bar would move the player.
    """
    if within is not None:
        return for_later(key, compute, kind)(within)
    with progress_bar(watching=kind not in _LASTING) as progress:
        return for_later(key, compute, kind)(progress)


def for_later(key: object, compute: Callable[[Progress], T], kind: str) -> Callable[[Progress], T]:
    """Like `remembered`, but as a function that can be called outside the visitor's session."""
    return partial(_filled, _slot(kind, key), compute, limits().seconds)


def forget(upload: str) -> None:
    """Drop every result that came from the upload of this name."""
    ids = _uploads_in(upload)
    with _SLOTS_LOCK:
        for slots in _slots_by_kind().values():
            for name in list(slots):
                if ids & _uploads_in(name):
                    del slots[name]


def _uploads_in(text: str) -> set[str]:
    """The IDs of the uploads that the text names."""
    return set(re.findall(f"@({ID_PATTERN})", text))


def workspace_for_fitting(data_name: str) -> Workspace:
    """The visit's workspace, which keeps the fit of an upload only while the upload is on disk.

    A fit holds the words of its data, so it must not outlast them.
    """
    whole = workspace()
    if whole.folder is None:
        return whole
    uploads = UploadFolder(whole.folder / "uploads")

    def is_on_disk() -> bool:
        return all(uploads.has(upload_id) for upload_id in _uploads_in(data_name))

    return replace(whole, fits=replace(whole.fits, may_keep=is_on_disk))


@contextmanager
def progress_bar(*, watching: bool = False) -> Iterator[Progress]:
    """If `watching`, a save of a plug-in's file starts the page again."""
    place = st.empty()
    plugins = workspace().plugins
    version = plugins.digest, plugins.error
    started = reported = time.monotonic()

    def progress(share: float, doing: str) -> None:
        nonlocal reported
        now = time.monotonic()
        if now - reported < BAR_EVERY_SECONDS:
            return
        reported = now
        if watching and plugins.refresh() != version:
            st.rerun()
        if now - started < BAR_AFTER_SECONDS:
            place.empty()  # any Streamlit call is a chance to be interrupted
        else:
            place.progress(share, plain(doing))

    try:
        yield progress
    except InputError:
        place.empty()
        raise
    place.empty()


def _filled(slot: _Slot, compute: Callable[[Progress], T], seconds: float, progress: Progress) -> T:
    while not slot.lock.acquire(timeout=BAR_AFTER_SECONDS):
        progress(0, "Waiting for the same work, begun a moment ago")
    try:
        if slot.value is _NOTHING and time.monotonic() >= slot.refused_until:
            _fill(slot, compute, seconds, progress)
        if slot.value is _NOTHING:
            raise UnaffordableError(
                f"This was stopped after {seconds:g} seconds of computing, which is this public "
                f"host’s limit. Try fewer rows, a smaller depth or smaller data. {AT_HOME}"
            )
        return cast(T, slot.value)
    finally:
        slot.lock.release()


def _fill(
    slot: _Slot, compute: Callable[[Progress], T], seconds: float, progress: Progress
) -> None:
    """`seconds` limits this thread's processor time, which a busy host does not stretch."""
    end = time.thread_time() + seconds

    def in_time(share: float, doing: str) -> None:
        if time.thread_time() >= end:
            raise _OutOfTime(slot)
        progress(share, doing)

    try:
        # Work that spread to other threads would not be counted.
        with one_thread_each() if math.isfinite(seconds) else nullcontext():
            slot.value = compute(in_time)
    except _OutOfTime as late:
        if late.args[0] is not slot:  # it is the work around this one that is late
            raise
        slot.refused_until = time.monotonic() + REFUSED_FOR_SECONDS


@dataclass
class _Requests:
    latest: dict[str, object] = field(default_factory=dict)
    """By action, the key of the work that was last asked for."""


def on_request(action: str, key: object) -> bool:
    """Whether the visitor has asked for this very work. Until then, the button that asks."""
    latest = session().own(_Requests).latest
    asked = latest.get(action) == key
    if not asked:
        st.button(action, on_click=latest.update, args=({action: key},))
    return asked
