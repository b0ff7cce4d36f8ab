"""Heuristics from a Python file that was named on the command line. No other code is ever run."""

import hashlib
import inspect
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import Self

from core.errors import InputError
from core.search.cache import CachedTree
from core.search.heuristic import Heuristic, UserHeuristic, line_of
from core.search.tree import BaseTree, Prefix, Tree

Function = Callable[[Tree, Prefix], float]

_MODULE = "_pcc_heuristics"


class HeuristicsFile:
    """`version` changes whenever the file is run again; `error` says why it has no functions."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self.functions: dict[str, Function] = {}
        self.error: str | None = None
        self.version = 0
        self._source: bytes | str | None = None
        self._lock = threading.Lock()

    def open(self, path: str | Path) -> None:
        """Use this file from now on. It must work now; later mistakes only set `error`."""
        self.path, self._source = Path(path).resolve(), None
        self.refresh()
        if self.error:
            raise InputError(self.error)

    def refresh(self) -> int:
        """Run the file again if it has changed, and give the version."""
        if self.path is None:
            return self.version
        with self._lock:
            try:
                source: bytes | str = self.path.read_bytes()
            except OSError as error:
                source = f"Cannot read {self.path.name}: {error.strerror}."
            if source != self._source:
                try:
                    if isinstance(source, str):
                        raise InputError(source)
                    self.functions, self.error = _run(source, self.path), None
                except InputError as error:
                    self.functions, self.error = {}, str(error)
                self._source = source
                self.version += 1
            return self.version

    @property
    def digest(self) -> str:
        """Stands for the file's text, as it was last run."""
        return hashlib.sha256(repr(self._source).encode()).hexdigest()[:20]

    def function(self, name: str) -> Function:
        if self.path is None:
            raise InputError(
                f"The heuristic {name} needs its Python file: name that with --heuristics-file."
            )
        if name not in self.functions:
            known = ", ".join(self.functions)
            raise InputError(
                self.error or f"{self.path.name} has no heuristic {name}. It has {known}."
            )
        return self.functions[name]


LAUNCHED = HeuristicsFile()
"""The file that this process was started with, if any."""


class NamedFunction(Heuristic):
    """A function of `LAUNCHED`. It is looked up on first use, so a link or a trace may name any."""

    def __init__(self, name: str) -> None:
        if not name.isidentifier() or len(name) > 80:
            raise InputError(f"{name!r:.60} is not the name of a function.")
        self._name = name
        self._function: UserHeuristic | None = None
        self.path: Path | None = None

    @property
    def name(self) -> str:
        return f"function:{self._name}"

    @property
    def title(self) -> str:
        return self._name

    def found(self) -> Self:
        """Itself, bound to the function as it is now."""
        if self._function is None:
            self._function = UserHeuristic(LAUNCHED.function(self._name), self._name)
            self.path = LAUNCHED.path
        return self

    def check(self, tree: BaseTree, max_evaluations: int) -> None:
        self.found()

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        function = self.found()._function
        assert function is not None
        return function.log_h(tree, prefix)


def _run(source: bytes, path: Path) -> dict[str, Function]:
    # Not by import, whose byte-code cache misses a second save within one second.
    module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for its own helper modules
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except SyntaxError as error:
        place = Path(error.filename or path).name
        raise InputError(f"{place}, line {error.lineno}, is not Python: {error.msg}.") from None
    except (Exception, SystemExit) as error:
        where = line_of(error, str(path))
        raise InputError(f"{path.name} raised {type(error).__name__}{where}: {error}") from None
    found = {name: value for name, value in vars(module).items() if _is_heuristic(name, value)}
    if not found:
        raise InputError(f"{path.name} defines no function of (tree, prefix).")
    return found


def _is_heuristic(name: str, value: object) -> bool:
    """Its own public functions that take two arguments, and partial ones."""
    origin = getattr(value, "__module__", None)
    if name.startswith("_") or origin not in (_MODULE, "functools") or inspect.isclass(value):
        return False
    try:
        return callable(value) and bool(inspect.signature(value).bind("tree", "prefix"))
    except (TypeError, ValueError):
        return False
