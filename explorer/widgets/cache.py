"""Slow results, computed once for all visitors, with a progress bar while one waits."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from typing import Any, TypeVar, cast

import streamlit as st

from core.errors import InputError, UnaffordableError
from core.problems.hosting import AT_HOME
from core.progress import Progress
from core.search.budget import Budget
from explorer.widgets.text import plain
from explorer.widgets.workspace import limits, workspace

T = TypeVar("T")

# A bar for anything quicker would only flash.
BAR_AFTER_SECONDS = 0.25
BAR_EVERY_SECONDS = 0.05
# Work that ran out of time is not begun again by every click, but the host may have been busy.
REFUSED_FOR_SECONDS = 300


_NOTHING = object()


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.value: Any = _NOTHING
        self.refused_until = -math.inf


class _OutOfTime(BaseException):
    """It passes the work's own handlers of wrong input, which would keep half a result."""


_LASTING = ("data", "fit")
_SHELVES_LOCK = threading.Lock()


@cache
def _shelf(kind: str, room: int, budget: Budget | None) -> Callable[[str], _Slot]:
    """What was found within one budget does not hold for another."""
    return lru_cache(room)(lambda key: _Slot())


def _slot(kind: str, key: object) -> _Slot:
    # All else may rest on a plug-in.
    name = repr(key if kind in _LASTING else (key, workspace().plugins.digest))
    with _SHELVES_LOCK:
        return _shelf(kind, limits().kept[kind], limits().budget)(name)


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
    """The same as a function that a download can call, outside the visitor's session."""
    return partial(_filled, _slot(kind, key), compute, limits().seconds)


@contextmanager
def progress_bar(*, watching: bool = False) -> Iterator[Progress]:
    """If `watching`, a save of a plug-in's file starts the page again."""
    place, plugins = st.empty(), workspace().plugins
    version = plugins.digest, plugins.error
    started = reported = time.monotonic()

    def progress(share: float, doing: str) -> None:
        nonlocal reported
        if (now := time.monotonic()) - reported < BAR_EVERY_SECONDS:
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
            _fill(slot, compute, time.monotonic() + seconds, progress)
        if slot.value is _NOTHING:
            raise UnaffordableError(
                f"This was stopped after {seconds:g} seconds, which is this public host’s limit. "
                f"Try fewer rows, a smaller depth or smaller data. {AT_HOME}"
            )
        return cast(T, slot.value)
    finally:
        slot.lock.release()


def _fill(slot: _Slot, compute: Callable[[Progress], T], end: float, progress: Progress) -> None:
    def in_time(share: float, doing: str) -> None:
        if time.monotonic() >= end:
            raise _OutOfTime(slot)
        progress(share, doing)

    try:
        slot.value = compute(in_time)
    except _OutOfTime as late:
        if late.args[0] is not slot:  # it is the work around this one that is late
            raise
        slot.refused_until = time.monotonic() + REFUSED_FOR_SECONDS


def on_request(action: str, key: object) -> bool:
    """Whether the visitor has asked for this very work. Until then, the button that asks."""
    asked = st.session_state.get(f"asked:{action}") == key
    if not asked:
        st.button(action, on_click=st.session_state.update, args=({f"asked:{action}": key},))
    return asked
