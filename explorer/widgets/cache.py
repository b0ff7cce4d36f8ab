"""Slow results, computed once and shared between visitors, with a progress bar while one waits.

A key must contain all that its result depends on, including the name of any upload behind it.
"""

import math
import re
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar, cast

import streamlit as st

from core.errors import InputError, UnaffordableError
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
# Work that ran out of time is refused for a while, so that each click does not start it again.
REFUSED_FOR_SECONDS = 300


_NOT_COMPUTED = object()


class _Entry:
    """One result in the cache. Whoever holds its lock computes it, and the others wait."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.value: Any = _NOT_COMPUTED
        self.refused_until = -math.inf


class _OutOfTime(BaseException):
    """Not an `Exception`, so that the work cannot catch it and return half a result."""


# These kinds of result stay valid when a plug-in is edited. Any other may depend on its code.
_INDEPENDENT_OF_PLUGINS = ("data", "fit")
# By group of visitors, then by kind of result, then by key. The least recently used comes first.
_CACHES: dict[str, dict[str, OrderedDict[str, _Entry]]] = {}
_CACHES_LOCK = threading.Lock()


def _visitors_cache() -> dict[str, OrderedDict[str, _Entry]]:
    """The owner shares nothing with guests, nor do visitors with different limits."""
    is_guest = workspace().folder is None
    group = is_guest, workspace().shows_source, limits()
    return _CACHES.setdefault(repr(group), defaultdict(OrderedDict))


def _entry(kind: str, key: object) -> _Entry:
    name = repr(key) if kind in _INDEPENDENT_OF_PLUGINS else repr((key, workspace().version))
    with _CACHES_LOCK:
        entries = _visitors_cache()[kind]
        entry = entries.setdefault(name, _Entry())
        entries.move_to_end(name)
        if len(entries) > limits().kept[kind]:
            entries.popitem(last=False)
    return entry


def remembered(
    key: object,
    compute: Callable[[Progress], T],
    kind: str = "result",
    within: Progress | None = None,
) -> T:
    """The result of `compute`, cached under the repr of `key`. Each `kind` has its own size limit.

    A click interrupts the work at its next report of progress, and then nothing is kept. Inside
    other remembered work, pass its progress as `within`: a second bar would move the player.
    """
    if within is not None:
        return for_later(key, compute, kind)(within)
    with progress_bar(watching=kind not in _INDEPENDENT_OF_PLUGINS) as progress:
        return for_later(key, compute, kind)(progress)


def for_later(key: object, compute: Callable[[Progress], T], kind: str) -> Callable[[Progress], T]:
    """Like `remembered`, but as a function that can be called outside the visitor's session."""
    return partial(_value_of, _entry(kind, key), compute, limits().seconds)


def forget(upload: str) -> None:
    """Drop every result that came from the upload of this name."""
    ids = _uploads_in(upload)
    with _CACHES_LOCK:
        for entries in _visitors_cache().values():
            for name in list(entries):
                if ids & _uploads_in(name):
                    del entries[name]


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


def _value_of(
    entry: _Entry, compute: Callable[[Progress], T], seconds: float, progress: Progress
) -> T:
    while not entry.lock.acquire(timeout=BAR_AFTER_SECONDS):
        progress(0, "Waiting for the same work, begun a moment ago")
    try:
        if entry.value is _NOT_COMPUTED and time.monotonic() >= entry.refused_until:
            _compute_in_time(entry, compute, seconds, progress)
        if entry.value is _NOT_COMPUTED:
            raise UnaffordableError(
                f"This was stopped after {seconds:g} seconds of computing, which is this public "
                f"host’s limit. Try fewer rows, a smaller depth or smaller data. {AT_HOME}"
            )
        return cast(T, entry.value)
    finally:
        entry.lock.release()


def _compute_in_time(
    entry: _Entry, compute: Callable[[Progress], T], seconds: float, progress: Progress
) -> None:
    """`seconds` limits this thread's processor time, so other visitors' work does not count."""
    threads: AbstractContextManager[None] = nullcontext()
    if math.isfinite(seconds):
        from core.fitting.threads import one_thread_each

        threads = one_thread_each()  # work that spread to other threads would not be counted
    end = time.thread_time() + seconds

    def check_time(share: float, doing: str) -> None:
        if time.thread_time() >= end:
            raise _OutOfTime(entry)
        progress(share, doing)

    try:
        with threads:
            entry.value = compute(check_time)
    except _OutOfTime as late:
        if late.args[0] is not entry:  # an outer computation, which called this one, is late
            raise
        entry.refused_until = time.monotonic() + REFUSED_FOR_SECONDS


@dataclass
class _Requests:
    latest: dict[str, object] = field(default_factory=dict)
    """By action, the key of the work that was last asked for."""


def on_request(action: str, key: object) -> bool:
    """Whether the visitor has asked for the work with this key. If not, draw a button to ask."""
    latest = session().own(_Requests).latest
    asked = latest.get(action) == key
    if not asked:
        st.button(action, on_click=latest.update, args=({action: key},))
    return asked
