"""Users' own heuristics, methods, base models and trees. No other code of theirs is ever run.

They come from files named on the command line, and from installed packages' entry points.
"""

import ast
import hashlib
import importlib
import inspect
import sys
import threading
import types
import warnings
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from importlib.util import cache_from_source, decode_source
from pathlib import Path
from typing import Any

from core.errors import InputError, line_of
from core.searching.method import Method
from core.searching.tree import Tree

ENTRY_POINTS = "pcc_explorer.plugins"
VERSIONS_KEPT = 8

_LOADED: defaultdict[str, deque[bytes]] = defaultdict(partial(deque, maxlen=VERSIONS_KEPT))


class Plugins:
    """Users' heuristics (`functions`), `methods`, base models (`bases`) and `trees`, by name.

    When it is pickled for another process, it carries the files' text, and runs that there.
    """

    def __init__(self, files: Sequence[str] = ()) -> None:
        self.paths = [Path(name).resolve() for name in files]
        self._lock = threading.Lock()
        self.error: str | None = None
        """Why the files, as they were last saved, cannot be used."""
        self._failure: str | None = None
        self._sources, self._helpers = self._read(), _helpers_of(self.paths)
        self._run()

    def __getstate__(self) -> dict[str, Any]:
        names = "paths", "_sources", "_helpers", "error"
        return {name: vars(self)[name] for name in names}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())
        self._run()

    @property
    def digest(self) -> str:
        """A hash of all the code as it was last run. Caches use it to notice an edit."""
        parts = [*self._sources, *self._helpers.values(), *self._packages]
        return hashlib.sha256("".join(map(repr, parts)).encode()).hexdigest()[:20]

    def refresh(self) -> tuple[str, str | None]:
        """Run the files again if one, or a helper, changed. Returns the digest, and any error."""
        with self._lock:
            try:
                sources, helpers = self._read(), {path: _text(path) for path in self._helpers}
                if (sources, helpers) != (self._sources, self._helpers):
                    self._sources, self._failure = sources, None
                    self._helpers = _helpers_of(self.paths)
                    _unload({*helpers, *self._helpers})
                    self._run()
                self.error = self._failure
            except InputError as error:
                self.error = str(error)
            return self.digest, self.error

    def _read(self) -> list[bytes]:
        try:
            return [path.read_bytes() for path in self.paths]
        except OSError as error:
            raise InputError(
                f"Cannot read {Path(error.filename).name}: {error.strerror}."
            ) from error

    def _given(self) -> tuple[dict[tuple[str, str], Any], list[str]]:
        return _installed()

    def _run(self) -> None:
        found, packages = self._given()
        files: dict[str, Path] = {}
        for path, source in [*zip(self.paths, self._sources, strict=True), *self._helpers.items()]:
            _LOADED[str(path)].appendleft(source)
        try:
            for path, source in zip(self.paths, self._sources, strict=True):
                own = contents(vars(_executed(source, path)))
                if not own:
                    raise InputError(
                        f"{path.name} defines no function of (tree, prefix), no Method, no "
                        "classifier and no tree."
                    )
                found |= own
                files |= {name: path for kind, name in own if kind == "function"}
        except InputError as error:
            self._failure = str(error)
            raise
        self._failure = None
        self._packages = packages
        self.function_files = files
        self.functions = _of_kind("function", found)
        self.methods = _of_kind("method", found)
        self.bases = _of_kind("base", found)
        self.trees = _of_kind("tree", found)


class PluginFiles(Plugins):
    """Only the files' plug-ins. A published site does not have those of installed packages."""

    def _given(self) -> tuple[dict[tuple[str, str], Any], list[str]]:
        return {}, []


def texts_loaded(file: str) -> Iterator[str]:
    """The texts that a plug-in's file or a helper had when it was loaded, the latest first.

    A function that is still in use may come from any of them, whatever the file holds now.
    """
    for source in list(_LOADED.get(file, ())):
        with suppress(SyntaxError, ValueError):  # it was saved in a broken encoding
            yield decode_source(source)


