"""Slow results, computed once for all visitors, with a progress bar while one waits."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import streamlit as st

from core.study.problem import Problem, Progress, Setup, prepare

T = TypeVar("T")

# A bar for anything quicker would only flash.
BAR_AFTER_SECONDS = 0.25
BAR_EVERY_SECONDS = 0.05


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.value: Any = None


# Streamlit's caches replay what was drawn inside them, so they hold the slot and not the work.
@st.cache_resource(max_entries=12, show_spinner=False)
def _fit_slot(key: str) -> _Slot:
    return _Slot()


@st.cache_resource(max_entries=96, show_spinner=False)
def _result_slot(key: str) -> _Slot:
    return _Slot()


def remembered(key: object, compute: Callable[[Progress], T], *, is_fit: bool = False) -> T:
    """`compute`'s result for `key`, by its repr. Fits have room of their own, being dear to lose.

    A click interrupts the work at its next report of progress, and then nothing is kept.
    """
    slot, place = (_fit_slot if is_fit else _result_slot)(repr(key)), st.empty()
    started = reported = time.monotonic()

    def progress(share: float, doing: str) -> None:
        nonlocal reported
        if (now := time.monotonic()) - reported < BAR_EVERY_SECONDS:
            return
        reported = now
        if now - started < BAR_AFTER_SECONDS:
            place.empty()  # any Streamlit call is a chance to be interrupted
        else:
            place.progress(share, doing)

    while not slot.lock.acquire(timeout=BAR_AFTER_SECONDS):
        progress(0, "Waiting for the same work, begun a moment ago")
    try:
        if slot.value is None:
            slot.value = compute(progress)
    finally:
        slot.lock.release()
    place.empty()
    return cast(T, slot.value)


def fitted(setup: Setup) -> Problem:
    return remembered(setup, lambda progress: prepare(setup, progress), is_fit=True)
