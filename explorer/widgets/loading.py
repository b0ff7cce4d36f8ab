"""Loading the libraries that take seconds, which the app puts off until its first tree is out.

Each run of a page is a thread. Two threads that import one library at once may find it half made,
so whatever needs scikit-learn or pandas first waits here.
"""

import gc
import threading
from importlib import import_module
from types import ModuleType

_HEAVY = (
    "core.sources.fitted",
    "core.fitting.split",
    "core.fitting.fit_files",
    "core.data.loading",
)
_IMPORTING = threading.Lock()
_LOADED = threading.Event()


def libraries_are_loaded() -> bool:
    return _LOADED.is_set()


def load_libraries() -> None:
    if not libraries_are_loaded():
        for name in _HEAVY:
            load_module(name)
        # Streamlit collects garbage after every run, and would walk through all these modules.
        gc.freeze()
        _LOADED.set()


def load_module(name: str) -> ModuleType:
    with _IMPORTING:
        return import_module(name)