def _of_kind(kind: str, found: dict[tuple[str, str], Any]) -> dict[str, Any]:
    return {name: thing for (its_kind, name), thing in found.items() if its_kind == kind}


def _helpers_of(plugins: Sequence[Path]) -> dict[Path, bytes]:
    """The text of the modules beside the plug-ins that those import, directly or not."""
    found: dict[Path, bytes] = {}
    waiting = list(plugins)
    while waiting:
        for name in sorted(set(_imported(_text(waiting.pop()))) - {"core", "explorer"}):
            for folder in (plugin.parent for plugin in plugins):
                files = [*folder.glob(f"{name}.py"), *sorted(folder.glob(f"{name}/**/*.py"))]
                new = [path for path in files if path not in found]
                found |= {path: _text(path) for path in new}
                waiting += new
    return found


def _text(path: Path) -> bytes:
    """Empty for a file that is gone. Running the plug-in then tells whether it is missed."""
    with suppress(OSError):
        return path.read_bytes()
    return b""


def _imported(source: bytes) -> Iterator[str]:
    """The top-level names that it imports, also inside its functions."""
    with suppress(SyntaxError, ValueError):  # running it gives the better message
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def _unload(helpers: Iterable[Path]) -> None:
    """Have the next import read these files anew."""
    files = set(map(str, helpers))
    for name, module in list(sys.modules.items()):
        # Unlike getattr, this wakes no module that loads lazily.
        if inspect.getattr_static(module, "__file__", None) in files:
            del sys.modules[name]
    for file in files:
        with suppress(OSError):  # the byte code would miss a second save within one second
            Path(cache_from_source(file)).unlink()
    importlib.invalidate_caches()


def _installed() -> tuple[dict[tuple[str, str], Any], list[str]]:
    """What the entry points give, and their packages' versions. A broken one is only warned of."""
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    found: dict[tuple[str, str], Any] = {}
    packages: list[str] = []
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            loaded = entry.load()
            whole = inspect.ismodule(loaded)
            found |= contents(vars(loaded) if whole else {entry.name: loaded})
            packages.append(f"{entry.value} {entry.dist and entry.dist.version}")
        except Exception as error:
            warnings.warn(f"The plug-in {entry.name} is left out: {error!r}", stacklevel=2)
    return found, sorted(packages)


def _executed(source: bytes, path: Path) -> types.ModuleType:
    # Not by import, whose byte-code cache misses a second save within one second.
    module = types.ModuleType(f"_pcc_plugin_{path.stem}")
    sys.modules[module.__name__] = module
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
    return module


def contents(members: dict[str, Any]) -> dict[tuple[str, str], Any]:
    """The plug-ins among a module's members, by kind (function, method, base, tree) and name.

    What the module merely imports is left out, unless its `__all__` lists it.
    """
    module = members.get("__name__")
    listed = members.get("__all__", ())
    found: dict[tuple[str, str], Any] = {}
    for name, value in members.items():
        origin = getattr(value, "__module__", None)
        own = module is None or name in listed or origin in (module, "functools")
        if name.startswith("_"):
            continue
        if isinstance(value, Method):
            found["method", value.name] = partial(copy, value)
        elif inspect.isclass(value):
            if (
                own
                and issubclass(value, Method)
                and _takes(value)
                and not inspect.isabstract(value)
            ):
                found["method", _made(value).name] = value
        elif all(hasattr(value, each) for each in ("get_params", "fit", "predict_proba")):
            found["base", name] = value
        elif isinstance(value, Tree):
            found["tree", name] = value
        elif own and _takes(value, "tree", "prefix"):
            found["function", name] = value
    return found


def _made(kind: Callable[[], Method]) -> Method:
    try:
        return kind()
    except Exception as error:
        raise InputError(f"{kind.__name__}() raised {type(error).__name__}: {error}") from error


def _takes(function: Any, *arguments: str) -> bool:
    try:
        return callable(function) and bool(inspect.signature(function).bind(*arguments))
    except (TypeError, ValueError):
        return False
