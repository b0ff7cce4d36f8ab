"""Slow results, computed once for all visitors, with a progress bar while one waits."""

import threading
import time
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

import streamlit as st

from core.admissibility.audit import Audit
from core.admissibility.user_file import LAUNCHED
from core.methods.heuristic import Heuristic
from core.progress import Progress
from core.study.problem import Problem, Setup, prepare

T = TypeVar("T")

# A bar for anything quicker would only flash.
BAR_AFTER_SECONDS = 0.25
BAR_EVERY_SECONDS = 0.05


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.value: Any = None


# How many of each kind are kept. Fits are dear to lose, and audits and traces are large.
ROOM = {"fit": 12, "large": 6, "result": 96}
_SHELVES = {kind: lru_cache(room)(lambda key: _Slot()) for kind, room in ROOM.items()}
_SHELVES_LOCK = threading.Lock()


def _slot(kind: str, key: object) -> _Slot:
    # All but a fit may rest on the heuristics file.
    with _SHELVES_LOCK:
        return _SHELVES[kind](repr(key if kind == "fit" else (key, LAUNCHED.version)))


def remembered(key: object, compute: Callable[[Progress], T], kind: str = "result") -> T:
    """`compute`'s result for `key`, by its repr.

    A click interrupts the work at its next report of progress, and then nothing is kept.
    """
    place, version = st.empty(), LAUNCHED.version
    started = reported = time.monotonic()

    def progress(share: float, doing: str) -> None:
        nonlocal reported
        if (now := time.monotonic()) - reported < BAR_EVERY_SECONDS:
            return
        reported = now
        if kind != "fit" and LAUNCHED.refresh() != version:
            st.rerun()  # the file has been saved, so this work is of no use any more
        if now - started < BAR_AFTER_SECONDS:
            place.empty()  # any Streamlit call is a chance to be interrupted
        else:
            place.progress(share, doing)

    value = _filled(_slot(kind, key), compute, progress)
    place.empty()
    return value


def _filled(slot: _Slot, compute: Callable[[Progress], T], progress: Progress) -> T:
    while not slot.lock.acquire(timeout=BAR_AFTER_SECONDS):
        progress(0, "Waiting for the same work, begun a moment ago")
    try:
        if slot.value is None:
            slot.value = compute(progress)
        return cast(T, slot.value)
    finally:
        slot.lock.release()


def _within(
    progress: Progress | None, kind: str, key: object, compute: Callable[[Progress], T]
) -> T:
    """Inside other remembered work, its `progress` serves: a second bar would move the player."""
    if progress is None:
        return remembered(key, compute, kind)
    return _filled(_slot(kind, key), compute, progress)


def fitted(setup: Setup, progress: Progress | None = None) -> Problem:
    return _within(progress, "fit", setup, partial(prepare, setup))


def audited(
    problem: Problem, setup: Setup, row: int, heuristic: Heuristic, progress: Progress | None = None
) -> Audit:
    compute = partial(Audit, problem.tree(row), heuristic, problem.budget, setup.seed)
    return _within(progress, "large", (setup, row, heuristic.name), compute)


def on_request(action: str, key: object) -> bool:
    """Whether the visitor has asked for this very work. Until then, the button that asks."""
    asked = st.session_state.get(f"asked:{action}") == key
    if not asked:
        st.button(action, on_click=st.session_state.update, args=({f"asked:{action}": key},))
    return asked
